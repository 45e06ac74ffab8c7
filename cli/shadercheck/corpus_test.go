package main

import (
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// Everything runs in the default profile. The other combinations each take a fixed
// share, unless this variable is set, as `make check-all` does.
const allVariable = "SHADERCHECK_ALL"

// inShare picks about one name in n, and different ones for each combination.
func inShare(combination, name string, n uint32) bool {
	return os.Getenv(allVariable) != "" || crc32.ChecksumIEEE([]byte(combination+name))>>8%n == 0
}

// requirePasses allows a skip only for the given features, which it lists.
func requirePasses(t *testing.T, o outcome, count int, mayLack contract.Features) {
	t.Helper()
	results := o.results(t)
	for _, result := range results {
		lacks, err := contract.ParseFeatures(strings.Split(result.Feature, ", "))
		if result.Verdict == check.Skip && (err == nil && mayLack.Set().Has(lacks) || os.Getenv(checktest.DeviceVariable) != "") {
			t.Logf("skipped %s: no %s", result.Name, result.Feature)
		} else if result.Verdict != check.Pass {
			t.Errorf("%s %s: %s%s", result.Verdict, result.Name, result.Reason, result.Feature)
		}
	}
	if len(results) != count {
		t.Errorf("got %d results, want %d", len(results), count)
	}
	t.Log(o.stderr)
}

func usesStorageBuffers(c *check.Case) bool {
	return slices.ContainsFunc(c.Guest.(*check.Direct3D).Resources, func(r check.Resource) bool {
		return r.Kind == check.RawBuffer || r.Kind == check.StructuredBuffer
	})
}

func TestSharedCases(t *testing.T) {
	corpus := testenv.Shared(t, "corpus")
	all, err := check.Find(testenv.Shared(t, "cases/dxbc"))
	must(t, err)
	var memory []string
	for _, folder := range all {
		c, err := check.Load(folder, corpus)
		if must(t, err); usesStorageBuffers(c) {
			memory = append(memory, folder)
		}
	}
	for _, test := range []struct {
		flags string
		cases []string
		share uint32
	}{
		{"--profile=vulkan1.3", all, 1},
		{"--profile=vulkan1.3 --dynamic-offsets", memory, 1},
		{"--profile=vulkan1.3 --unoptimized", all, 10},
		{"--profile=vulkan1.3-robust", all, 4},
		{"--profile=vulkan1.3-robust --dynamic-offsets", memory, 4},
		{"--profile=vulkan1.1", all, 4},
		{"--profile=vulkan1.1 --dynamic-offsets", memory, 4},
	} {
		t.Run(test.flags, func(t *testing.T) {
			cases := slices.DeleteFunc(slices.Clone(test.cases), func(folder string) bool {
				return !inShare(test.flags, check.FolderName(folder), test.share)
			})
			args := slices.Concat(strings.Fields(test.flags), []string{"--corpus", corpus, "--validate", "--json"}, cases)
			requirePasses(t, shadercheck(t, args...), len(cases), 0)
		})
	}
}

// spoil changes one row or word that a case expects, by more than any tolerance.
func spoil(c *check.Case) {
	if n := len(c.ExpectOutputs); n > 0 {
		rows := c.ExpectOutputs[n-1].Values
		rows[len(rows)-1] = check.Bits(slices.Repeat([]uint32{0x7654321}, len(c.ExpectOutputs[n-1].Components))...)
		return
	}
	expected := c.Guest.(*check.Direct3D).ExpectResources
	last := &expected[len(expected)-1]
	last.Hex = append(check.Words(0x7f812345), last.Hex[min(4, len(last.Hex)):]...)
}

func TestSpoiledCasesFail(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/dxbc"))
	must(t, err)
	for _, folder := range folders {
		if inShare(t.Name(), check.FolderName(folder), 10) {
			c, err := check.Load(folder, testenv.Shared(t, "corpus"))
			must(t, err)
			spoil(c)
			result := checktest.Try(t, c, check.Options{})
			if _, ok := errors.AsType[*check.Mismatch](result.Err); !ok {
				t.Errorf("%s: got %s %s", c.Name, result.Verdict, result.Reason)
			}
		}
	}
}

// export writes the distinct modules of a share of the corpus, and returns how many.
func export(t *testing.T, folder string, files []testenv.File, profile *contract.Profile, share uint32) int {
	t.Helper()
	var tr translator.Translator
	seen := map[contract.ID]bool{}
	for _, file := range files {
		if !inShare(t.Name(), file.Name, share) {
			continue
		}
		result, err := tr.Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, profile)
		if refusal, ok := errors.AsType[*contract.Refusal](err); ok && refusal.Kind == contract.Unsupported && profile.Vulkan == contract.Vulkan11 {
			continue
		}
		if err != nil {
			t.Errorf("%s: %v", file.Name, err)
		} else if id := contract.Sum(result.SPIRV); !seen[id] {
			seen[id] = true
			module := check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection}
			must(t, module.Save(folder, strings.ReplaceAll(file.Name, "/", "_")))
		}
	}
	return len(seen)
}

func TestCorpusCompiles(t *testing.T) {
	// What the drivers lack. A skip for anything else would be a feature wrongly asked for.
	const lacking = contract.FullyCoveredInput
	const interlocks = contract.FragmentShaderPixelInterlock | contract.FragmentShaderSampleInterlock
	files := testenv.SharedFiles(t, "corpus/dxbc", ".dxbc")
	for _, test := range []struct {
		profile string
		dynamic bool
		share   uint32
	}{
		{"vulkan1.3", false, 1},
		{"vulkan1.3", true, 8},
		{"vulkan1.3-robust", false, 8},
		{"vulkan1.1", false, 8},
	} {
		name, profile := test.profile, checktest.Profile(t, test.profile).Profile
		if profile.DynamicOffsets = test.dynamic; test.dynamic {
			name += " with dynamic offsets"
		}
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			count := export(t, folder, files, &profile, test.share)
			args := []string{"--compile", folder, "--validate", "--json"}
			t.Run("lavapipe", func(t *testing.T) {
				requirePasses(t, shadercheck(t, args...), count, lacking)
			})
			t.Run("RADV", func(t *testing.T) {
				useNullRADV(t)
				requirePasses(t, shadercheck(t, append(args, "--device=radv")...), count, lacking|interlocks)
			})
		})
	}
}
