// Package pairs finds vertex and pixel shaders that a game could draw with together.
package pairs

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/translator"
	"shadercache/translator/contract"
)

// A Shader is a DXBC file with its translation.
type Shader struct {
	Path       string
	ID, Module contract.ID
	*translator.Result
}

// A Pair is a pixel shader, and a vertex shader that feeds it.
type Pair struct{ Vertex, Pixel *Shader }

// Load returns one shader for each distinct module, in the order of their ids, which is as good as random.
func Load(folder string, profile *contract.Profile) (shaders []*Shader, err error) {
	seen := map[contract.ID]bool{}
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dxbc" {
			return err
		}
		code, err := os.ReadFile(path)
		result, refusal := new(translator.Translator).Translate(&contract.Shader{ISA: contract.DXBC, Code: code}, profile)
		if refusal == nil && !seen[contract.Sum(result.SPIRV)] {
			shaders = append(shaders, &Shader{path, contract.Sum(code), contract.Sum(result.SPIRV), result})
			seen[contract.Sum(result.SPIRV)] = true
		}
		return err
	})
	slices.SortFunc(shaders, func(a, b *Shader) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return shaders, err
}

// Match gives each pixel shader in turn the least used vertex shader that fits it, if any does.
func Match(shaders []*Shader) (pairs []Pair) {
	uses := map[*Shader]int{}
	for _, pixel := range shaders {
		fitting := slices.DeleteFunc(slices.Clone(shaders), func(vertex *Shader) bool { return !vertex.feeds(pixel) })
		if pixel.Reflection.Stage != contract.Pixel || len(fitting) == 0 {
			continue
		}
		vertex := slices.MinFunc(fitting, func(a, b *Shader) int { return uses[a] - uses[b] })
		uses[vertex]++
		pairs = append(pairs, Pair{vertex, pixel})
	}
	return pairs
}

// feeds is Direct3D's rule for linking, for two shaders of one application.
func (vertex *Shader) feeds(pixel *Shader) bool {
	if vertex.Reflection.Stage != contract.Vertex || filepath.Dir(vertex.Path) != filepath.Dir(pixel.Path) {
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
