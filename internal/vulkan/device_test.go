package vulkan_test

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// Each feature must be enabled in a way that the validation layer accepts, alone and
// with all others, or else be reported as missing.
func TestEveryFeatureCanBeEnabled(t *testing.T) {
	vulkantest.Require(t)
	t.Setenv("VK_DRIVER_FILES", testenv.Lavapipe(t))
	const mayLack = contract.FullyCoveredInput | contract.PrimitiveFragmentShadingRate | contract.ShaderDenormFlushToZeroFloat32 |
		contract.FragmentShaderBarycentric
	for _, profile := range contract.BuiltinProfiles() {
		instance, err := vulkan.Open(vulkan.Options{Version: profile.Vulkan, Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		features := profile.Features.Without(mayLack).Without(contract.ShaderDenormPreserveFloat32).
			Without(contract.MultiviewMeshShader | contract.PrimitiveFragmentShadingRateMeshShader)
		for _, set := range append(slices.Collect(maps.Values(maps.Collect(features.Each()))), features) {
			needs := vulkan.Needs(&contract.Reflection{Stage: contract.Pixel, Features: set})
			newer := vulkan.NewerThanLayer(needs)
			device, err := instance.NewDevice(slices.DeleteFunc(needs, func(name string) bool { return slices.Contains(newer, name) }))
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

// Without a lock, the validation layer can lose one thread's device while another makes its own.
func TestDevicesComeAndGoBesideOtherWork(t *testing.T) {
	vulkantest.Require(t)
	t.Setenv("VK_DRIVER_FILES", testenv.Lavapipe(t))
	open := func() (*vulkan.Instance, *vulkan.Device) {
		instance, err := vulkan.Open(vulkan.Options{Version: contract.Vulkan11, Validate: true})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(instance.Close)
		device, err := instance.NewDevice(nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(device.Close)
		return instance, device
	}
	instance, _ := open()
	_, working := open()
	var done atomic.Bool
	var worker sync.WaitGroup
	worker.Go(func() {
		for !done.Load() && !t.Failed() {
			batch := working.NewBatch()
			if batch.NewBuffer([]byte{1}); batch.Err() != nil {
				t.Error(batch.Err())
			}
			batch.Close()
		}
	})
	defer worker.Wait()
	defer done.Store(true)
	for range 30 {
		device, err := instance.NewDevice(nil)
		if err != nil {
			t.Fatal(err)
		}
		defer device.Close()
	}
}
