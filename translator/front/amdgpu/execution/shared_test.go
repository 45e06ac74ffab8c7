package execution

import (
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

// TestSharedCases runs the cases as they are, and some again in each other way to translate.
func TestSharedCases(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/amd"))
	if err != nil {
		t.Fatal(err)
	}
	for _, way := range []struct {
		name    string
		share   uint32
		options check.Options
		tell    check.Telling
	}{
		{"default", 8, check.Options{}, check.TellRegisters},
		{"descriptors known", 48, check.Options{}, check.TellDescriptors},
		{"robust", 48, checktest.Profile(t, "vulkan1.3-robust"), check.TellRegisters},
		{"dynamic offsets", 48, check.Options{Profile: contract.Profile{DynamicOffsets: true}}, check.TellRegisters},
		{"unoptimised", 96, check.Options{Unoptimized: true}, check.TellRegisters},
	} {
		for _, folder := range folders {
			name := way.name + "/" + filepath.Base(folder)
			if !inShare(name, way.share) && !strings.HasPrefix(name, "dynamic offsets/buffer-atomic-64") { // they need a wider alignment
				continue
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				c, err := check.Load(folder, "")
				if err != nil {
					t.Fatal(err)
				}
				c.Guest.(*check.Console).Tell = way.tell
				checktest.Run(t, c, way.options)
			})
		}
	}
}

// The example of docs/reference/consoles.md, with the guesses that the page shows.
func TestExample(t *testing.T) {
	c, err := check.Load(filepath.Join(testenv.Root(), "examples", "cases", "double-ps4"), "")
	if err != nil {
		t.Fatal(err)
	}
	c.Guest.(*check.Console).Tell = check.TellNothing
	checktest.Run(t, c, check.Options{})
}
