package execution

import (
	"path/filepath"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/check/checktest"
	"shadercache/internal/testenv"
)

// TestSharedCases runs every case as it is, and some again in each other way to translate.
func TestSharedCases(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/amd"))
	if err != nil {
		t.Fatal(err)
	}
	for i, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			c, err := check.Load(folder, "")
			if err != nil {
				t.Fatal(err)
			}
			checktest.Run(t, c, check.Options{})

			options := check.Options{}
			switch i % 16 {
			case 0:
				c.Guest.(*check.Console).Tell = check.TellDescriptors
			case 4:
				options = checktest.Profile(t, "vulkan1.3-robust")
			case 8:
				options.Profile.DynamicOffsets = true
			case 12:
				options.Unoptimized = true
			default:
				return
			}
			checktest.Run(t, c, options)
		})
	}
}
