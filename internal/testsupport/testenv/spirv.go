package testenv

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"shadercache/translator/contract"
)

// A Validator collects SPIR-V modules for one run of spirv-val.
type Validator struct {
	tb            testing.TB
	tool, dir     string
	vulkanVersion contract.VulkanVersion
}

// NewValidator returns a validator for a version of Vulkan.
func NewValidator(tb testing.TB, version contract.VulkanVersion) *Validator {
	tb.Helper()
	return &Validator{tb: tb, tool: Tool(tb, "spirv-val"), dir: tb.TempDir(), vulkanVersion: version}
}

// Add keeps a module under a name, which an error will show.
func (v *Validator) Add(name string, module []byte) {
	v.tb.Helper()
	if err := os.WriteFile(filepath.Join(v.dir, url.PathEscape(name)+".spv"), module, 0o600); err != nil {
		v.tb.Fatal(err)
	}
}

// Run validates all the modules added so far.
func (v *Validator) Run() error {
	// maintenance8 allows the offsets. Without that feature the validation layer refuses them.
	args := []string{"--target-env", "vulkan" + v.vulkanVersion.String(), "--allow-offset-texture-operand", v.dir}
	if out, err := exec.Command(v.tool, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("spirv-val: %w\n%.4000s", err, out)
	}
	return nil
}
