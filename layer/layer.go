// Package layer names the Vulkan layer that captures a program's pipelines. The layer itself is
// the C in src, which the Makefile here builds.
package layer

//go:generate go run ./generate

const (
	// Name is what the Vulkan loader knows the layer by.
	Name = "VK_LAYER_SHADERCACHE_capture"
	// Manifest is the file that describes the layer to the loader. The library lies beside it.
	Manifest = "shadercache-capture.json"
	// FolderVariable is the environment variable that turns capture on, and says where archives go.
	FolderVariable = "SHADERCACHE_CAPTURE_DIR"
)
