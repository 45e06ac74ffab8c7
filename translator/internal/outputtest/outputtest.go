// Package outputtest keeps buildkey/output-digests.txt, from which build keys are made, true to
// what the translator writes. The digests notice that output has changed, not whether it is right.
package outputtest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

var record = flag.Bool("record", false, "rewrite the output digests, and do not compare with them")

// Check compares the output for a named set of shaders, in any order, with its recorded digests.
func Check(t *testing.T, set string, shaders []contract.Shader) {
	t.Helper()
	path := filepath.Join(testenv.Root(), "translator", "buildkey", "output-digests.txt")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var recorded, others []string
	for line := range strings.Lines(string(text)) {
		switch fields := strings.Fields(line); {
		case len(fields) != 3: // such as the markers of a merge conflict
		case fields[1] == set:
			recorded = append(recorded, strings.Join(fields, " "))
		default:
			others = append(others, strings.Join(fields, " "))
		}
	}
	found := digestLines(t, set, shaders)
	if *record {
		all := slices.Sorted(slices.Values(append(others, found...)))
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !slices.Equal(recorded, found) {
		t.Errorf("the output or its samples have changed: run `make record-output`\nrecorded %q\nfound    %q", recorded, found)
	}
}

// digestLines returns a sorted line for each instruction set among the shaders.
func digestLines(t *testing.T, set string, shaders []contract.Shader) (lines []string) {
	var tr translator.Translator
	profiles := sampleProfiles()
	byISA := map[contract.ISA]map[string]bool{}
	for _, s := range shaders {
		if byISA[s.ISA] == nil {
			byISA[s.ISA] = map[string]bool{}
		}
		byISA[s.ISA][digest(t, &tr, s, profiles).String()] = true
	}
	for isa, digests := range byISA {
		all := contract.Sum([]byte(strings.Join(slices.Sorted(maps.Keys(digests)), "")))
		lines = append(lines, fmt.Sprintf("%v %s %x", isa, set, all[:16]))
	}
	slices.Sort(lines)
	return lines
}

// digest covers a shader in each profile without quirks, and with each mix of them in one profile.
func digest(t *testing.T, tr *translator.Translator, s contract.Shader, profiles []contract.Profile) contract.ID {
	var all []byte
	add := func(profile *contract.Profile) {
		result, err := tr.Translate(&s, profile)
		if err != nil {
			all = append(all, err.Error()...)
			return
		}
		if all, err = result.Reflection.AppendBinary(append(all, result.SPIRV...)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range profiles {
		add(&profiles[i])
	}
	everyQuirk := contract.QuirksOf((^contract.Quirks(0)).List()...).For(s.Stage)
	for s.Quirks = 1; s.Quirks <= everyQuirk; s.Quirks++ {
		add(&profiles[int(s.Quirks)%len(profiles)])
	}
	return contract.Sum(all)
}

// sampleProfiles adds to the built-in profiles the options and versions that they leave out.
func sampleProfiles() []contract.Profile {
	return append(contract.BuiltinProfiles(),
		contract.Profile{Vulkan: contract.Vulkan11, Features: contract.EveryFeature(), DynamicOffsets: true},
		contract.Profile{Vulkan: contract.Vulkan12, Features: contract.EveryFeature(), Robust: true, DynamicOffsets: true, PushConstantBytes: 256},
	)
}
