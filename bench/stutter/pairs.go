package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"shadercache/bench/pairs"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A pair is one pipeline of the run, with the paths of its vertex and pixel shaders.
type pair struct {
	Paths    [2]string
	Pipeline *pipeline.Pipeline
}

var profile, _ = contract.BuiltinProfile(contract.DefaultProfile)

func translate(code []byte) (*translator.Result, error) {
	return new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, &profile)
}

// record gives each input a 32-bit attribute and each output an 8-bit target, with a depth test.
func record(vertex, pixel *pairs.Shader) *pipeline.Pipeline {
	const triangles, depth32, greaterOrEqual = 3, 126, 6
	p := &pipeline.Pipeline{
		Stages:         []pipeline.Stage{{Stage: contract.Vertex, Shader: vertex.ID}, {Stage: contract.Pixel, Shader: pixel.ID}},
		VertexBindings: []pipeline.VertexBinding{{Stride: vertexBytes}},
		Fixed: pipeline.Fixed{
			RenderPass: 1, Topology: triangles, LineWidth: pipeline.One,
			DepthFormat: depth32, DepthTest: 1, DepthWrite: 1, DepthCompare: greaterOrEqual,
		},
	}
	attributes := map[contract.Number]pipeline.Attribute{
		contract.Float: {Format: 109}, contract.Uint: {Format: 107, Offset: 16}, contract.Sint: {Format: 108, Offset: 16},
	}
	for _, in := range vertex.Reflection.Inputs {
		a := attributes[in.Type]
		if a.Location = uint32(in.Location); in.Location != contract.NoLocation && !slices.Contains(p.Attributes, a) {
			p.Attributes = append(p.Attributes, a)
		}
	}
	for _, out := range pixel.Reflection.Outputs {
		for int(out.Location) >= len(p.Targets) {
			p.Targets = append(p.Targets, pipeline.Target{WriteMask: 15})
		}
		if out.Location != contract.NoLocation {
			p.Targets[out.Location].Format = map[contract.Number]uint32{contract.Float: 37, contract.Uint: 41, contract.Sint: 42}[out.Type]
		}
	}
	p.Normalize()
	return p
}

// choosePairs also writes the cache that a game with these pipelines would have.
func choosePairs(folder string, want int, cachePath string) (chosen []pair, vertexShaders int, err error) {
	shaders, err := pairs.Load(folder, &profile)
	if err != nil {
		return nil, 0, err
	}
	matched := pairs.Match(shaders)
	if len(matched) < want {
		return nil, 0, fmt.Errorf("%s has only %d pairs", folder, len(matched))
	}
	w, err := cachefile.NewWriter(filepath.Dir(cachePath), cachefile.Info{Game: filepath.Base(folder), Profile: profile.Name})
	if err != nil {
		return nil, 0, err
	}
	defer w.Close()
	for _, s := range shaders {
		reflection, err := s.Reflection.AppendBinary(nil)
		entry := cachefile.Entry{Shader: s.ID, Module: s.Module, Reflection: reflection}
		if err = cmp.Or(err, w.AddEntry(entry), w.AddModule(s.Module, s.SPIRV)); err != nil {
			return nil, 0, err
		}
	}
	used := map[*pairs.Shader]bool{}
	for _, m := range matched[:want] {
		used[m.Vertex] = true
		p := record(m.Vertex, m.Pixel)
		chosen = append(chosen, pair{[2]string{m.Vertex.Path, m.Pixel.Path}, p})
		if err := w.AddPipeline(cachefile.Pipeline{Description: p.Append(nil)}); err != nil {
			return nil, 0, err
		}
	}
	return chosen, len(used), w.WriteFile(cachePath)
}
