package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

type shader struct {
	path       string
	id, module contract.ID
	*translator.Result
	uses int
}

var profile, _ = contract.BuiltinProfile(contract.DefaultProfile)

func translate(code []byte) (*translator.Result, error) {
	return new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, &profile)
}

// loadShaders returns one shader for each distinct module, in the order of their ids, which is as
// good as random.
func loadShaders(folder string) (shaders []*shader, err error) {
	seen := map[contract.ID]bool{}
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dxbc" {
			return err
		}
		code, err := os.ReadFile(path)
		if result, refusal := translate(code); refusal == nil && !seen[contract.Sum(result.SPIRV)] {
			shaders = append(shaders, &shader{path: path, id: contract.Sum(code), module: contract.Sum(result.SPIRV), Result: result})
			seen[contract.Sum(result.SPIRV)] = true
		}
		return err
	})
	slices.SortFunc(shaders, func(a, b *shader) int { return bytes.Compare(a.id[:], b.id[:]) })
	return shaders, err
}

// feeds is Direct3D's rule for linking, for two shaders of one application.
func (vertex *shader) feeds(pixel *shader) bool {
	if vertex.Reflection.Stage != contract.Vertex || filepath.Dir(vertex.path) != filepath.Dir(pixel.path) {
		return false
	}
	for _, in := range pixel.Reflection.Inputs {
		if in.Location != contract.NoLocation && !slices.ContainsFunc(vertex.Reflection.Outputs, func(out contract.Variable) bool {
			return strings.EqualFold(out.Semantic, in.Semantic) && out.SemanticIndex == in.SemanticIndex &&
				out.Location == in.Location && out.Mask&in.Mask == in.Mask
		}) {
			return false
		}
	}
	return slices.ContainsFunc(vertex.Reflection.Outputs, func(out contract.Variable) bool { return out.Builtin == contract.Position })
}

// record gives each input a 32-bit attribute and each output an 8-bit target, with a depth test.
func record(vertex, pixel *shader) *pipeline.Pipeline {
	const triangles, depth32, greaterOrEqual = 3, 126, 6
	p := &pipeline.Pipeline{
		Stages:         []pipeline.Stage{{Stage: contract.Vertex, Shader: vertex.id}, {Stage: contract.Pixel, Shader: pixel.id}},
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

// choosePairs gives each pixel shader in turn the least used vertex shader that fits it, and writes
// the cache that a game with these pipelines would have.
func choosePairs(folder string, want int, cachePath string) (pairs []pair, vertexShaders int, err error) {
	shaders, err := loadShaders(folder)
	if err != nil {
		return nil, 0, err
	}
	w, err := cachefile.NewWriter(filepath.Dir(cachePath), cachefile.Info{Game: filepath.Base(folder), Profile: profile.Name})
	if err != nil {
		return nil, 0, err
	}
	defer w.Close()
	for _, pixel := range shaders {
		reflection, err := pixel.Reflection.AppendBinary(nil)
		entry := cachefile.Entry{Shader: pixel.id, Module: pixel.module, Reflection: reflection}
		if err = cmp.Or(err, w.AddEntry(entry), w.AddModule(pixel.module, pixel.SPIRV)); err != nil {
			return nil, 0, err
		}
		fitting := slices.DeleteFunc(slices.Clone(shaders), func(vertex *shader) bool { return !vertex.feeds(pixel) })
		if pixel.Reflection.Stage != contract.Pixel || len(fitting) == 0 || len(pairs) == want {
			continue
		}
		vertex := slices.MinFunc(fitting, func(a, b *shader) int { return a.uses - b.uses })
		if vertex.uses++; vertex.uses == 1 {
			vertexShaders++
		}
		p := record(vertex, pixel)
		pairs = append(pairs, pair{[2]string{vertex.path, pixel.path}, p})
		if err := w.AddPipeline(cachefile.Pipeline{Description: p.Append(nil)}); err != nil {
			return nil, 0, err
		}
	}
	if len(pairs) < want {
		return nil, 0, fmt.Errorf("%s has only %d pairs", folder, len(pairs))
	}
	return pairs, vertexShaders, w.WriteFile(cachePath)
}
