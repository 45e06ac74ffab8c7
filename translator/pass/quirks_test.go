package pass_test

import (
	"regexp"
	"strings"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

func TestBarriersGoOnlyWhereTheyAreLegal(t *testing.T) {
	const head = `info {"stage":"compute","compute":{"workgroup_size":[64,1,1]}}
		port {"builtin":"local_invocation_index","type":"u32"}
		port {"builtin":"workgroup_id","type":"u32x3"}
		resource {"space":1,"length":64}
		%1 = handle handle _ #0; %2 = input u32 _ #0; %3 = input u32x3 _ #1; %4 = extract u32 %3 #0
		%5 = eq bool %2 0:u32; %6 = eq bool %4 0:u32; `
	// W writes, SOME holds for some invocations, and ALL for all or none.
	expand := strings.NewReplacer("W", "store %1 %2 %2", "SOME", "%5", "ALL", "%6", ";", "\n")
	outline := regexp.MustCompile(`\b(store|load|barrier\S*|if|else|endif|loop|endloop|switch|endswitch|break|continue|return)\b`)
	shorten := strings.NewReplacer("store", "W", "load", "R", "barrier.wait.shared", "|", "barrier.shared", "~", " else endif", " endif")
	for name, c := range map[string]struct{ body, want string }{
		"straight":                            {"W; %7 = load u32 %1 0:u32; %8 = load u32 %1 1:u32; store %1 %7 %8; return", "W | R R | W return"},
		"the guest has one":                   {"W; barrier.wait.shared; W; return", "W | W return"},
		"a uniform branch":                    {"W; if ALL; W; W; else; endif; W; return", "W if | W | W endif | W return"},
		"one access under a divergent branch": {"W; if SOME; W; else; endif; W; return", "W | if W ~ endif | W return"},
		"two are flattened":                   {"if SOME; W; else; W; endif; W; return", "if W endif | if W endif | W return"},
		"so is a return":                      {"W; if ALL; if SOME; return; else; endif; else; endif; W; W; return", "W | if W endif | if W endif return"},
		"a uniform loop":                      {"loop; W; if ALL; break; else; endif; continue; endloop; return", "loop | W if break endif continue endloop return"},
		"a divergent exit":                    {"loop; W; if SOME; break; else; endif; continue; endloop; W; return", "loop W ~ if break endif continue endloop | W return"},
		"a return from a loop": {
			"W; loop; if SOME; return; else; endif; break; endloop; W; if ALL; W; W; else; endif; return",
			"W | loop if return endif break endloop W ~ if W ~ W ~ endif return",
		},
		"a uniform loop under a divergent branch": {
			"if SOME; W; loop; W; if ALL; break; else; endif; continue; endloop; else; endif; return",
			"if W endif | if loop W ~ if break endif continue endloop endif return",
		},
		"a divergent phi": {
			"if SOME; else; endif; %7 = phi u32 0:u32 1:u32; %8 = eq bool %7 0:u32; loop; W; if %8; break; else; endif; continue; endloop; return",
			"if endif loop W ~ if break endif continue endloop return",
		},
		"a count that comes to vary": {
			"loop; %7 = phi u32 0:u32 %8; %8 = phi u32 0:u32 %2; %9 = eq bool %7 3:u32; if %9; break; else; endif; W; continue; endloop; return",
			"loop if break endif W ~ continue endloop return",
		},
		"a loop on shared memory": {
			"loop; %7 = load u32 %1 0:u32; %8 = eq bool %7 0:u32; if %8; break; else; endif; W; continue; endloop; return",
			"loop R if break endif W ~ continue endloop return",
		},
	} {
		f, err := ir.Parse(expand.Replace(head + c.body))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		f.Marks = nil
		for v := range f.Insts { // each is a guest instruction of its own
			f.Marks = append(f.Marks, ir.Mark{First: ir.Value(v), Offset: uint32(v)})
		}
		var out ir.Func
		if err := new(pass.Quirks).Run(&out, f, new(pass.Liveness).Run(f), contract.QuirksOf(contract.SharedMemoryBarriers), ir.Options{}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := shorten.Replace(strings.Join(outline.FindAllString(liveText(t, &out), -1), " ")); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}
