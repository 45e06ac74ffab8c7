package vulkan_test

import (
	"errors"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

func TestStorageFormatsAreCheckedOneByOne(t *testing.T) {
	t.Setenv("VK_DRIVER_FILES", testenv.Lavapipe(t))
	instance, err := vulkan.Open(vulkan.Options{Version: contract.Vulkan13, Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	defer instance.Close()
	device, err := instance.NewDevice(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	for name, isStorable := range map[string]bool{"R8G8B8A8_UNORM": true, "R8G8B8A8_UNORM_SRGB": false} {
		info := vulkan.ImageInfo{Dimension: contract.Dim2D, Extent: [3]uint32{1, 1, 1}, Usage: vulkan.Sampled}
		if err := info.Format.UnmarshalText([]byte(name)); err != nil {
			t.Fatal(err)
		}
		for _, binding := range []contract.Binding{{Type: contract.StorageImage, Reads: true}, {Type: contract.StorageImage, Writes: true}} {
			batch := device.NewBatch()
			batch.CheckStorageFormat(&binding, batch.NewImage(info).View(info.Dimension, info.Aspect()))
			if _, missing := errors.AsType[*vulkan.MissingError](batch.Err()); missing == isStorable {
				t.Errorf("%s, %+v: %v", name, binding, batch.Err())
			}
			batch.Close()
		}
	}
}
