package capture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// MaxNames is the limit on a variant's extensions, and on its features.
const MaxNames = 2048

// A Variant is a program, and the device that it made.
type Variant struct {
	Application, Engine                           string
	ApplicationVersion, EngineVersion, APIVersion uint32

	Executable, BuildID string   // where our layer wrote them
	Extensions          []string // sorted; where our layer wrote them

	// Features are the enabled ones, sorted, as schema.FeatureSets names them.
	Features []string
	// Complete says that Extensions and Features are all that the program enabled. Otherwise
	// only a few features are known: those that Fossilize records.
	Complete bool
}

// Has reports whether a feature is known to be enabled.
func (v *Variant) Has(feature string) bool { return slices.Contains(v.Features, feature) }

// DiffersOnlyInExtensions reports whether two variants are one build of a program with the same
// features. A driver is then likely to compile a pipeline alike for both.
func (v *Variant) DiffersOnlyInExtensions(other *Variant) bool {
	alike := *other
	alike.Extensions = v.Extensions
	return v.Complete && bytes.Equal(v.Object(), alike.Object())
}

// Object returns a variant's canonical form. It sorts the lists, and replaces in each text what
// cannot be printed, so any Variant within the limits has one.
func (v *Variant) Object() Object {
	o := Object{formatVersion, byte(VariantKind), 0}
	if v.Complete {
		o[2] = 1
	}
	for _, n := range []uint32{v.ApplicationVersion, v.EngineVersion, v.APIVersion} {
		o = binary.AppendUvarint(o, uint64(n))
	}
	for _, text := range []string{v.Application, v.Engine, v.Executable, v.BuildID} {
		o = appendBytes(o, []byte(printable(text)))
	}
	for _, list := range [][]string{v.Extensions, v.Features} {
		names := make([]string, len(list))
		for n, name := range list {
			names[n] = printable(name)
		}
		slices.Sort(names)
		names = slices.Compact(names)
		o = binary.AppendUvarint(o, uint64(len(names)))
		for _, name := range names {
			o = appendBytes(o, []byte(name))
		}
	}
	return o
}

// printable keeps to the 255 bytes that Vulkan allows its own names.
func printable(text string) string {
	const maxSize = 255
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	return strings.ToValidUTF8(text[:min(len(text), maxSize)], "")
}

// Variant decodes and checks an object of VariantKind.
func (o Object) Variant() (*Variant, error) {
	if o.Kind() != VariantKind || len(o) > MaxObjectSize {
		return nil, errMalformed
	}
	d := decoder{rest: o[2:]}
	v := &Variant{Complete: d.number() != 0}
	for _, n := range []*uint32{&v.ApplicationVersion, &v.EngineVersion, &v.APIVersion} {
		*n = uint32(d.number())
	}
	for _, text := range []*string{&v.Application, &v.Engine, &v.Executable, &v.BuildID} {
		*text = string(d.bytes())
	}
	for _, list := range []*[]string{&v.Extensions, &v.Features} {
		n := d.count()
		if n > MaxNames {
			return nil, limitError("the number of extensions or features", uint64(n), MaxNames)
		}
		for range n {
			*list = append(*list, string(d.bytes()))
		}
	}
	if d.err != nil {
		return nil, d.err
	}
	if !bytes.Equal(v.Object(), o) {
		return nil, errNotCanonical
	}
	return v, nil
}

// String is a short name for reports, such as "game.exe on DXVK (1a2b3c4d)". The digits start its ID.
func (v *Variant) String() string {
	name := cmp.Or(v.Application, v.Executable, v.Engine, "unnamed program")
	if v.Engine != "" && v.Engine != name {
		name += " on " + v.Engine
	}
	return fmt.Sprintf("%s (%.8s)", printable(name), v.Object().ID())
}
