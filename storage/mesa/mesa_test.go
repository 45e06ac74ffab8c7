package mesa

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

// The files of one entry, laid out by hand. Tests in package e2e have real drivers write and read others.
const (
	start  = "\x81FOSSILIZEDB\x00\x00\x00\x06"
	name   = "6162636465666768696a6b6c6d6e6f7071727374"
	data   = start + name + "\x04\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x04\x00\x00\x00" + "item"
	index  = start + name + "\x08\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x08\x00\x00\x00" + "\x38\x00\x00\x00\x00\x00\x00\x00"
	sample = "abcdefghijklmnopqrst" + "item"
)

func write(t *testing.T, entries []Entry) (data, index []byte) {
	var out bytes.Buffer
	w, err := NewWriter(&out)
	for _, e := range entries {
		err = errors.Join(err, w.Add(e))
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), w.Index()
}

func TestLayout(t *testing.T) {
	if gotData, gotIndex := write(t, []Entry{Entry(sample)}); string(gotData) != data || string(gotIndex) != index {
		t.Errorf("the files are %q and %q", gotData, gotIndex)
	}
	if entries, err := Parse([]byte(data)); err != nil || len(entries) != 1 || string(entries[0]) != sample {
		t.Errorf("%q, %v", entries, err)
	}
}

func TestACutOrForeignFileIsAnError(t *testing.T) {
	for size := range len(data) {
		if _, err := Parse([]byte(data[:size])); (err == nil) != (size == len(start)) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
	for _, change := range [][2]string{{"\x06", "\x07"}, {"6162", "61zz"}, {"\x01", "\x02"}} {
		if _, err := Parse([]byte(strings.Replace(data, change[0], change[1], 1))); err == nil {
			t.Errorf("%q in place of %q passes", change[1], change[0])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(data + data[len(start):]))
	f.Fuzz(func(t *testing.T, file []byte) {
		entries, err := Parse(file)
		if err != nil {
			return
		}
		written, index := write(t, entries)
		for i, e := range entries {
			const indexRecord = nameSize + headerSize + 8
			at := le.Uint64(index[len(magic)+(i+1)*indexRecord-8:])
			if item := written[at+headerSize:][:le.Uint32(written[at:])]; !bytes.Equal(item, e[KeySize:]) {
				t.Errorf("the index leads to %q, not to %q", item, e[KeySize:])
			}
		}
	})
}
