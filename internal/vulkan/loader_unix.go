//go:build !windows

package vulkan

import (
	"runtime"

	"github.com/ebitengine/purego"
)

func loaderSymbol(name string) (uintptr, error) {
	file := "libvulkan.so.1"
	if runtime.GOOS == "darwin" {
		file = "libvulkan.1.dylib"
	}
	library, err := purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(library, name)
}
