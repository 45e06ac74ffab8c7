package conformance

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/radv"
	"shadercache/translator/contract"
)

// The geometry and tessellation cases also prove the console front ends. RADV compiles each to
// machine code, which is translated back and must give the same vertices.

// A consoleException is cases that cannot pass as machine code.
type consoleException struct {
	targets, cases string // regular expressions
	fails          string // part of the message, or empty if RADV gives no code for a console
	because        string
}

var consoleExceptions = []consoleException{{
	targets: "rdna2 by LLVM", cases: "streams|crowded streams|only a later stream",
	because: "RADV crashes when LLVM is to compile a primitive shader's stream-out",
}, {
	cases:   "largest output of points",
	because: "RADV cannot compile it, as it falls short from Direct3D too",
}, {
	cases:   "1,020 components with every kind of output",
	because: "it expects a primitive id, which RADV exports only for a pixel shader",
}, {
	targets: "rdna2.*stream-out", cases: "20 and 20 registers", fails: "124 words of its patch",
	because: "its domain shader must run as geometry, and reads more of the patch than can be handed on",
}, {
	targets: "rdna2", cases: "a viewport out of range", fails: "got 33, want nothing drawn",
	because: "the export has four bits for the viewport, so 33 means 1",
}}

func consoleExceptionFor(target radv.Target, name string) *consoleException {
	for i, e := range consoleExceptions {
		if regexp.MustCompile(e.targets).MatchString(target.String()) && regexp.MustCompile("^("+e.cases+")$").MatchString(name) {
			return &consoleExceptions[i]
		}
	}
	return nil
}

// inShare picks a quarter of ACO's cases and a twelfth of LLVM's, unless `make check-all` asks for all.
func inShare(target radv.Target, name string) bool {
	return os.Getenv("SHADERCHECK_ALL") != "" || crc32.ChecksumIEEE([]byte(target.String()+name))>>8%pick[uint32](target.LLVM, 12, 4) == 0
}

// casesFor has the driver add stream-out only where each output that a case expects is a whole row.
func casesFor(target radv.Target) []testCase {
	cases := append(geometryCases(), tessellationCases()...)
	if !target.StreamsOut {
		return cases
	}
	cases = slices.DeleteFunc(cases, func(c testCase) bool {
		return c.outputs == nil || c.draw.Target != [2]uint32{} || c.needs != 0 ||
			regexp.MustCompile("largest|components|distances").MatchString(c.name)
	})
	return append(cases, testCase{
		name: "a vertex shader alone", draw: &check.Draw{Vertices: 6, Topology: "triangles"}, shaders: []string{numbering},
		outputs: []check.Output{out("o0.xw", "0 1; 1 1; 2 1; 3 1; 4 1; 5 1"), out("o1.x", "0; 10; 20; 30; 40; 50")},
	})
}

func TestCasesAsMachineCode(t *testing.T) {
	streaming := []radv.Target{{ISA: contract.GCN, StreamsOut: true}, {ISA: contract.RDNA2, StreamsOut: true}}
	for _, target := range slices.Concat(radv.Targets, streaming) {
		t.Run(target.String(), func(t *testing.T) {
			cases := slices.DeleteFunc(casesFor(target), func(c testCase) bool {
				e := consoleExceptionFor(target, c.name)
				if e != nil {
					t.Logf("%s cannot pass: %s", c.name, e.because)
				}
				return e != nil && e.fails == "" || !inShare(target, c.name)
			})
			folder := target.ConvertInChild(t, func() (built []*check.Case) {
				for _, c := range cases {
					built = append(built, c.build(t))
				}
				return built
			})
			if folder == "" {
				return
			}
			for _, c := range cases {
				t.Run(c.name, func(t *testing.T) {
					t.Parallel()
					runAsMachineCode(t, filepath.Join(folder, c.name), consoleExceptionFor(target, c.name))
				})
			}
		})
	}
}

func runAsMachineCode(t *testing.T, folder string, e *consoleException) {
	c, err := check.Load(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	modules, err := translate(c, variants()[0])
	if err == nil {
		err = checktest.RunModules(t, c, modules).Err
	}
	switch {
	case e == nil && err != nil:
		t.Error(err)
	case e != nil && (err == nil || !strings.Contains(err.Error(), e.fails)):
		t.Errorf("got %v, although %s", err, e.because)
	}
}
