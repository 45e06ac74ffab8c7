package buildkey

import (
	"maps"
	"strings"
	"testing"

	"shadercache/translator/contract"
)

func TestRecordingOutputChangesOnlyItsOwnVersion(t *testing.T) {
	before := versionsOf(outputDigests)
	for line := range strings.Lines(outputDigests) {
		after := versionsOf(strings.Replace(outputDigests, line, strings.TrimSpace(line)+"0\n", 1))
		for _, isa := range contract.ISAs() {
			name := isa.String()
			if changed := after[isa] != before[isa]; changed != (strings.Fields(line)[0] == name) {
				t.Errorf("with a new digest for %q, the version of %s changed: %t", line, name, changed)
			}
		}
	}
	if !maps.Equal(before, versionsOf(strings.ReplaceAll(outputDigests, "\n", "\r\n"))) {
		t.Error("a checkout with Windows line ends has other versions")
	}
	for _, isa := range contract.ISAs() {
		if OutputVersion(isa) == (contract.ID{}) {
			t.Errorf("no output is recorded for %v", isa)
		}
	}
}

// The first release kept RDNA2's key when its output changed, so those keys may name wrong modules.
func TestTheFirstReleasesKeysAreRetired(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for isa, released := range map[contract.ISA]string{
		contract.DXBC:  "d415051ca03d4b9039c7501d6c65afdf32b4ed800255c46ce0e94a94f510f3ad",
		contract.GCN:   "70e96c2e6907cf554b8b5dedd06d307ddec316d1fca74ef2bfd5a8e8e9432c2a",
		contract.RDNA2: "beee7d445fe199d32aa7a2b7d63406b27a5fa2003143148afe8d5e0b1376479a",
	} {
		if Of(contract.ID{}, &contract.Shader{ISA: isa, Stage: contract.Compute}, &profile).String() == released {
			t.Errorf("%v still has the key %s", isa, released)
		}
	}
}
