package compiledcache

import (
	"fmt"
	"strings"

	"shadercache/translator/contract"
)

// A Device identifies a physical device and the build of its driver. Compiled code is good for
// another machine only if all of it is equal.
type Device struct {
	Name          string `json:"name"`
	VendorID      uint32 `json:"vendor_id"`
	DeviceID      uint32 `json:"device_id"`
	DriverVersion uint32 `json:"driver_version"`
	Driver        string `json:"driver"`              // its name and build, as "radv Mesa 22.3.6"
	CacheUUID     string `json:"pipeline_cache_uuid"` // in hex
}

// ID is the hash of the whole identity.
func (d Device) ID() contract.ID {
	return contract.Sum(fmt.Appendf(nil, "%q %d %d %d %q %q", d.Name, d.VendorID, d.DeviceID, d.DriverVersion, d.Driver, d.CacheUUID))
}

// Profile names the device's compiled caches.
func (d Device) Profile() string { return fmt.Sprintf("%s%.16s", ProfilePrefix, d.ID()) }

// IsMesa reports whether the driver is one of Mesa's.
func (d Device) IsMesa() bool { return strings.Contains(d.Driver, "Mesa") }

// Description names the device and its driver for people.
func (d Device) Description() string { return d.Name + " with " + d.Driver }
