package config

import (
	"fmt"
	"strings"
)

// A DeviceSpec names a Vulkan device for this machine's worker to compile for.
type DeviceSpec struct {
	// Name is the device's number, or part of its name. Empty means the one that a game would pick.
	Name        string   `json:"name,omitempty"`
	Env         []string `json:"env,omitempty"`
	Shadercheck Path     `json:"shadercheck,omitempty"`
	Timeout     Duration `json:"timeout,omitempty"`
	Memory      Size     `json:"memory,omitempty"`
}

func (s *Settings) validateDevices() error {
	for i, device := range s.Devices {
		for _, setting := range device.Env {
			if strings.Index(setting, "=") < 1 {
				return fmt.Errorf("device %d: env is a list of NAME=VALUE, and %q is not one", i+1, setting)
			}
		}
	}
	return nil
}
