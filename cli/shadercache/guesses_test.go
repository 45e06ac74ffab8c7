package main

import (
	"os"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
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
	u.run("report", "game").want(0, "1 shader: built, but may miss: guessed workgroup_size, rsrc1, rsrc2\n", "  double.bin\n")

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
