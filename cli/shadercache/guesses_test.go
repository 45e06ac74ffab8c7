package main

import (
	"os"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/console"
)

func TestReportSaysWhatWasGuessed(t *testing.T) {
	code, err := os.ReadFile("../../examples/cases/double-ps4/code.bin")
	must(t, err)
	u := newUser(t)
	submit := func(state string) []wire.GuessGroup {
		u.write("game/double.bin", code)
		u.write("game/double.json", []byte(`{"isa": "gcn", "stage": "compute"`+state+`}`))
		u.run("submit", "game").want(0)
		return printed[wire.GameReport](u.run("report", "game", "--json").want(0)).Guessed
	}
	u.write("game/plain.dxbc", pixelShader(t, 1))
	submit("")
	u.run("report", "game").want(0, "1 shader: built, but may miss: guessed workgroup_size, rsrc1, rsrc2\n", "  double.bin (compute)\n")

	groups := submit(`, "rsrc1": "0x2c0000", "workgroup_size": [64, 1, 1]`)
	if len(groups) != 1 || groups[0].Count != 1 {
		t.Fatalf("got %+v", groups)
	}
	wantSame(t, "guesses", groups[0].Shaders[0].Guesses, []console.Guard{{Key: console.KeyRsrc2, Mask: 0x7bf, Value: 0x84}})

	groups = submit(`, "rsrc1": "0x2c0000", "rsrc2": "0x84", "workgroup_size": [64, 1, 1]`)
	if text := u.run("report", "game").want(0).stdout.String(); len(groups) > 0 || strings.Contains(text, "guessed") {
		t.Errorf("with every register given, the report is:\n%s", text)
	}
}

func TestBothStagesOfAMergedProgramAreSeen(t *testing.T) {
	const file = "game/0001_new_shader_ms_ab.bin"
	u := newUser(t)
	u.write(file, ct.Assemble(t, ct.PS5, "s_mov_b32 m0, 0x1001\ns_sendmsg sendmsg(MSG_GS_ALLOC_REQ)\n"+
		"exp prim v0, off, off, off done\nexp pos0 v5, v5, v5, v5 done\ns_endpgm"))
	u.run("submit", "game", "--strict").want(0)
	u.run("report", "game").want(0, "gs_out_prim_type", "ms_ab.bin (vertex)", "ms_ab.bin (geometry)")
	u.run("report", "game", "--shaders").want(0, "ms_ab.bin (vertex)", "ms_ab.bin (geometry)")

	u.run("translate", file, "--emit", "reflection").want(0, `"stage": "geometry"`)
	u.run("translate", file, "--emit", "reflection", "--stage", "vertex").want(0, `"stage": "vertex"`)
}

func TestReportSaysOnceWhatProfilesShare(t *testing.T) {
	u := newUser(t)
	u.write("game/cs_0x1_0.bin", ct.Assemble(t, ct.PS4, "buffer_store_dword v0, v0, s[0:3], 0 idxen\ns_endpgm"))
	u.write("game/cut.dxbc", pixelShader(t, 1)[:60])
	u.submit("game", "--profile", "vulkan1.1,vulkan1.3")
	const heading = "\n1 shader in vulkan1.1, vulkan1.3: "
	text := u.run("report", "game").want(0, heading+"malformed", heading+"built, but may miss").stdout.String()
	if strings.Count(text, "cut.dxbc") != 1 || strings.Count(text, "cs_0x1_0.bin") != 1 {
		t.Errorf("the report is:\n%s", text)
	}
}
