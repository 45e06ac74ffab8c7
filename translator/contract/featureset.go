package contract

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A FeatureSet holds any features. Feature n of the stored form is bit n of First, or bit n-64 of More.
type FeatureSet struct {
	First Features
	More  MoreFeatures
}

// A FeatureMask is a Features, a MoreFeatures or a FeatureSet.
type FeatureMask interface{ Set() FeatureSet }

// Set returns the members of f.
func (f Features) Set() FeatureSet { return FeatureSet{First: f} }

// Set returns the members of f.
func (f MoreFeatures) Set() FeatureSet { return FeatureSet{More: f} }

// Set returns s.
func (s FeatureSet) Set() FeatureSet { return s }

// setOf is mask.Set(). A call through the interface would move the mask to the heap.
func setOf(mask FeatureMask) FeatureSet {
	switch m := mask.(type) {
	case Features:
		return m.Set()
	case MoreFeatures:
		return m.Set()
	}
	return mask.(FeatureSet)
}

// AllFeatures returns every member of Features.
func AllFeatures() Features { return ^Features(0) >> (wordFeatures - len(featureNames)) }

// EveryFeature returns every feature that a module can need.
func EveryFeature() FeatureSet {
	return FeatureSet{AllFeatures(), ^MoreFeatures(0) >> (wordFeatures - len(moreFeatureNames))}
}

// Has reports whether f holds all of want.
func (f Features) Has(want Features) bool { return f&want == want }

// With returns s and the members of mask.
func (s FeatureSet) With(mask FeatureMask) FeatureSet {
	other := setOf(mask)
	return FeatureSet{s.First | other.First, s.More | other.More}
}

// Without returns s less the members of mask.
func (s FeatureSet) Without(mask FeatureMask) FeatureSet {
	other := setOf(mask)
	return FeatureSet{s.First &^ other.First, s.More &^ other.More}
}

// Common returns the members that s shares with mask.
func (s FeatureSet) Common(mask FeatureMask) FeatureSet { return s.Without(s.Without(mask)) }

// Has reports whether s holds all of want.
func (s FeatureSet) Has(want FeatureMask) bool { return s.With(want) == s }

// IsEmpty reports whether s has no members.
func (s FeatureSet) IsEmpty() bool { return s == FeatureSet{} }

const (
	wordFeatures = 64
	maxFeatures  = 2 * wordFeatures
)

// featureAt returns the set of feature n alone.
func featureAt(n int) FeatureSet {
	if n < wordFeatures {
		return FeatureSet{First: 1 << n}
	}
	return FeatureSet{More: 1 << (n - wordFeatures)}
}

func featureName(n int) string {
	names := featureNames
	if n >= wordFeatures {
		names = moreFeatureNames
	}
	if i := n % wordFeatures; i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("unknown(%d)", n)
}

// Each yields the members of s one by one, with their numbers.
func (s FeatureSet) Each() iter.Seq2[int, FeatureSet] {
	return func(yield func(int, FeatureSet) bool) {
		for n := range maxFeatures {
			if one := featureAt(n); s.Has(one) && !yield(n, one) {
				return
			}
		}
	}
}

// Names lists the members of s by their Vulkan names.
func (s FeatureSet) Names() []string {
	names := []string{}
	for n := range s.Each() {
		names = append(names, featureName(n))
	}
	return names
}

func (s FeatureSet) String() string   { return strings.Join(s.Names(), ", ") }
func (f Features) String() string     { return f.Set().String() }
func (f MoreFeatures) String() string { return f.Set().String() }

// ParseFeatures reads Vulkan's names, in any letter case.
func ParseFeatures(names []string) (FeatureSet, error) {
	var set FeatureSet
	for _, name := range names {
		matches := func(known string) bool { return strings.EqualFold(known, name) }
		if i := slices.IndexFunc(featureNames, matches); i >= 0 {
			set.First |= 1 << i
		} else if i := slices.IndexFunc(moreFeatureNames, matches); i >= 0 {
			set.More |= 1 << i
		} else {
			return FeatureSet{}, fmt.Errorf("%q is not a Vulkan feature that modules use", name)
		}
	}
	return set, nil
}

// MarshalJSON writes the set as a list of names.
func (s FeatureSet) MarshalJSON() ([]byte, error) { return json.Marshal(s.Names()) }

// UnmarshalJSON reads a list of names.
func (s *FeatureSet) UnmarshalJSON(data []byte) (err error) {
	var names []string
	if err = json.Unmarshal(data, &names); err == nil {
		*s, err = ParseFeatures(names)
	}
	return err
}

// appendNumber appends the set as one unsigned LEB128 number of up to 128 bits.
func (s FeatureSet) appendNumber(dst []byte) []byte {
	low, high := uint64(s.First), uint64(s.More)
	for high != 0 || low >= 0x80 {
		dst = append(dst, byte(low)|0x80)
		low, high = low>>7|high<<57, high>>7
	}
	return append(dst, byte(low))
}

// readFeatures undoes appendNumber. It returns the bytes read, or 0 if they hold no such number.
func readFeatures(data []byte) (s FeatureSet, size int) {
	for i, b := range data {
		shift, group := uint(7*i), uint64(b&0x7f)
		if shift >= maxFeatures || group>>(maxFeatures-shift) != 0 {
			break
		}
		s.First |= Features(group << shift)
		if shift < wordFeatures {
			s.More |= MoreFeatures(group >> (wordFeatures - shift))
		} else {
			s.More |= MoreFeatures(group << (shift - wordFeatures))
		}
		if b < 0x80 {
			return s, i + 1
		}
	}
	return FeatureSet{}, 0
}
