package wgsl_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

// share is the step through a set, for what is too slow to do with all of it.
const share = 48

// A tally counts what became of a set, for docs/reference/wgsl.md.
type tally map[string]int

func (counts tally) add(t *testing.T, success string, result check.Result) {
	t.Helper()
	switch result.Verdict {
	case check.Pass:
		counts[success]++
	case check.Skip:
		counts["not run for want of "+result.Feature]++
	default:
		t.Errorf("%s: %.600v", result.Name, result.Err)
	}
}

func (counts tally) log(t *testing.T) {
	t.Helper()
	for _, what := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d %s", counts[what], what)
	}
}

// refusalOf returns the reason if err is a refusal that names what WebGPU lacks, and where.
func refusalOf(t *testing.T, name string, err error) (reason string, refused bool) {
	t.Helper()
	refusal, ok := errors.AsType[*contract.Refusal](err)
	if !ok {
		return "", false
	}
	ofStage := slices.Contains([]string{"hull", "domain", "geometry"}, strings.TrimSuffix(strings.TrimPrefix(refusal.Reason, "WebGPU has no "), " shaders"))
	if !strings.HasPrefix(refusal.Reason, "WebGPU has no ") || !ofStage && (refusal.Inst == "" || refusal.Offset == 0) {
		t.Errorf("%s: %v", name, err)
	}
	return "refused: " + refusal.Reason, true
}

func TestCorpusCompiles(t *testing.T) {
	sets := []struct {
		path, ext string
		least     int // so that refusing more is noticed
	}{{"corpus/dxbc", ".dxbc", 1680}, {"corpus/console", ".sb", 68}}
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) {
		for _, set := range sets {
			t.Run(filepath.Base(set.path), func(t *testing.T) {
				counts, batch := tally{}, webgputest.Batch{}
				var tr translator.Translator
				for i, file := range testenv.SharedFiles(t, set.path, set.ext) {
					found := slices.Collect(container.Find(file.Data))[0]
					module, err := tr.WGSL(&found.Shader)
					if reason, refused := refusalOf(t, file.Name, err); refused {
						counts[reason]++
					} else if err != nil {
						t.Errorf("%s: %v", file.Name, err)
					} else {
						batch.Add(file.Name, module)
						if i%share == 0 || *webgputest.All {
							counts.add(t, "made a pipeline", check.CompileWGSL(host, file.Name, module))
						}
					}
				}
				if batch.Len() < set.least {
					t.Errorf("only %d were translated", batch.Len())
				}
				for lacks, n := range batch.Compile(t, host) {
					if lacks == "" {
						counts["compiled"] = n
					} else {
						counts["not compiled for want of "+lacks] = n
					}
				}
				counts.log(t)
			})
		}
	})
}

// takesSines reports whether a case depends on sines, which WGSL lets be off by 2^-11.
func takesSines(t *testing.T, c *check.Case) bool {
	t.Helper()
	shaders, err := c.Guest.Shaders(c)
	if err != nil {
		t.Fatal(err)
	}
	text, err := translator.Disassemble(&shaders[0])
	return err == nil && strings.Contains(text, "sincos")
}

func TestSharedCases(t *testing.T) {
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) {
		for _, set := range []string{"dxbc", "amd"} {
			t.Run(set, func(t *testing.T) {
				folders, err := check.Find(testenv.Shared(t, "cases/"+set))
				if err != nil {
					t.Fatal(err)
				}
				counts, passed, tried := tally{}, 0, 0
				for i, folder := range folders {
					if i%share != 0 && !*webgputest.All {
						continue
					}
					c, err := check.Load(folder, "")
					if err != nil {
						t.Fatal(err)
					}
					result := check.RunWGSL(host, c, false)
					if reason, refused := refusalOf(t, c.Name, result.Err); refused {
						counts[reason]++
					} else if _, differs := errors.AsType[*check.Mismatch](result.Err); differs && !host.OnLavapipe && takesSines(t, c) {
						counts["outside the tolerance, with SwiftShader's sines"]++
					} else {
						counts.add(t, "passed: "+c.Stage.String(), result)
					}
					if tried++; result.Verdict == check.Pass {
						passed++
					}
				}
				if counts.log(t); passed < tried*3/4 {
					t.Errorf("only %d of %d passed", passed, tried)
				}
			})
		}
	})
}

func TestFewSharedCasesLackWGSL(t *testing.T) {
	for set, known := range map[string]int{"dxbc": 29, "amd": 25} {
		t.Run(set, func(t *testing.T) {
			folders, err := check.Find(testenv.Shared(t, "cases/"+set))
			if err != nil {
				t.Fatal(err)
			}
			var refusals webgputest.Refusals
			for _, folder := range folders {
				c, err := check.Load(folder, "")
				if err != nil {
					t.Fatal(err)
				}
				refusals.Add(t, c)
			}
			refusals.AtMost(t, known)
		})
	}
}
