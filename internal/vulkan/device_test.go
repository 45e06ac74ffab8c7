package vulkan_test

import (
	"errors"
	"slices"
	"testing"

	"shadercache/internal/testenv"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// Each feature must be enabled in a way that the validation layer accepts, alone and
// with all others, or else be reported as missing.
func TestEveryFeatureCanBeEnabled(t *testing.T) {
	t.Setenv("VK_DRIVER_FILES", testenv.Lavapipe(t))
	const mayLack = contract.FullyCoveredInput | contract.PrimitiveFragmentShadingRate | contract.ShaderDenormFlushToZeroFloat32 |
		contract.FragmentShaderBarycentric
	for _, profile := range contract.BuiltinProfiles() {
		instance, err := vulkan.Open(vulkan.Options{Version: profile.Vulkan, Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		features := profile.Features &^ mayLack
		for _, set := range append(slices.Collect(features.Each()), features) {
			device, err := instance.NewDevice(vulkan.Needs(&contract.Reflection{Stage: contract.Pixel, Features: set}))
			if err != nil {
				t.Errorf("%s, %v: %v", profile.Name, set, err)
				continue
			}
			device.Close()
		}
		_, err = instance.NewDevice([]string{"geometryShader", "depthInTime", "VK_KHR_absent"})
		if missing, ok := errors.AsType[*vulkan.MissingError](err); !ok || !slices.Equal(missing.Features, []string{"depthInTime", "VK_KHR_absent"}) {
			t.Errorf("with unknown features: %v", err)
		}
		instance.Close()
	}
}
