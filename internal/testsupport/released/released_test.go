package released

import (
	"os/exec"
	"testing"
)

// play.go was written for the first release, by its guide for emulators.
func TestTheReleasesEmulatorStillCompiles(t *testing.T) {
	if output, err := exec.CommandContext(t.Context(), "go", "list", "-export", "./testdata/play.go").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
