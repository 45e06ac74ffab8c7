package conformance

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"shadercache/internal/check"
)

// A probe is code, and what it leaves in the first components of r0, which starts as -7.
// In the code, $(...) is a literal in one run and is read from a constant buffer in another.
type probe struct{ code, want string }

// A script is probes that one thread runs in turn.
type script struct {
	testCase
	version      string // by default cs_5_0
	declarations string
	probes       []probe
	subroutines  string
}

var valuePattern = regexp.MustCompile(`\$\(([^)]*)\)`)

func scripted(scripts ...script) (cases []testCase) {
	for _, s := range scripts {
		cases = append(cases, s.build(true))
		if slices.ContainsFunc(s.probes, func(p probe) bool { return valuePattern.MatchString(p.code) }) {
			cases = append(cases, s.build(false))
		}
	}
	return cases
}

func (s *script) build(constants bool) testCase {
	c, version := s.testCase, cmp.Or(s.version, "cs_5_0")
	c.name += pick(constants, "", " at run time")
	c.results = &results{describe: func(i int) string { return s.probes[i/4].code + ": " + "xyzw"[i%4:i%4+1] }}
	declareValues, values, declareResults, buffer := "cb13[%d]", "cb13", "u7", "u7"
	if strings.HasSuffix(version, "5_1") {
		declareValues, values, declareResults, buffer = "cb13[13:13][%d]", "cb13[13]", "u7[7:7]", "u7[7]"
	}

	var body strings.Builder
	var live []uint32
	for i, p := range s.probes {
		code := valuePattern.ReplaceAllStringFunc(p.code, func(text string) string {
			if constants {
				return "l" + text[1:]
			}
			vector := words(text[2 : len(text)-1])
			live = append(live, slices.Repeat(vector, 4/len(vector))...)
			return fmt.Sprintf("%s[%d]%s", values, len(live)/4-1, pick(len(vector) == 1, ".x", ""))
		})
		fmt.Fprintf(&body, "mov r0, l(-7); %s; mov r%d, r0\n", code, 20+i)
		for _, text := range append(fields(p.want), "_", "_", "_", "_")[:4] {
			c.results.wants = append(c.results.wants, wanted(text))
		}
	}

	declarations := "dcl_globalFlags refactoringAllowed; dcl_uav_raw " + declareResults + "\n" + s.declarations + "\n"
	if live != nil {
		declarations += fmt.Sprintf("dcl_constantbuffer "+declareValues+"\n", len(live)/4)
		c.resources = append(slices.Clone(c.resources), constantBuffer("cb13", check.Words(live...)))
	}
	if version[0] == 'c' {
		declarations += "dcl_thread_group 1, 1, 1\n"
	} else { // the top left pixel reports
		declarations += "dcl_input_ps_siv linear noperspective v0.xy, position\n"
		body.WriteString("add r0.x, v0.x, v0.y; lt r0.x, r0.x, l(1.5); retc_z r0.x\n")
	}

	// One store in a loop compiles far sooner than a store for each probe.
	fmt.Fprintf(&body, "mov r1.x, l(0); loop; uge r1.y, r1.x, l(%d); breakc_nz r1.y\n", 16*len(s.probes))
	for i := range s.probes {
		fmt.Fprintf(&body, "ieq r1.y, r1.x, l(%d); movc r0, r1.y, r%d, r0\n", 16*i, 20+i)
	}
	fmt.Fprintf(&body, "store_raw %s.xyzw, r1.x, r0; iadd r1.x, r1.x, l(16); endloop; ret\n", buffer)
	c.shaders = []string{version + "\n" + declarations + body.String() + s.subroutines}
	return c
}
