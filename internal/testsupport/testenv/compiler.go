package testenv

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A Library is something that a C compiler may lack.
type Library struct {
	Name   string
	Source string // compiles only if it is there
	Flags  string
}

// The libraries that the tests' C programs use.
var (
	Zstd       = Library{"libzstd with zstd.h", "#include <zstd.h>\nsize_t (*used)(ZSTD_DCtx *) = ZSTD_freeDCtx;", "-lzstd"}
	Sanitizers = Library{"the address and undefined behaviour sanitizers", "", "-fsanitize=address,undefined"}
	// VulkanHeaders are those with the newest extension that we use.
	VulkanHeaders = Library{"vulkan.h of version 1.3.230 or later", "#include <vulkan/vulkan.h>\nVkPhysicalDeviceExtendedDynamicState3FeaturesEXT used;", ""}
	VulkanLoader  = Library{"libvulkan", "", "-lvulkan"}
)

// probes has the outcome of each compiler with each library, since fuzzers ask often.
var probes sync.Map

// Compiler returns the path of a C or C++ compiler that can build and run a program with the
// libraries. It tries each on a program of its own, so that a fault in ours is never a skip.
func Compiler(tb testing.TB, name string, libraries ...Library) string {
	tb.Helper()
	compiler := Tool(tb, name)
	for _, library := range append([]Library{{Name: "the standard library", Source: "#include <stdio.h>"}}, libraries...) {
		key := [2]string{compiler, library.Name}
		failure, known := probes.Load(key)
		if !known {
			failure = probe(compiler, library, filepath.Join(tb.TempDir(), "probe"))
			probes.Store(key, failure)
		}
		if failure != "" {
			tb.Log(failure)
			Missing(tb, "for "+name+", "+library.Name)
		}
	}
	return compiler
}

// probe returns what went wrong, if anything.
func probe(compiler string, library Library, program string) string {
	build := exec.Command(compiler, append([]string{"-o", program, "-xc", "-"}, strings.Fields(library.Flags)...)...)
	build.Stdin = strings.NewReader(library.Source + "\nint main(void) { return 0; }\n")
	for _, command := range []*exec.Cmd{build, exec.Command(program)} {
		if output, err := command.CombinedOutput(); err != nil {
			return err.Error() + ": " + string(bytes.TrimSpace(output))
		}
	}
	return ""
}
