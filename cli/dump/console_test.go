package dump

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

var (
	ps4Vertex = ct.Program{Type: 1, Body: ct.Words(0xBE802100, 0xBF810000), Slots: []ct.Slot{{Usage: 0x12}, {Usage: 0x17, Register: 2}}}
	ps5Pixel  = ct.AGC{Type: 1, Code: ct.Words(0xBF810000)}
	bareCode  = string(ct.Words(0xBF810000, 7))
	fetchCode = string(ct.Words(0xC0840300, 0xE0042000, 0x80020400, 0xBE802000))
)

// consoleShaders describes each shader as "path isa stage keys-of-its-state", in order of path.
func consoleShaders(t *testing.T, path string, opt ConsoleOptions) ([]string, map[contract.ID]bool, Stats, error) {
	var lines []string
	ids := map[contract.ID]bool{}
	stats, err := Read(t.Context(), path, Options{Console: opt, TempDir: t.TempDir()}, func(s *Shader) error {
		var state console.State
		must(t, state.UnmarshalBinary(s.State))
		words := []string{s.Path, s.ISA.String(), s.Stage.String()}
		for _, f := range state.Facts() {
			words = append(words, f.Key.String())
		}
		lines, ids[contract.Sum(s.Code)] = append(lines, strings.Join(slices.Compact(words), " ")), true
		return nil
	})
	slices.Sort(lines)
	return lines, ids, stats, err
}

func TestOneProgramHasOneIDFromEverySource(t *testing.T) {
	code := string(ps4Vertex.Code())
	lines, ids, stats, err := consoleShaders(t, writeFolder(t, map[string]string{
		"a.sb":                                 string(ps4Vertex.SB(1, []uint32{0, 0, 0, 0, 0, 1}, []uint32{0x020400})),
		"b/VS_0x00000000000000ab_1.BIN":        code,
		"b/vs_0x00000000000000ab.fetch.bin":    fetchCode,
		"b/vs_0x00000000000000ab_1.spv":        "\x03\x02\x23\x07" + bareCode,
		"b/vs_0x00000000000000cd_0.copy.bin":   code,
		"c/CUSA1_vs_0badf00d.dump":             string(ct.FPRecord(0x2C48, ps4Vertex.Bytes())),
		"d/raw":                                code,
		"d/RAW.json":                           `{"stage": "vs", "rsrc2": "0x18"}`,
		"e/0001_new_shader_ps_00000000ab.bin":  string(ps5Pixel.Text()),
		"e/0001_new_shader_ps_00000000ab.json": `{"wave_size": 32}`,
		"f.sb":                                 string(ps5Pixel.ELF()),
		"g/mesh.bin":                           bareCode,
		"g/mesh.json":                          `{"triangles": 1}`,
	}), ConsoleOptions{Stage: contract.StageUnknown})
	must(t, err)
	want := []string{
		"a.sb gcn vertex rsrc1 rsrc2 vs_out_config pos_format vs_out_cntl fetch_count fetch_attribute",
		"b/VS_0x00000000000000ab_1.BIN gcn vertex fetch_code fetch_count fetch_attribute",
		"b/vs_0x00000000000000cd_0.copy.bin gcn geometry",
		"c/CUSA1_vs_0badf00d.dump gcn vertex",
		"d/raw gcn vertex rsrc2",
		"e/0001_new_shader_ps_00000000ab.bin rdna2 pixel wave_size",
		"f.sb rdna2 pixel",
	}
	if !slices.Equal(lines, want) || len(ids) != 2 || stats.Files != 13 || stats.Skipped != 6 {
		t.Errorf("%d ids, %+v:\n%s", len(ids), stats, strings.Join(lines, "\n"))
	}
}

