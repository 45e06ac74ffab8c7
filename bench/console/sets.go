//go:build unix

package main

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/amdgpu"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/dxbc"
	lift "shadercache/translator/lift/amdgpu"
)

// loadSets returns the DXBC set first.
func loadSets(data string) ([]*set, error) {
	direct3D, corpus := &set{name: "DXBC corpus/dxbc/apps"}, &set{name: "PS4 and PS5 corpus/console"}
	cases := map[contract.ISA]*set{contract.GCN: {name: "PS4 cases/amd"}, contract.RDNA2: {name: "PS5 cases/amd"}}
	if err := direct3D.addFolder(filepath.Join(data, "corpus/dxbc/apps")); err != nil {
		return nil, err
	}
	if err := corpus.addFolder(filepath.Join(data, "corpus/console")); err != nil {
		return nil, err
	}
	folders, err := check.Find(filepath.Join(data, "cases/amd"))
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		c, err := check.Load(folder, "")
		if err != nil {
			return nil, err
		}
		shaders, err := c.Guest.Shaders(c)
		if err != nil {
			return nil, err
		}
		cases[shaders[0].ISA].add(shaders[0])
	}
	sets := []*set{direct3D, corpus, cases[contract.GCN], cases[contract.RDNA2]}
	for _, isa := range []contract.ISA{contract.GCN, contract.RDNA2} {
		for _, repeats := range []int{25, 250, 2500} {
			s := &set{name: fmt.Sprintf("%v, one long shader", isa)}
			s.add(longShader(isa, repeats))
			sets = append(sets, s)
		}
	}
	if i := slices.IndexFunc(sets, func(s *set) bool { return s.instructions == 0 }); i >= 0 {
		return nil, fmt.Errorf("%s: no shaders", sets[i].name)
	}
	return sets, nil
}

func (s *set) addFolder(folder string) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for found := range container.Find(data) {
			s.add(found.Shader)
		}
		return err
	})
}

func (s *set) add(shader contract.Shader) {
	s.shaders, s.instructions = append(s.shaders, shader), s.instructions+count(&shader)
}

// count leaves out DXBC's declarations, and whatever follows a console shader's first
// s_endpgm that no branch passes.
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
	var in amdgpu.Inst
	for at, furthest := 0, 0; amdgpu.Decode(&in, lift.Generation(s.ISA), s.Code, at) == nil; at += int(in.Size) {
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
