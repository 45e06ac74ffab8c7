package contract

import (
	"fmt"
	"reflect"
	"strings"
)

// VulkanLimits reads a device's limits from a VkPhysicalDeviceLimits and, if the emulator uses that
// extension, a VkPhysicalDeviceTransformFeedbackPropertiesEXT. Go has no one binding of Vulkan, so
// it takes any binding's structures, or pointers to them, and finds their members by name in any
// letter case. A limit that none of them has keeps its default.
func VulkanLimits(structures ...any) (Limits, error) {
	var limits Limits
	for _, structure := range structures {
		value, found := reflect.Indirect(reflect.ValueOf(structure)), false
		for limit := range limitCount {
			member := memberOf(value, limit)
			switch {
			case member.CanUint():
				limits[limit], found = uint32(min(member.Uint(), Unlimited)), true
			case member.CanInt():
				limits[limit], found = uint32(min(max(member.Int(), -member.Int()), Unlimited)), true
			}
		}
		if !found {
			return Limits{}, fmt.Errorf("a %T has none of Vulkan's limits", structure)
		}
	}
	return limits, nil
}

// memberOf returns the zero Value if the structure lacks the limit.
func memberOf(structure reflect.Value, limit Limit) reflect.Value {
	if structure.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	name, _, isAxis := strings.Cut(limit.String(), "[")
	member := structure.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
	if isAxis && member.Kind() == reflect.Array && member.Len() == 3 {
		return member.Index(int(limit - MaxWorkgroupX))
	}
	return member
}
