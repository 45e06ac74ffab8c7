package warm

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// driverVariables move a driver's disk cache, switch it off, or change its keys.
var driverVariables = []string{
	"MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE", "MESA_GLSL_CACHE_DIR", "MESA_GLSL_CACHE_DISABLE",
	"MESA_DISK_CACHE_SINGLE_FILE", "MESA_DISK_CACHE_MULTI_FILE", "MESA_DISK_CACHE_DATABASE",
	"MESA_DRICONF_EXECUTABLE_OVERRIDE", "RADV_DEBUG", "RADV_PERFTEST", "ACO_DEBUG",
	"__GL_SHADER_DISK_CACHE", "__GL_SHADER_DISK_CACHE_PATH", "__GL_SHADER_DISK_CACHE_APP_NAME", "XDG_CACHE_HOME",
}

// getenv returns a variable as the children see it.
func (o *Options) getenv(name string) string {
	for _, setting := range slices.Backward(o.Env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// cacheFolders lists where the device's driver may keep its disk cache. Which of them it uses
// depends on its version. The list is empty for a driver whose habits we do not know.
func (p *Pool) cacheFolders() []string {
	const nvidia, amd = 0x10DE, 0x1002
	getenv := p.options.getenv
	home := getenv("HOME")
	userCache := cmp.Or(getenv("XDG_CACHE_HOME"), getenv("LOCALAPPDATA"), filepath.Join(home, ".cache"))
	under := func(root string, names ...string) (folders []string) {
		for _, name := range names {
			folder, _ := filepath.Abs(filepath.Join(root, name)) // empty, and so absent, if it fails
			folders = append(folders, folder)
		}
		return folders
	}
	switch nvidiaPath := getenv("__GL_SHADER_DISK_CACHE_PATH"); {
	case p.Device.IsMesa():
		root := cmp.Or(getenv("MESA_SHADER_CACHE_DIR"), getenv("MESA_GLSL_CACHE_DIR"), userCache)
		if single, _ := strconv.ParseBool(getenv(singleFileVariable)); single {
			return under(root, singleFileFolder)
		}
		return under(root, "mesa_shader_cache", "mesa_shader_cache_db")
	case p.Device.VendorID == nvidia && nvidiaPath != "":
		return under(nvidiaPath, ".", "GLCache", "nvidia/GLCache")
	case p.Device.VendorID == nvidia:
		return append(under(userCache, "nvidia/GLCache"), under(home, ".nv/GLCache")...)
	case p.Device.VendorID == amd:
		return under(userCache, "AMD/VkCache")
	}
	return nil
}
