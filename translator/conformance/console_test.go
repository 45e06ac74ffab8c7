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
	targets: "rdna2", cases: "streams|crowded streams|only a later stream",
	because: "for stream-out RADV turns primitive shaders off, and the PS5 has no others",
}, {
	cases:   "largest output of points",
	because: "it falls short from Direct3D too",
}, {
	cases:   "1,020 components with every kind of output",
	because: "it expects a primitive id, which RADV exports only for a pixel shader",
}, {
	targets: "gcn", cases: "crowded streams|1,008 components to pixels", fails: "maxGeometryTotalOutputComponents",
	because: "what the machine code both exports and streams out, or exports as a layer and a parameter, counts twice against Vulkan's 1,024 components",
}, {
	targets: "rdna2", cases: "largest output of lines|1,008 components to pixels", fails: "maxGeometryTotalOutputComponents",
	because: "a primitive shader's strips come as separate primitives, which pass Vulkan's 1,024 components",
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

func TestCasesAsMachineCode(t *testing.T) {
	for _, target := range radv.Targets {
		t.Run(target.String(), func(t *testing.T) {
			cases := slices.DeleteFunc(append(geometryCases(), tessellationCases()...), func(c testCase) bool {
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
