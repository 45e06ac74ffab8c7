package contract

// An ISA is the instruction set of a guest shader.
type ISA uint8

// The values of ISA.
const (
	ISAUnknown ISA = iota
	DXBC           // Direct3D 10 to 12, Shader Model 4.0 to 5.1
	GCN            // PS4
	RDNA2          // PS5
	DXIL           // Shader Model 6; recognised only to be refused
	D3D9           // Shader Model 1 to 3; recognised only to be refused
)

var isaNames = enumNames[ISA]{"unknown", "dxbc", "gcn", "rdna2", "dxil", "d3d9"}

func (i ISA) String() string { return isaNames.name(i) }

// MarshalText writes the value's name.
func (i ISA) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

var isaAliases = map[string]ISA{"ps4": GCN, "gfx7": GCN, "ps5": RDNA2, "gfx1013": RDNA2}

// UnmarshalText reads a value's name, or that of its console or LLVM target.
func (i *ISA) UnmarshalText(text []byte) error { return isaNames.parseWith(isaAliases, i, text) }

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
)

var stageNames = enumNames[Stage]{
	"unknown", "vertex", "pixel", "compute", "geometry", "hull", "domain",
}

func (s Stage) String() string { return stageNames.name(s) }

// MarshalText writes the value's name.
func (s Stage) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

var stageAliases = map[string]Stage{
	"vs": Vertex, "ps": Pixel, "fs": Pixel, "fragment": Pixel, "cs": Compute,
	"gs": Geometry, "hs": Hull, "ds": Domain,
}

// UnmarshalText reads a value's name, or its usual short form.
func (s *Stage) UnmarshalText(text []byte) error { return stageNames.parseWith(stageAliases, s, text) }
