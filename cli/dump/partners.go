package dump

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu"
)

// No name links a PS4 geometry shader to its copy shader. So it is given each one in its folder whose
// vertices have the right size, or failing that each one there. A wrong pair is guarded by the copy
// shader's id like any other, and costs only its room.

// maxPartners bounds the entries that a geometry shader gets from a dump.
const maxPartners = 8

type copyShader struct {
	code  []byte
	shape amdgpu.Shape
}

// findCopyShaders returns them by folder. It looks only in folders that have a geometry shader.
func (c *consoleFiles) findCopyShaders(ctx context.Context) (map[string][]copyShader, error) {
	found := map[string][]copyShader{}
	for i := range c.shaders {
		h := &c.shaders[i]
		if name := emulatorName(h.path); !name.isCopy && (h.stage == contract.Geometry || name.stage == contract.Geometry) {
			found[path.Dir(h.path)] = nil
		}
	}
	if _, wanted := found["."]; wanted && c.loose != "" {
		copiers, err := copyShadersOnDisk(ctx, filepath.Dir(c.loose))
		if err != nil {
			return nil, err
		}
		found["."] = copiers
	}
	for i := range c.shaders {
		h := &c.shaders[i]
		folder, named := path.Dir(h.path), emulatorName(h.path).isCopy
		others, wanted := found[folder]
		if !wanted || !named && (h.isa != contract.GCN || h.stage != contract.Vertex) {
			continue
		}
		code, err := c.spool.read(h.code)
		if err != nil {
			return nil, err
		}
		shape := amdgpu.ShapeOf(code)
		h.isPartner = named
		if named || shape.CopiedWords > 0 {
			found[folder] = addCopyShader(others, code, shape)
		}
	}
	return found, nil
}

// markLooseCopyShader makes a partner of a dump that is one copy shader, if a geometry shader is beside it.
func (c *consoleFiles) markLooseCopyShader() error {
	if !emulatorName(filepath.Base(c.loose)).isCopy {
		return nil
	}
	entries, err := os.ReadDir(filepath.Dir(c.loose))
	wanted := slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := emulatorName(entry.Name())
		return name.stage == contract.Geometry && !name.isCopy
	})
	for i := range c.shaders {
		c.shaders[i].isPartner = wanted
	}
	return err
}

// copyShadersOnDisk finds those of a geometry shader that is a dump by itself. It goes by their names.
func copyShadersOnDisk(ctx context.Context, folder string) (copiers []copyShader, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !emulatorName(entry.Name()).isCopy {
			continue
		}
		_, err := Read(ctx, filepath.Join(folder, entry.Name()), Options{}, func(s *Shader) error {
			copiers = addCopyShader(copiers, s.Code, amdgpu.ShapeOf(s.Code))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return copiers, nil
}

func addCopyShader(copiers []copyShader, code []byte, shape amdgpu.Shape) []copyShader {
	isKnown := slices.ContainsFunc(copiers, func(other copyShader) bool { return bytes.Equal(other.code, code) })
	if isKnown || len(copiers) == maxCopyShaders {
		return copiers
	}
	return append(copiers, copyShader{bytes.Clone(code), shape})
}

// maxCopyShaders keeps the pairing of a folder linear in its size.
const maxCopyShaders = 1024

// together returns the shaders that a dumped program stands for. A PS5 program that has the vertex
// shader merged into it is also looked up as the vertex stage.
func together(s *contract.Shader, copiers []copyShader) ([]contract.Shader, error) {
	var state console.State
	if err := state.UnmarshalBinary(s.State); err != nil {
		return nil, err
	}
	stride, strideKnown := state.Get(console.KeyLSStride, 0)
	_, hasPartner := state.Get(console.KeyPartnerID, 0)
	switch {
	case s.ISA == contract.RDNA2 && (s.Stage == contract.Geometry || s.Stage == contract.Hull && strideKnown != 0 && stride == 0):
		var feeder console.State
		size, known := state.Get(console.KeyWaveSize, 0)
		feeder.SetBits(console.KeyWaveSize, 0, known, size)
		feeder.Set(console.KeyNextStage, 0, uint32(s.Stage))
		return []contract.Shader{*s, {ISA: s.ISA, Stage: contract.Vertex, Code: s.Code, State: feeder.Bytes()}}, nil
	case s.ISA != contract.GCN || s.Stage != contract.Geometry || hasPartner != 0 || len(copiers) == 0:
		return []contract.Shader{*s}, nil
	}
	shape := amdgpu.ShapeOf(s.Code)
	if fitting := slices.DeleteFunc(slices.Clone(copiers), func(c copyShader) bool { return !shape.Fits(c.shape) }); len(fitting) > 0 {
		copiers = fitting
	}
	var pairs []contract.Shader
	for _, copier := range copiers[:min(len(copiers), maxPartners)] {
		var paired console.State
		paired.Merge(&state)
		paired.SetPartner(copier.code)
		pairs = append(pairs, contract.Shader{ISA: s.ISA, Stage: s.Stage, Code: s.Code, State: paired.Bytes()})
	}
	return pairs, nil
}
