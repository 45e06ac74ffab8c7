package contract

import (
	"shadercache/translator/contract/internal/enum"
	"shadercache/translator/contract/internal/guest"
)

// An ISA is the instruction set of a guest shader.
type ISA = guest.ISA

// The values of ISA.
const (
	ISAUnknown = guest.ISAUnknown
	DXBC       = guest.DXBC  // Direct3D 10 to 12, Shader Model 4.0 to 5.1
	GCN        = guest.GCN   // PS4
	RDNA2      = guest.RDNA2 // PS5
	DXIL       = guest.DXIL  // Direct3D 12, Shader Model 6
	D3D9       = guest.D3D9  // Direct3D 9, Shader Model 1 to 3
)

// ISAs lists the instruction sets.
func ISAs() []ISA { return []ISA{DXBC, GCN, RDNA2, DXIL, D3D9} }

// A Stage is a shader's place in the pipeline.
type Stage uint8

// The values of Stage.
const (
	StageUnknown Stage = iota
	Vertex
	Pixel
	Compute
	Geometry
	Hull
	Domain
	Mesh
	Amplification
)

var stageNames = enum.Names[Stage]{
	"unknown", "vertex", "pixel", "compute", "geometry", "hull", "domain", "mesh", "amplification",
}

// HasWorkgroups reports whether the stage's invocations come in groups that share memory.
func (s Stage) HasWorkgroups() bool { return s == Compute || s == Mesh || s == Amplification }

func (s Stage) String() string { return stageNames.Name(s) }

// MarshalText writes the value's name.
func (s Stage) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

var stageAliases = map[string]Stage{
	"vs": Vertex, "ps": Pixel, "fs": Pixel, "fragment": Pixel, "cs": Compute,
	"gs": Geometry, "hs": Hull, "ds": Domain, "ms": Mesh, "as": Amplification, "task": Amplification,
}

// UnmarshalText reads a value's name, or its usual short form.
func (s *Stage) UnmarshalText(text []byte) error { return stageNames.ParseWith(stageAliases, s, text) }
