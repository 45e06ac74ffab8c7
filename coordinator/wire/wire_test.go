package wire

import (
	"bytes"
	"encoding/gob"
	"maps"
	"reflect"
	"testing"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// The hashes are Python's, and those of an FNV-1 written there from its definition.
func TestAliases(t *testing.T) {
	want := map[string]string{
		"md5":           "0789fa9caf1a6746a5125c0df009cba8",
		"sha1":          "2d3d3b665afeca163b6836072674198d7e9ae2d5",
		"fnv1":          "e01192c1dadbf676",
		"fnv1-zero":     "dac1ed23c7e0101d",
		"dxbc-checksum": "30313233343536373839616263646566",
	}
	if got := Aliases([]byte("DXBC0123456789abcdef rest")); !maps.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}

func TestFileName(t *testing.T) {
	for _, c := range []struct{ template, place, want string }{
		{"{name}.spv", "shader/dumps/vs_0x1234_0.bin", "vs_0x1234_0.spv"},
		{"{name}.spv", "fx/all.fxo@0x1c0", "all@0x1c0.spv"},
		{"{name}.spv", `..\..\con:fig.dxbc`, "_._.._con_fig.spv"},
		{"{name}.spv", "{md5}.bin", "{md5}.spv"},
		{"{name}", "a/..", "_"},
		{"vs.{md5}.spv", "a", "vs.abc.spv"},
		{"{title}.spv", "a", ""},
		{"../{name}.spv", "a", ""},
		{"fixed.spv", "a", ""},
	} {
		got, err := FileName(c.template, contract.ID{}, c.place, map[string]string{"md5": "abc"})
		if (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%s for %s: got %q, %v; want %q", c.template, c.place, got, err, c.want)
		}
	}
}

func TestBuildKeysAndLanesFollowTheTranslator(t *testing.T) {
	m := &pack.Member{ISA: contract.DXBC}
	ours, first, second := Profile{}, Profile{External: &External{}}, Profile{External: &External{Identity: contract.ID{1}}}
	keys, lanes := map[contract.ID]bool{}, map[Lane]bool{}
	for _, p := range []Profile{ours, first, second} {
		keys[p.BuildKey(m)], lanes[p.Lane()] = true, true
	}
	renamed := Profile{Profile: contract.Profile{Name: "other"}, External: &External{Naming: "{md5}.spv"}}
	if len(keys) != 3 || len(lanes) != 3 || renamed.BuildKey(m) != first.BuildKey(m) {
		t.Errorf("%d keys and %d lanes for 3 translators, or a name changed a key", len(keys), len(lanes))
	}
}

func FuzzExportFrames(f *testing.F) {
	var stream bytes.Buffer
	if err := WriteFrame(&stream, EntryFrame, (&Entry{Rank: 2, Name: []byte("n"), Detail: []byte("d")}).AppendTo(nil)); err != nil {
		f.Fatal(err)
	}
	f.Add(stream.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		_, payload, err := ReadFrame(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		if entry, err := ParseEntry(payload); err == nil && !bytes.Equal(entry.AppendTo(nil), payload) {
			t.Fatal("an entry changed on its way")
		}
	})
}

// A decoder that has been used before must give what a new one gives.
func FuzzDecode(f *testing.F) {
	f.Add(Encode(&Report{Shard: "a", Listing: make([]byte, 70_000), Failures: []Failure{{Reason: "b"}}}))
	f.Add(Encode(&Report{Token: "c"}))
	f.Add(Encode(&Claim{Shard: "d"}))
	whole := Encode(&Report{Shard: "e", Size: 300})
	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 0x81
		f.Add(flipped)
		f.Add(whole[:at])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want Report
		wantErr := gob.NewDecoder(bytes.NewReader(data)).Decode(&want)
		for range 3 {
			got, err := Decode[Report](data)
			if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(*got, want) {
				t.Fatalf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
			}
		}
	})
}
