package contract

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

func TestEveryFeatureKeepsItsPlaceAndName(t *testing.T) {
	for n := range maxFeatures {
		want := append(bytes.Repeat([]byte{0x80}, n/7), 1<<(n%7))
		got := featureAt(n).appendNumber(nil)
		if back, size := readFeatures(want); !bytes.Equal(got, want) || back != featureAt(n) || size != len(want) {
			t.Errorf("feature %d is written as %x, and %x is read as %v", n, got, want, back)
		}
	}
	if got, want := AllFeatures().Set().appendNumber(nil), binary.AppendUvarint(nil, uint64(AllFeatures())); !bytes.Equal(got, want) {
		t.Errorf("the first word is written as %x, not %x", got, want)
	}
	if _, size := readFeatures(append(bytes.Repeat([]byte{0x80}, 18), 4)); size != 0 {
		t.Error("bit 128 was read")
	}
	if back, err := ParseFeatures(EveryFeature().Names()); err != nil || back != EveryFeature() {
		t.Errorf("the names came back as %v, %v", back, err)
	}
}

func TestANewFeatureChangesNoBuiltinProfilesKey(t *testing.T) {
	options := func() (all []string) {
		for _, p := range BuiltinProfiles() {
			all = append(all, string(p.AppendOptions(nil)))
		}
		return all
	}
	before, names := options(), moreFeatureNames
	defer func() { moreFeatureNames = names }()
	moreFeatureNames = append(slices.Clone(names), "depthInTime")
	if after := options(); !slices.Equal(before, after) {
		t.Errorf("the options went from %x to %x", before, after)
	}
	for _, p := range BuiltinProfiles() {
		for _, feature := range EveryFeature().Each() {
			with, without := p, p
			with.Features, without.Features = p.Features.With(feature), p.Features.Without(feature)
			if bytes.Equal(with.AppendOptions(nil), without.AppendOptions(nil)) {
				t.Errorf("%s has one key with and without %v", p.Name, feature)
			}
		}
	}
}