func TestProgramsThatWorkTogether(t *testing.T) {
	ps4 := func(source string) string {
		return string(ct.Assemble(t, ct.PS4, strings.ReplaceAll(source+"; s_endpgm", ";", "\n")))
	}
	const load, store = "buffer_load_dword v1, v0, s[0:3], 0 offen glc slc; ", "buffer_store_dword v1, off, s[0:3], s4 glc slc; "
	const export, emit = "exp pos0 v1, v1, v1, v1 done", "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)"
	ps5 := string(ps5Pixel.Text())
	dir := writeFolder(t, map[string]string{
		"es_0x1_0.bin": string(ps4Vertex.Code()), "LS_0x1_0.bin": string(ps4Vertex.Code()), "vs_0x1.fetch.bin": fetchCode,
		"gs_0x2_0.bin": ps4(store + store + emit), "gs_0x3_0.bin": ps4(store + store + store + emit),
		"vs_0x4_0.copy.bin": ps4(load + export), "vs_0x5_0.copy.bin": ps4(load + load + export), "vs_0x5_1.copy.bin": ps4(load + load + export),
		"hs_0x6_0.bin": bareCode, "vs_0x7_0.bin": ps4("ds_read_b32 v1, v2; " + export),
		"k/0001_new_shader_ms_ab.bin": ps5, "k/0002_new_shader_ls_ab.bin": ps5, "k/0003_new_shader_hs_ab.bin": ps5, "k/0004_new_shader_ds_ab.bin": ps5,
	})
	lines, _, stats, err := consoleShaders(t, dir, ConsoleOptions{})
	must(t, err)
	want := []string{
		"LS_0x1_0.bin gcn vertex fetch_code fetch_count fetch_attribute next_stage",
		"es_0x1_0.bin gcn vertex fetch_code fetch_count fetch_attribute next_stage",
		"gs_0x2_0.bin gcn geometry partner_id partner_code", // the one that fits
		"gs_0x3_0.bin gcn geometry partner_id partner_code", // both, as none does
		"gs_0x3_0.bin gcn geometry partner_id partner_code",
		"hs_0x6_0.bin gcn hull",
		"k/0001_new_shader_ms_ab.bin rdna2 geometry",
		"k/0001_new_shader_ms_ab.bin rdna2 vertex next_stage",
		"k/0002_new_shader_ls_ab.bin rdna2 vertex next_stage",
		"k/0003_new_shader_hs_ab.bin rdna2 hull",
		"k/0004_new_shader_ds_ab.bin rdna2 domain",
		"vs_0x7_0.bin gcn domain",
	}
	if !slices.Equal(lines, want) || stats.Skipped != 1 {
		t.Errorf("%+v:\n%s", stats, strings.Join(lines, "\n"))
	}

	for file, pairs := range map[string][]string{"gs_0x2_0.bin": want[2:3], "gs_0x3_0.bin": want[3:5], "vs_0x4_0.copy.bin": nil} {
		lines, _, _, err := consoleShaders(t, filepath.Join(dir, file), ConsoleOptions{AmongOthers: true})
		if !slices.Equal(lines, pairs) || err != nil {
			t.Errorf("%s by itself gave %q, %v", file, lines, err)
		}
	}
}

func TestLooseRawCode(t *testing.T) {
	dir := writeFolder(t, map[string]string{
		"plain.bin": bareCode, "told.bin": bareCode, "told.json": `{"isa": "gfx1013", "stage": "compute"}`,
		"vs_0x1_0.bin": string(ps4Vertex.Code()), "vs_0x1.fetch.bin": fetchCode,
	})
	state := &statefile.StateFile{ISA: contract.GCN, Stage: contract.Pixel, ColFormat: new(statefile.Word(4))}
	for _, c := range []struct {
		file string
		opt  ConsoleOptions
		want string
	}{
		{"plain.bin", ConsoleOptions{}, ""},
		{"plain.bin", ConsoleOptions{ISA: contract.GCN}, "plain.bin gcn unknown"},
		{"plain.bin", ConsoleOptions{ISA: contract.RDNA2, Stage: contract.Pixel}, "plain.bin rdna2 pixel"},
		{"told.bin", ConsoleOptions{}, "told.bin rdna2 compute"},
		{"told.bin", ConsoleOptions{State: state}, "told.bin gcn pixel col_format"},
		{"vs_0x1_0.bin", ConsoleOptions{}, "vs_0x1_0.bin gcn vertex fetch_code fetch_count fetch_attribute"},
	} {
		lines, _, _, err := consoleShaders(t, filepath.Join(dir, c.file), c.opt)
		if got := strings.Join(lines, "\n"); got != c.want || err != nil {
			t.Errorf("%s with %+v gave %q, %v; want %q", c.file, c.opt, got, err, c.want)
		}
	}
}

