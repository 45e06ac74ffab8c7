//go:build unix

package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/radv"
	"shadercache/internal/vulkan"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	amdgpu "shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/dxbc"
)

type shader struct {
	contract.Shader
	name string
	draw
}

// loadSets returns the console sets. For timing, the DXBC set comes before them and long
// shaders after.
func loadSets(data string, wanted *regexp.Regexp, timing, recompile bool) ([]*set, error) {
	var sets []*set
	add := func(name string, s shader) {
		if !wanted.MatchString(name + " " + s.name) {
			return
		}
		i := slices.IndexFunc(sets, func(s *set) bool { return s.name == name })
		if i < 0 {
			i, sets = len(sets), append(sets, &set{name: name})
		}
		sets[i].shaders, sets[i].instructions = append(sets[i].shaders, s), sets[i].instructions+count(&s.Shader)
	}
	var err error
	var apps []contract.Shader
	if timing {
		err = eachInFolder(filepath.Join(data, "corpus/dxbc/apps"), func(s shader) {
			apps = append(apps, s.Shader)
			add("corpus/dxbc/apps", s)
		})
	}
	for i := 0; timing && recompile && err == nil && i < len(radv.Targets); i++ {
		target := radv.Targets[i]
		err = target.Recompile(apps, func(_ int, s contract.Shader) {
			add("the same as "+target.String(), shader{Shader: s, name: s.Stage.String()})
		})
	}
	for i := 0; !timing && recompile && err == nil && i < len(radv.Targets); i++ {
		target := radv.Targets[i]
		err = eachRecompiled(data, target, wanted, func(s shader) { add(recompiledName(target), s) })
	}
	err = errors.Join(err,
		eachInFolder(filepath.Join(data, "corpus/console"), func(s shader) {
			switch {
			case timing:
				add("corpus/console, "+s.ISA.String(), s)
			case s.Stage == contract.Pixel:
				s.target = vulkan.RGBA8Unorm
				add("corpus/console, pixel, to 8 bits", s)
				s.target = vulkan.RGBA16Float
				add("corpus/console, pixel, to halves", s)
			default:
				add("corpus/console, "+s.Stage.String(), s)
			}
		}),
		eachCase(filepath.Join(data, "cases/amd"), func(s shader) { add("cases/amd, "+s.ISA.String(), s) }))
	for _, isa := range []contract.ISA{contract.GCN, contract.RDNA2} {
		for repeats := 25; repeats <= 2500 && timing; repeats *= 10 {
			s := longShader(isa, repeats)
			add(fmt.Sprintf("one %v shader of %d", isa, count(&s)), shader{Shader: s})
		}
	}
	if err == nil && len(sets) == 0 {
		err = errors.New("no shader matches")
	}
	return sets, err
}

func eachInFolder(folder string, visit func(shader)) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for found := range container.Find(data) {
			visit(shader{Shader: found.Shader, name: entry.Name()})
		}
		return err
	})
}

func eachCase(root string, visit func(shader)) error {
	folders, err := check.Find(root)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		c, err := check.Load(folder, "")
		if err != nil {
			return err
		}
		guest, ok := c.Guest.(*check.Console)
		if !ok {
			continue
		}
		s, err := drawnShader(c, guest)
		if err != nil {
			return err
		}
		visit(s)
	}
	return nil
}

// count leaves out DXBC's declarations, and whatever follows a console shader's first
// s_endpgm that no branch passes. It takes in the fetch shader.
func count(s *contract.Shader) (n int) {
	if s.ISA == contract.DXBC {
		var program dxbc.Program
		_ = program.Decode(s.Code) // a refusal is reported when it is translated
		for _, in := range program.Insts {
			if !strings.HasPrefix(in.Op.String(), "dcl_") {
				n++
			}
		}
		return n
	}
	var state console.State
	_ = state.UnmarshalBinary(s.State) // as for Decode
	if attributes, known := state.Get(console.KeyFetchCount, 0); known != 0 {
		n = 2*int(attributes) + 3 // two loads for each, two waits and the return
	}
	var in amdgpu.Inst
	for at, furthest := 0, 0; amdgpu.Decode(&in, amdgpu.GenerationOf(s.ISA), s.Code, at) == nil; at += int(in.Size) {
		if n++; in.Op.Does >= amdgpu.Branch && in.Op.Does <= amdgpu.BranchExec {
			furthest = max(furthest, in.BranchTarget())
		} else if in.Op.Does == amdgpu.End && at >= furthest {
			break
		}
	}
	return n
}

// longShader repeats twenty instructions: scalar loads, arithmetic, a load under a branch
// on EXEC, a counted loop and a store.
func longShader(isa contract.ISA, repeats int) contract.Shader {
	start, choice := []uint32{0xc0840100, 0xc2460904, 0xd2820001}, uint32(0x00020701)
	if isa == contract.RDNA2 {
		start, choice = []uint32{0xf4080200, 0xfa000000, 0xf4240304, 0xfa000004, 0xd5410001}, 0x02020701
	}
	body := append(start, 0x04081901, 0x1004020d, 0x7c020501, 0xbe8e246a, 0xbf880004, 0xe0301000, 0x80020300,
		0x06020303, 0x20040501, 0x88fe0e7e, 0xbe900380, 0x3e040301, 0x80108110, 0xbf0a0d10, 0xbf85fffc,
		0x3a060500, choice, 0x1e020501, 0xe0701000, 0x80020100)
	const endProgram = 0xbf810000
	code, _ := binary.Append(nil, binary.LittleEndian, append(slices.Repeat(body, repeats), endProgram))
	return contract.Shader{ISA: isa, Stage: contract.Compute, Code: code}
}
