package schema

// An Extension is of an instance or of a device.
type Extension struct {
	Instance bool
	// Depends lists the ways to meet its dependencies: all the versions and extensions of any one.
	Depends [][]string
}

// A Capability of SPIR-V may be declared if a device has any one of its Enablers.
type Capability struct {
	Name     string
	Enablers []Enabler
}

// An Enabler is a feature, or else a Need together with some bits of a property, if it names one.
type Enabler struct {
	Feature  string // as a FeatureSet names it
	Needs    Need
	Property string
	Bits     uint32
}

// A PropertySet is a structure of a device's limits.
type PropertySet struct {
	Name       string
	SType      uint32
	Size       int
	Needs      Need
	Properties []Property
}

// A Property is a member of 32 bits, or an element of one such as "maxComputeWorkGroupSize[0]".
type Property struct {
	Name   string
	Offset int
}