func TestBadStateFileFailsTheDump(t *testing.T) {
	for text, want := range map[string]string{
		"{\"isa\": \"gcn\",\n\"wave_sise\": 64}": `in "x.json": line 2: "wave_sise": unknown key`,
		`{"rsrc1": 1, "RSRC1": 2}`:               `"RSRC1": the key is given twice`,
		`{"memory": [{"where": 1}]}`:             `unknown field "where"`,
		`{"rsrc1": "002c0040"}`:                  `could be hex or decimal`,
		`{"rsrc1": 4294967296}`:                  `not an unsigned number of 32 bits`,
		`{"wave_size": 16}`:                      `32 or 64`,
		`{"workgroup_size": 64}`:                 `workgroup_size cannot be a JSON number`,
		`{"workgroup_size": [64, 64, 1]}`:        `1 to 1024 threads`,
		`{"stage": "pixle"}`:                     `"pixle" is not one of`,
		`{"fetch_code": "00000000"}`:             `s_setpc_b64`,
		`{"isa": "ps5"}`:                         `but x.bin is a gcn`,
		"{\n\"rsrc1\": 1,\n}":                    `line 3: the state file is not JSON`,
		``:                                       `not JSON`,
		`[]`:                                     `one JSON object`,
	} {
		dir := writeFolder(t, map[string]string{"x.bin": string(ps4Vertex.Code()), "x.json": text})
		if _, _, _, err := consoleShaders(t, dir, ConsoleOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v; want %s", text, err, want)
		}
	}
}

func TestStateFileAsSaved(t *testing.T) {
	const clean = `{"isa": "gcn", "rsrc1": 64, "name": "a case", "dispatch": [1, 1, 1]}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for _, text := range []string{clean, "\uFEFF" + clean + "\r\n", utf16, `{"ISA": "PS4", "Rsrc1": "0X40"}`} {
		if file, err := ParseStateFile([]byte(text)); err != nil || file.ISA != contract.GCN || *file.Rsrc1 != 64 {
			t.Errorf("%q gave %+v, %v", text, file, err)
		}
	}
}

func TestSpoolOverflowsToAFile(t *testing.T) {
	s := spool{dir: t.TempDir()}
	defer s.close()
	piece := func(i int) []byte { return bytes.Repeat(fmt.Append(nil, i), spoolMemory/3) }
	var extents []extent
	for i := range 9 {
		e, err := s.add(piece(i))
		must(t, err)
		extents = append(extents, e)
	}
	for i, e := range extents {
		if data, err := s.read(e); err != nil || !bytes.Equal(data, piece(i)) || s.file == nil {
			t.Errorf("piece %d came back wrong: %v", i, err)
		}
	}
}

func FuzzStateFile(f *testing.F) {
	f.Add(`{"isa":"gcn","workgroup_size":[8,null],"user_sgprs":["0x10",0],"fetch_code":"002080be",` +
		`"fetch_layout":[{"components":1}],"memory":[{"address":"0x10","size":9,"fill":3,"hex":"01"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := ParseStateFile([]byte(text))
		if err != nil {
			return
		}
		live, err := file.Live()
		must(t, err)
		must(t, new(console.State).UnmarshalBinary(live.State.Bytes()))
		for _, region := range file.Memory {
			live.Read(uint64(region.Address) + region.Len()&^3 - 4)
		}
	})
}
