// Package vulkantest checks that a machine has the parts of Vulkan that tests need besides a driver.
package vulkantest

import (
	"sync"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/vulkan"
)

var canValidate = sync.OnceValue(vulkan.CanValidate)

// Require ends a test, as testenv.Missing does, unless the loader and the validation layer are installed.
func Require(tb testing.TB) {
	tb.Helper()
	if err := canValidate(); err != nil {
		tb.Log(err)
		testenv.Missing(tb, "the Vulkan loader or its validation layer")
	}
}
