package ir_test

import (
	"strings"
	"testing"

	"shadercache/translator/ir"
)

const declarations = `info {"stage":"compute"}
resource {"binding":{"type":"storage_buffer","count":1},"read_only":true}
port {"type":"bool"}
%c = input bool _ #0
%h = handle handle _ #0
`

func parse(body string) (*ir.Func, error) {
	return ir.Parse(declarations + strings.ReplaceAll(body, ";", "\n"))
}

var soundBodies = []string{
	"%1 = load u32 %h 0:u32; if %c; %2 = utof f32 %1; else; endif; %3 = phi f32 %2 %1; return",
	"loop; %1 = phi u32 0:u32 %2; %2 = add u32 %1 1:u32; if %c; break; else; endif; continue; endloop; %3 = phi u32 %2; return",
	"switch 1:u32; case #1 #2; break; case.default; return; endswitch; %1 = fadd.precise f32 1.5:f32 0x7fc00000:f32; return",
}

func TestCheckAcceptsSoundPrograms(t *testing.T) {
	for _, body := range soundBodies {
		if _, err := parse(body); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

func TestCheckRejects(t *testing.T) {
	for body, want := range map[string]string{
		"%1 = add u32 1:u32 1:f32; return":                                  "wrong types",
		"if 1:u32; else; endif; return":                                     "wrong types",
		"store %h 0:u32 0:u32; return":                                      "wrong types",
		"%1 = load u32 %c 0:u32; return":                                    "wrong types",
		"%1 = input bool _ #7; return":                                      "wrong types",
		"if %c; else; endif; %1 = phi u32 1:u32 %c; return":                 "wrong types",
		"%1 = not bool %2; %2 = not bool %c; return":                        "out of sight",
		"if %c; %1 = not bool %c; else; endif; %2 = not bool %1; return":    "out of sight",
		"if %c; %1 = not bool %c; else; endif; %2 = phi bool %c %1; return": "out of sight",
		"if %c; return; else; endif; %1 = phi u32 1:u32 2:u32; return":      "one operand for each edge",
		"loop; %1 = phi u32 1:u32; continue; endloop":                       "one operand for each edge",
		"%1 = phi u32 1:u32; return":                                        "does not follow",
		"loop; endloop; return":                                             "without a jump",
		"switch 0:u32; case #0; break; endswitch; return":                   "one default",
		"return; barrier.wait":                                              "unreachable",
		"barrier.wait":                                                      "not followed by a return",
		"break":                                                             "no target",
		"switch 0:u32; case.default; continue; endswitch":                   "no target",
		"if %c; endloop":                                                    "out of place",
		"if %c; else; return":                                               "never closed",
		"%1 = add u32 %9 %9; return":                                        "not defined",
		"%1 = add u32 1:u32; return":                                        "takes 2 operands",
	} {
		if _, err := parse(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, body := range soundBodies {
		f.Add(declarations + strings.ReplaceAll(body, ";", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ir.Parse(text)
		if err != nil {
			return
		}
		printed := parsed.String()
		if again, err := ir.Parse(printed); err != nil || again.String() != printed {
			t.Fatalf("%v: this does not read back:\n%s", err, printed)
		}
	})
}
