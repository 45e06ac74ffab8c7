package container_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

var (
	endpgm = ct.Words(0xBF810000)

	vertexProgram = ct.Program{
		Type: 1, Body: ct.Words(0xBE802100, 0xBF810000), Slots: []ct.Slot{{Usage: 0x12}, {Usage: 0x17, Register: 2}},
	}
	vertexSB  = vertexProgram.SB(1, []uint32{0xC0083, 0x18, 2, 4, 0, 2}, []uint32{0x040400, 0x020803})
	pixelSB   = ct.Program{Body: endpgm}.SB(2, []uint32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 2}, []uint32{0x0410_000F})
	computeSB = ct.Program{Type: 4, Body: endpgm}.SB(4, []uint32{1, 2, 8, 4, 2}, nil)

	pixelAGC = ct.AGC{
		Type: 1, Code: endpgm, Shader: []uint32{0x0A, 11, 0x0B, 12},
		Context: []uint32{0x1B3, 2, 0x1B6, 0x8002, 0x310, 9}, Inputs: []uint32{15, 1<<22 | 16},
	}

	// s_load_dwordx4 s[8:11], s[2:3], 12; buffer_load_format_xy v[4:5], v3, s[8:11], 0 idxen; s_setpc_b64 s[0:1]
	fetchCode = ct.Words(0xC084030C, 0xE0042000, 0x80020403, 0xBE802000)
	vertexFP  = slices.Concat(ct.FPRecord(0x2C48, vertexProgram.Bytes()), ct.FPRecord(0x2C4B, ct.Words(0x18)),
		ct.FPRecord(0x2C4C, fetchCode), ct.FPRecord(0x2C4E, ct.Words(70, 71, 72)), ct.FPRecord(0x2C51, ct.Words(55)))
)

type word struct {
	key   console.StateKey
	index uint32
}

func findOnly(t *testing.T, data []byte) container.Found {
	t.Helper()
	found := slices.Collect(container.Find(data))
	if len(found) != 1 {
		t.Fatalf("found %d shaders", len(found))
	}
	return found[0]
}

func TestConsoleContainers(t *testing.T) {
	attribute := func(a console.FetchAttribute) uint32 { return a.Word() }
	for name, c := range map[string]struct {
		file, code []byte
		isa        contract.ISA
		stage      contract.Stage
		state      map[word]uint32
	}{
		"vertex sb": {vertexSB, vertexProgram.Code(), contract.GCN, contract.Vertex, map[word]uint32{
			{console.KeyRsrc1, 0}: 0xC0083, {console.KeyRsrc2, 0}: 0x18, {console.KeyPosFormat, 0}: 4, {console.KeyFetchCount, 0}: 2,
			{console.KeyFetchAttribute, 1}: attribute(console.FetchAttribute{VGPR: 8, Components: 2, Slot: 3, TableSGPR: 2}),
		}},
		"pixel sb": {pixelSB, ct.Program{Body: endpgm}.Code(), contract.GCN, contract.Pixel, map[word]uint32{
			{console.KeyColFormat, 0}: 4, {console.KeyPSInputAddr, 0}: 6, {console.KeyCBShaderMask, 0}: 10,
			{console.KeyPSInputCntl, 0}: 0, {console.KeyPSInputCntl, 1}: 0x400,
		}},
		"compute sb": {computeSB, ct.Program{Body: endpgm}.Code(), contract.GCN, contract.Compute, map[word]uint32{
			{console.KeyRsrc2, 0}: 2, {console.KeyWorkgroupSize, 0}: 8, {console.KeyWorkgroupSize, 2}: 2,
		}},
		"bare program": {vertexProgram.Bytes(), vertexProgram.Code(), contract.GCN, contract.Vertex, nil},
		"a footer at an odd word": {
			slices.Insert(vertexProgram.Bytes(), len(vertexProgram.Code()), 0, 0, 0, 0), vertexProgram.Code(), contract.GCN, contract.Vertex, nil,
		},
		"export shader": {
			ct.Program{Type: 2, Body: endpgm}.Bytes(), ct.Program{Body: endpgm}.Code(), contract.GCN, contract.Vertex,
			map[word]uint32{{console.KeyNextStage, 0}: uint32(contract.Geometry)},
		},
		"pixel AGC": {pixelAGC.ELF(), pixelAGC.Text(), contract.RDNA2, contract.Pixel, map[word]uint32{
			{console.KeyRsrc1, 0}: 11, {console.KeyPSInputEna, 0}: 2, {console.KeyWaveSize, 0}: 32, {console.KeyPSInputCntl, 1}: 0x400,
		}},
		"compute AGC": {
			ct.AGC{Code: endpgm, Shader: []uint32{0x208, 4}, Dispatch: 1 << 15}.ELF(), pixelAGC.Text(), contract.RDNA2, contract.Compute,
			map[word]uint32{{console.KeyWaveSize, 0}: 32, {console.KeyWorkgroupSize, 1}: 4},
		},
		"vertex AGC": {
			ct.AGC{Type: 2, Code: endpgm, StagesEnabled: 0x02002000}.ELF(), pixelAGC.Text(), contract.RDNA2, contract.Vertex,
			map[word]uint32{{console.KeyWaveSize, 0}: 64},
		},
		"geometry AGC": {ct.AGC{Type: 2, Code: endpgm, StagesEnabled: 0x2030}.ELF(), pixelAGC.Text(), contract.RDNA2, contract.Geometry, nil},
	} {
		t.Run(name, func(t *testing.T) {
			for _, data := range [][]byte{c.file, slices.Concat([]byte("odd"), c.file, []byte("Shdr, in a text"))} {
				found := findOnly(t, data)
				if found.ISA != c.isa || found.Stage != c.stage || !bytes.Equal(found.Code, c.code) || !bytes.HasPrefix(data[found.Offset:], c.code) {
					t.Errorf("found %v %v %x at %d", found.ISA, found.Stage, found.Code, found.Offset)
				}
				wantState(t, found.State, c.state)
			}
		})
	}
}

