package capture

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"shadercache/capture/schema"
)

// The limits on an object.
const (
	MaxModuleSize   = 16 << 20
	MaxObjectSize   = 1 << 20 // of any other kind
	MaxStructures   = 1 << 14
	MaxTextSize     = 1024
	MaxLibraryDepth = 4 // each level adds one of the four Parts, or nothing of use
)

// ErrLimit is in the error for an object that is past a limit.
var ErrLimit = errors.New("past a limit")

var errTooManyStructures = fmt.Errorf("%w: the object has more than %d structures", ErrLimit, MaxStructures)

func limitError(what string, n, limit uint64) error {
	return fmt.Errorf("%w: %s is %d, and may be at most %d", ErrLimit, what, n, limit)
}

// An UnknownError is for a chain that holds a structure which captures have no place for.
type UnknownError struct {
	Base  *schema.Struct
	SType uint32
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("the chain of %s has an unknown structure, of type %d", e.Base.Name, e.SType)
}

// maxima bound the numbers that drivers use as sizes or indices of their own arrays, wherever a
// member has that name. No device allows more.
var maxima = map[string]uint64{
	"setLayoutCount": 32, "pushConstantRangeCount": 32, "binding": 1 << 20, "location": 63, "subpassCount": 1024,
	"colorAttachmentCount": maxColors, "viewportCount": 16, "scissorCount": 16, "discardRectangleCount": 8,
	"vertexBindingDescriptionCount": 64, "vertexAttributeDescriptionCount": 64, "vertexBindingDivisorCount": 64,
	"rasterizationSamples": 64, "samples": 64, "sampleLocationsCount": 256, "patchControlPoints": 64, "libraryCount": 16,
	"dynamicStateCount": 256,
}

const maxColors = 8

// memberLimits has the largest value of each Single number.
var memberLimits = func() map[*schema.Struct][]uint64 {
	limits := map[*schema.Struct][]uint64{}
	for _, t := range schema.Structs {
		for _, m := range t.Members {
			limit, ok := maxima[m.Name]
			if !ok {
				limit = math.MaxUint64 >> (64 - 8*min(m.ElementSize(), 8))
			}
			limits[t] = append(limits[t], limit)
		}
	}
	return limits
}()

func checkModule(spirv []byte) error {
	const headerSize = 20
	if len(spirv) > MaxModuleSize {
		return limitError("a module's size", uint64(len(spirv)), MaxModuleSize)
	}
	if len(spirv) < headerSize || len(spirv)%4 != 0 {
		return errors.New("the module is cut short")
	}
	return nil
}

// check makes sure that C code can walk a create-info, and then that its parts agree.
func check(root *Info) (err error) {
	structures := 0
	root.Walk(func(i *Info) {
		structures++
		if err == nil {
			err = checkStructure(i)
		}
	})
	if structures > MaxStructures {
		return errTooManyStructures
	}
	root.Walk(func(i *Info) {
		if rule := rules[i.Type]; rule != nil && err == nil {
			err = rule(i)
		}
	})
	return err
}

func checkStructure(i *Info) error {
	for n, next := range i.Chain {
		if !slices.Contains(next.Type.Extends, i.Type) {
			return &UnknownError{i.Type, next.Type.SType}
		}
		if n > 0 && i.Chain[n-1].Type == next.Type {
			return fmt.Errorf("a chain has %s twice", next.Type.Name)
		}
	}
	limits := memberLimits[i.Type]
	for n := range i.Values {
		m, v := &i.Type.Members[n], &i.Values[n]
		if v.Number > limits[n] {
			return limitError(i.Type.Name+"."+m.Name, v.Number, limits[n])
		}
		if problem := memberProblem(i, m, v); problem != "" {
			return fmt.Errorf("%s.%s %s", i.Type.Name, m.Name, problem)
		}
	}
	return nil
}

func memberProblem(i *Info, m *schema.Member, v *Value) string {
	switch {
	case m.Type == schema.Text && !isText(v.Data):
		return fmt.Sprintf("is not UTF-8 text of at most %d bytes", MaxTextSize)
	case m.Type == schema.Float32 && !isFinite(v):
		return "is not a finite number"
	case len(v.Data) > 0 && len(v.Data)%storedSize(m) != 0 || !hasLength(i, m, v):
		return "has the wrong number of elements"
	case m.Selector != "" && !isSelected(v.Structs[0], i.Uint(m.Selector)):
		return "does not match " + m.Selector
	}
	return ""
}

func isText(data []byte) bool {
	return len(data) <= MaxTextSize && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

// JSON has no way to write the other floats.
func isFinite(v *Value) bool {
	const exponent = 0x7f800000
	for at := 0; at+4 <= len(v.Data); at += 4 {
		if le.Uint32(v.Data[at:])&exponent == exponent {
			return false
		}
	}
	return v.Number&exponent != exponent
}

func hasLength(i *Info, m *schema.Member, v *Value) bool {
	n := v.Len(m)
	switch {
	case n == 0 && (m.Optional || i.Type.Union):
		return true
	case m.Shape == schema.List:
		return uint64(n) == m.Length(i.Uint(m.Count))
	case m.Shape == schema.Array:
		return n == m.Len
	case m.Type == schema.Text:
		return n > 0
	case m.Shape == schema.Pointer || m.Type == schema.Structure:
		return n == 1
	}
	return n <= 1
}

func isSelected(union *Info, selector uint64) (found bool) {
	for n := range union.Values {
		m, v := &union.Type.Members[n], &union.Values[n]
		if m.Selection == selector {
			found = m.Type != schema.Structure || !v.isZero()
		} else if !v.isZero() {
			return false
		}
	}
	return found
}
