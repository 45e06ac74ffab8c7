package client

import (
	"fmt"

	"shadercache/translator/contract"
)

// A Reason says why a lookup missed.
type Reason uint8

// The values of Reason, which are those of shc_status in the C header.
const (
	NotFound        Reason = iota + 1 // the cache has no entry for the shader
	Damaged                           // an entry fails its checksum
	OldVulkan                         // the module needs Miss.Vulkan
	MissingFeatures                   // the device lacks Miss.Features and Miss.MoreFeatures
	GuardFailed                       // Miss.Err is a *console.Mismatch
	Unreadable                        // Miss.Err is a *console.ReadError

	OverLimit Reason = 14 // the module passes the device's limit in Miss.Excess
)

// A Miss says why a shader has no module to use.
type Miss struct {
	Reason       Reason
	Vulkan       contract.VulkanVersion
	Features     contract.Features
	MoreFeatures contract.MoreFeatures
	Excess       contract.Excess
	Err          error
}

func (m *Miss) Unwrap() error { return m.Err }

func (m *Miss) Error() string {
	switch m.Reason {
	case NotFound:
		return "the shader is not in the cache"
	case OldVulkan:
		return fmt.Sprintf("the module needs Vulkan %v", m.Vulkan)
	case MissingFeatures:
		return fmt.Sprintf("the module needs %v", m.Features.Set().With(m.MoreFeatures))
	case OverLimit:
		return fmt.Sprintf("the module needs %v, which is past the device's limit", m.Excess)
	}
	return m.Err.Error()
}