func wantState(t *testing.T, canonical []byte, want map[word]uint32) {
	t.Helper()
	var state console.State
	if err := state.UnmarshalBinary(canonical); err != nil {
		t.Fatal(err)
	}
	for w, value := range want {
		if got, known := state.Get(w.key, w.index); got != value || known == 0 {
			t.Errorf("%v[%d] is %#x with the mask %#x, want %#x", w.key, w.index, got, known, value)
		}
	}
}

func TestFPPS4Dump(t *testing.T) {
	found := findOnly(t, vertexFP)
	if found.Stage != contract.Vertex || !bytes.Equal(found.Code, vertexProgram.Code()) {
		t.Fatalf("found %v %x", found.Stage, found.Code)
	}
	wantState(t, found.State, map[word]uint32{
		{console.KeyRsrc2, 0}: 0x18, {console.KeyFetchCode, 3}: 0xBE802000, {console.KeyFetchCount, 0}: 1,
		{console.KeyFetchAttribute, 0}: console.FetchAttribute{VGPR: 4, Components: 2, Slot: 3, IndexVGPR: 3, TableSGPR: 2}.Word(),
	})
	user := found.Draw.UserData
	table := console.Address(user[2], user[3])
	last, _ := found.Draw.Read(table + 8)
	if _, past := found.Draw.Read(table + 12); last != 72 || past || user[5] != 55 {
		t.Errorf("user data %x; the table ends with %d", user, last)
	}
}

