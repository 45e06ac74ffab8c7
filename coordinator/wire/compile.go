package wire

import (
	"slices"
	"strings"

	"shadercache/storage/compiledcache"
	"shadercache/translator/contract"
)

// compileVersion is part of each compiled result's key. Raising it has everything compiled again,
// as is needed when package builder comes to give drivers something else for the same pipeline.
const compileVersion = 1

// CompiledProfile is what a game's pipelines are compiled for. Its members are the ids of
// warm.Pipelines. It is never among a game's profiles, so nothing chooses it unasked.
func CompiledProfile(device compiledcache.Device) Profile {
	return Profile{Profile: contract.Profile{Name: device.Profile()}, Device: &device}
}

// A pipeline that a driver has not compiled has a refusal of one of these kinds for its result.
const (
	SkippedPipeline = contract.Unsupported // the device lacks something
	FailedPipeline  = contract.Blocked     // the driver refused it, crashed, hung or ran out of memory
)

// SkippedKind names a SkippedPipeline in a Cause.
const SkippedKind = "skipped"

// An Input, in JSON, is the detail of a row of results in an input pack. That row's key is the id of a
// warm.Pipeline, and its module is the pipeline's object.
type Input struct {
	Variant contract.ID     `json:"variant"`
	Needs   contract.Limits `json:"needs,omitzero"`
}

// A Device is an identity, and the name of its compiled caches.
type Device struct {
	Profile string `json:"profile"`
	compiledcache.Device
}

// NameDevice adds the name.
func NameDevice(d compiledcache.Device) Device { return Device{d.Profile(), d} }

// NameDevices is NameDevice for each.
func NameDevices(devices []compiledcache.Device) (named []Device) {
	for _, d := range devices {
		named = append(named, NameDevice(d))
	}
	return named
}

// Matches reports whether text is part of the device's description, or the start of its name with
// or without the prefix.
func (d Device) Matches(text string) bool {
	const leastDigits = 6 // fewer could be meant as part of a version
	text = strings.ToLower(text)
	digits := strings.TrimPrefix(text, compiledcache.ProfilePrefix)
	if len(digits) >= leastDigits && strings.HasPrefix(d.Profile, compiledcache.ProfilePrefix+digits) {
		return true
	}
	return strings.TrimSpace(text) != "" && strings.Contains(strings.ToLower(d.Description()), text)
}

func (d Device) String() string { return d.Profile + " (" + d.Description() + ")" }

// SortDevices orders devices by description, and drops repeats.
func SortDevices(devices []Device) []Device {
	slices.SortFunc(devices, func(a, b Device) int { return strings.Compare(a.Description()+a.Profile, b.Description()+b.Profile) })
	return slices.Compact(devices)
}

// A Compile asks for games' pipelines to be compiled. With no games it covers the library.
type Compile struct {
	Games []string `json:"games"`
	// Devices choose among those that workers offer, as Device.Matches does. None means all.
	Devices []string `json:"devices,omitempty"`
	Batch   string   `json:"batch,omitempty"` // as in a Rebuild
}

// Compiled divides the pipelines that a game had when it was last compiled for a device.
type Compiled struct {
	Device
	Job       string `json:"job"`
	Pipelines int    `json:"pipelines"` // the sum of the next four
	Compiled  int    `json:"compiled"`
	Skipped   int    `json:"skipped"`
	Failed    int    `json:"failed"`
	Pending   int    `json:"pending"`
	Entries   int    `json:"entries"` // distinct ones of the driver's cache
	Bytes     int64  `json:"bytes"`
	// Outdated says that captures or play logs have come since, whose pipelines are not counted.
	Outdated bool `json:"outdated,omitempty"`
}

// A Retire takes out what was compiled for the one device that each text matches.
type Retire struct {
	Devices []string `json:"devices"`
}

// Retired answers a Retire, for one device.
type Retired struct {
	Device
	Games []string `json:"games"`
}
