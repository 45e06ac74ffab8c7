package play

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/layer"
	"shadercache/translator/contract"
)

// driverCacheGiB is the room for a game's compiled code. With their usual 1 GiB, drivers would drop
// a large game's likeliest pipelines, which are the first to be warmed.
const driverCacheGiB = 10

// driverCacheEnv puts each driver's cache in a folder, unless the player has given it a place.
func driverCacheEnv(dir string) (env []string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if !anyIsSet("MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR") {
		env = append(env, "MESA_SHADER_CACHE_DIR="+dir)
		if !anyIsSet("MESA_SHADER_CACHE_MAX_SIZE", "MESA_GLSL_CACHE_MAX_SIZE") {
			env = append(env, fmt.Sprintf("MESA_SHADER_CACHE_MAX_SIZE=%dG", driverCacheGiB))
		}
	}
	if !anyIsSet("__GL_SHADER_DISK_CACHE_PATH", "__GL_SHADER_DISK_CACHE_APP_NAME") {
		// Without a name in common, NVIDIA's driver keeps each program's entries apart.
		env = append(env, "__GL_SHADER_DISK_CACHE_PATH="+dir, "__GL_SHADER_DISK_CACHE_APP_NAME=shadercache")
		if !anyIsSet("__GL_SHADER_DISK_CACHE_SIZE") {
			env = append(env, fmt.Sprintf("__GL_SHADER_DISK_CACHE_SIZE=%d", int64(driverCacheGiB)<<30))
		}
	}
	return env, nil
}

func anyIsSet(variables ...string) bool {
	return slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
}

// layerEnv adds our layer to the player's own.
func layerEnv(manifest, captureDir string) []string {
	search := "VK_ADD_LAYER_PATH"
	if os.Getenv("VK_LAYER_PATH") != "" { // the loader then ignores the other
		search = "VK_LAYER_PATH"
	}
	return []string{extended(search, manifest), extended("VK_INSTANCE_LAYERS", layer.Name), layer.FolderVariable + "=" + captureDir}
}

// extended returns the setting of a list, with an item at its end.
func extended(variable, item string) string {
	items := slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(other string) bool { return other == item })
	return variable + "=" + strings.Join(append(items, item), string(filepath.ListSeparator))
}

// driverPrefixes start the names of the variables that choose a driver or a GPU.
var driverPrefixes = []string{"VK_DRIVER_", "VK_ADD_DRIVER_", "VK_ICD_", "VK_LOADER_DRIVERS_", "MESA_VK_", "DRI_PRIME=", "RADV_", "__NV_", "__VK_"}

// driversStamp changes when another driver may answer, as far as that shows without loading
// Vulkan: by the variables that choose one, and by the manifests that packages install.
func driversStamp(device string) contract.ID {
	signs := []string{device}
	for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
		if slices.ContainsFunc(driverPrefixes, func(prefix string) bool { return strings.HasPrefix(setting, prefix) }) {
			signs = append(signs, setting)
		}
	}
	manifests := filepath.SplitList(cmp.Or(os.Getenv("VK_DRIVER_FILES"), os.Getenv("VK_ICD_FILENAMES")))
	for _, root := range append(filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")), "/etc") {
		found, _ := filepath.Glob(filepath.Join(root, "vulkan", "icd.d", "*.json")) // an odd root has none
		manifests = append(manifests, found...)
	}
	for _, path := range manifests {
		if info, err := os.Stat(path); err == nil {
			signs = append(signs, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return contract.Sum([]byte(strings.Join(signs, "\x00")))
}