func TestDamagedConsoleContainerIsOneRefusal(t *testing.T) {
	patch := func(data []byte, marker string, offset int, b byte) []byte {
		data = slices.Clone(data)
		data[bytes.Index(data, []byte(marker))+offset] = b
		return data
	}
	elf := pixelAGC.ELF()
	for reason, data := range map[string][]byte{
		"PS4 program is cut short": vertexSB[:len(vertexSB)-20],
		"no OrbShdr footer":        patch(vertexSB, "OrbShdr", 0, 'o'),
		"bytes of code, but":       patch(vertexSB, "OrbShdr", 10, 9),
		"unknown shader type 15":   patch(vertexProgram.Bytes(), "OrbShdr", 8, 0xFF),
		"too short for its":        patch(vertexSB, "Shdr", 16+36, 200),
		"ELF file is cut short":    elf[:len(elf)-1],
		"no AGC header":            patch(elf, "1234", 0, 0),
		"outside the AGC header":   patch(elf, "1234", 0x5B, 99),
		"fpPS4 dump is cut short":  vertexFP[:len(vertexFP)-2],
	} {
		t.Run(reason, func(t *testing.T) {
			found := findOnly(t, data)
			if r := container.Diagnose(&found.Shader); r == nil || r.Kind != contract.Malformed || !strings.Contains(r.Reason, reason) {
				t.Errorf("got %v", r)
			}
		})
	}
	found := slices.Collect(container.Find(slices.Concat(vertexSB[:120], pixelSB)))
	if len(found) != 2 || found[1].Stage != contract.Pixel {
		t.Errorf("a whole container after a cut one gave %v", found)
	}
}

func TestRawCode(t *testing.T) {
	unlinked := vertexProgram.Bytes()
	copy(unlinked, ct.Words(0xBF800000, 0xBF800000))
	for name, c := range map[string]struct {
		data       []byte
		likelihood container.Likelihood
		flags      []string
	}{
		"PS4 code":    {vertexProgram.Code(), container.IsCode, []string{"--stage"}},
		"PS5 text":    {pixelAGC.Text(), container.IsCode, []string{"--stage"}},
		"footer only": {unlinked, container.IsCode, nil},
		"bare":        {ct.Words(0xBF800000, 0xBF810000), container.IsCode, []string{"--isa", "--stage"}},
		"constants":   {ct.Words(0xBF810000, 5), container.MaybeCode, []string{"--isa", "--stage"}},
		"SPIR-V":      {ct.Words(0x07230203, 0xBF810000), container.NotCode, []string{"--isa", "--stage"}},
	} {
		s, likelihood := container.Raw(c.data)
		var flags []string
		for _, flag := range []string{"--isa", "--stage"} {
			if r := container.Diagnose(&s); r != nil && strings.Contains(r.Reason, flag) {
				flags = append(flags, flag)
			}
		}
		if likelihood != c.likelihood || !slices.Equal(flags, c.flags) {
			t.Errorf("%s: likelihood %d, needs %v", name, likelihood, flags)
		}
	}
}

func TestConsoleCorpusIsFound(t *testing.T) {
	var all []byte
	stages, programs := map[contract.Stage]int{}, map[contract.ID]bool{}
	files := testenv.SharedFiles(t, "corpus/console", ".sb")
	for _, file := range files {
		all = append(all, file.Data...)
	}
	for found := range container.Find(all) {
		if found.ISA == contract.GCN {
			stages[found.Stage]++
			programs[contract.Sum(found.Code)] = true
		} else {
			wantState(t, found.State, map[word]uint32{{console.KeyWaveSize, 0}: 64})
			stages[found.Stage]++
		}
	}
	// The counts are those of the corpus's SOURCES.md.
	if len(stages) != 2 || stages[contract.Vertex] != 31 || stages[contract.Pixel] != 37 || len(programs) != 59 {
		t.Errorf("found %v, with %d distinct PS4 programs", stages, len(programs))
	}
}

func FuzzConsoleContainers(f *testing.F) {
	for _, seed := range [][]byte{vertexSB, pixelSB, computeSB, pixelAGC.ELF(), vertexFP, vertexProgram.Bytes()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		container.Raw(data)
		for found := range container.Find(data) {
			if !bytes.HasPrefix(data[found.Offset:], found.Code) || new(console.State).UnmarshalBinary(found.State) != nil {
				t.Fatalf("found %+v", found)
			}
			if found.ISA != contract.GCN && found.ISA != contract.RDNA2 {
				continue
			}
			if found.Stage == contract.StageUnknown && container.Damage(found.Code) == nil {
				t.Fatalf("no stage and no damage in %x", found.Code)
			}
			if found.Draw != nil {
				found.Draw.Read(console.Address(found.Draw.UserData[2], found.Draw.UserData[3]) &^ 3)
			}
		}
	})
}
