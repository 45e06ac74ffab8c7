package schema

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

func TestLayoutsAreTheCompilers(t *testing.T) {
	include := filepath.Join(testenv.ToolsDir(), "include")
	if _, err := os.Stat(filepath.Join(include, "vulkan", "vulkan_core.h")); err != nil {
		testenv.Missing(t, "vulkan_core.h")
	}
	var c strings.Builder
	c.WriteString("#include <stddef.h>\n#define VK_ENABLE_BETA_EXTENSIONS\n#include <vulkan/vulkan.h>\n")
	assert := func(want int, format string, args ...any) {
		fmt.Fprintf(&c, "_Static_assert(%s == %d, \"\");\n", fmt.Sprintf(format, args...), want)
	}
	for _, s := range Structs {
		assert(s.Size, "sizeof(%s)", s.Name)
		for _, m := range s.Members {
			assert(m.Offset, "offsetof(%s, %s)", s.Name, m.Name)
			switch {
			case m.Shape == Single:
				assert(m.ElementSize(), "sizeof(((%s *)0)->%s)", s.Name, m.Name)
			case m.Shape == Array:
				assert(m.Len*m.ElementSize(), "sizeof(((%s *)0)->%s)", s.Name, m.Name)
			case m.Type != Byte:
				assert(m.ElementSize(), "sizeof(*((%s *)0)->%s)", s.Name, m.Name)
			}
		}
	}
	for _, set := range FeatureSets {
		if strings.HasSuffix(set.Name, "ANDROID") || strings.HasSuffix(set.Name, "QNX") || strings.HasSuffix(set.Name, "OHOS") {
			continue // their headers need those systems' own
		}
		assert(set.Size(), "sizeof(%s)", set.Name)
		for i, feature := range set.Features {
			member := strings.TrimPrefix(feature, set.Name+".")
			if set.Name == "VkPhysicalDeviceFeatures2" {
				member = "features." + member
			}
			assert(set.Offset(i), "offsetof(%s, %s)", set.Name, member)
		}
	}
	assert(int(PipelineRenderingCreateInfo.SType), "VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO")
	assert(int(PipelineCreateFlags2CreateInfo.SType), "VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO")
	assert(DynamicDepthClipEnableEXT, "VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT")

	compile := exec.Command(testenv.Tool(t, "gcc"), "-fsyntax-only", "-I", include, "-x", "c", "-")
	compile.Stdin = strings.NewReader(c.String())
	if printed, err := compile.CombinedOutput(); err != nil {
		t.Errorf("%v: %.2000s", err, printed)
	}
}
