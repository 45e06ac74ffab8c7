// Package schema describes the Vulkan structures that a capture can hold: their layout in C on a
// 64-bit system, what they need of a device, and how Fossilize writes them as JSON.
//
// The tables are generated from Khronos's vk.xml. The layer, the archive reader and writer, and
// the replayer all walk them, so that none of those has code for each structure.
package schema

import "slices"

//go:generate go run ./generate

// The places of sType and pNext, and of what follows them, in a Chained structure.
const (
	STypeOffset = 0
	NextOffset  = 8
	HeaderSize  = 16
)

// A Struct is a C structure or union.
type Struct struct {
	Name    string
	Size    int
	Chained bool // it starts with sType and pNext, which are not among its Members
	SType   uint32
	Union   bool
	Extends []*Struct // those whose pNext chain may hold it
	Needs   Need
	Members []Member
}

// A Member is a field of a Struct.
type Member struct {
	Name   string
	Offset int
	Type   Type
	Shape  Shape

	Struct *Struct // for the type Structure
	Handle Handle  // for the type Reference
	Enum   *Enum   // for an enumeration or a mask of flags

	Len      int    // of an Array
	Count    string // the member that gives a List's length; see Length
	Per      uint64 // how many of Count's units one element holds, if not one
	Optional bool   // a Pointer or List that may be null whatever its count

	Selector  string // for a union, the member that says which of its members is in use
	Selection uint64 // in a union, the selector's value for this member

	Key  string // in Fossilize's JSON
	Form Form
}

// A Type is that of a member or, if the member has several elements, of each.
type Type uint8

// The types. VkBool32, enumerations and flags are unsigned integers, and size_t is Uint64.
const (
	Uint16 Type = iota + 1
	Uint32
	Int32
	Uint64
	Float32
	Byte      // a List of them is base64 in JSON
	Text      // a Pointer to characters that end with a zero
	Reference // a handle; in JSON, 16 hex digits that are all zero for none
	Structure
)

// A Shape says how a member holds its elements.
type Shape uint8

// The shapes.
const (
	Single  Shape = iota // one, in place
	Array                // Len of them, in place
	Pointer              // a pointer to one
	List                 // a pointer to as many as Count says
)

// A Form says how Fossilize's JSON holds a member. A null Pointer is left out, and so is a null
// List, except that one which is not Optional is written as [].
type Form uint8

// The forms.
const (
	Keyed     Form = iota // under its Key
	Implied               // nowhere: it is the length of the lists that it counts
	Flattened             // a structure whose members stand among its parent's
	Tuple                 // a structure written as an array of its members
	Bare                  // structures that are each written as their last member alone
	Typed                 // a structure that has its "sType", as those of a "pNext" array do
)

// A Handle is the kind of object that a member refers to.
type Handle uint8

// The handles. A capture leaves a ConversionHandle's create-info in its sampler's chain instead.
const (
	SamplerHandle Handle = iota + 1
	SetLayoutHandle
	PipelineLayoutHandle
	ModuleHandle
	RenderPassHandle
	PipelineHandle
	ConversionHandle
)

// A Need lists versions ("VK_VERSION_1_3") and extensions, any one of which is enough. It is empty
// for what Vulkan 1.0 has.
type Need []string

// An Enum is an enumeration or, if Mask is set, the bits of a mask by their positions.
type Enum struct {
	Name   string
	Mask   bool
	Ranges []Range
}

// A Range is a run of values with one Need.
type Range struct {
	First, Last uint32
	Needs       Need
}

// Needs reports what a value or a bit's position needs, and whether Vulkan has it at all.
func (e *Enum) Needs(value uint32) (Need, bool) {
	for _, r := range e.Ranges {
		if r.First <= value && value <= r.Last {
			return r.Needs, true
		}
	}
	return nil, false
}

// Index returns the position of a member. It panics if there is none, as names come from code.
func (s *Struct) Index(member string) int {
	for i := range s.Members {
		if s.Members[i].Name == member {
			return i
		}
	}
	panic(s.Name + " has no member " + member)
}

// Selected returns the position of the member of a union that a selector's value picks, or -1.
func (s *Struct) Selected(selector uint64) int {
	return slices.IndexFunc(s.Members, func(m Member) bool { return m.Selection == selector })
}

// Extension returns the structure with an sType that may be in the chain of s, or nil.
func (s *Struct) Extension(sType uint32) *Struct {
	for _, e := range Structs {
		if e.SType == sType && slices.Contains(e.Extends, s) {
			return e
		}
	}
	return nil
}

// ElementSize is the size in C of one element.
func (m *Member) ElementSize() int {
	switch m.Type {
	case Byte, Text:
		return 1
	case Uint16:
		return 2
	case Uint64, Reference:
		return 8
	case Structure:
		return m.Struct.Size
	}
	return 4
}

// Length is the number of elements in a List whose Count member has the given value.
func (m *Member) Length(count uint64) uint64 {
	if m.Per == 0 {
		return count
	}
	return count/m.Per + min(count%m.Per, 1)
}

// A FeatureSet is a structure of device features: a header, and then one VkBool32 for each.
type FeatureSet struct {
	Name  string
	SType uint32
	Needs Need

	// Features are named as their members are. Sets that have a name in common, such as
	// VkPhysicalDeviceVulkan12Features and those that it gathers, mean one feature by it. Where
	// they would not, the name starts with its set's and a dot.
	Features []string
}

// Offset is the place in C of the feature at a position.
func (f *FeatureSet) Offset(position int) int { return HeaderSize + 4*position }

// Size is the structure's size in C.
func (f *FeatureSet) Size() int { return (f.Offset(len(f.Features)) + 7) &^ 7 }

// FeatureSetOf returns the set with an sType, or nil.
func FeatureSetOf(sType uint32) *FeatureSet {
	for i := range FeatureSets {
		if FeatureSets[i].SType == sType {
			return &FeatureSets[i]
		}
	}
	return nil
}
