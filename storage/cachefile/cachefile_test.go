package cachefile

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

var testInfo = Info{Game: "Jeu \"1\"", Profile: "vulkan1.3", Contract: contract.Version}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func shaderID(n int) contract.ID { return contract.Sum(fmt.Append(nil, "shader ", n)) }
func module(n int) []byte        { return bytes.Repeat(fmt.Appendf(nil, "module %5d", n), 4) }

func reflection(guards int) []byte {
	r := contract.Reflection{Contract: contract.Version, Guards: make([]console.Guard, guards)}
	data, _ := r.MarshalBinary()
	return data
}

// build writes a cache in which shader n has module n/2, adding things in a seeded order.
func build(tb testing.TB, shaders int, seed uint64) []byte {
	w, err := NewWriter(tb.TempDir(), testInfo)
	must(tb, err)
	defer w.Close()
	for _, step := range rand.New(rand.NewPCG(seed, 0)).Perm(4 * shaders) {
		n := step / 4
		if id := contract.Sum(module(n / 2)); step%2 == 0 {
			must(tb, w.AddModule(id, module(n/2)))
		} else {
			must(tb, w.AddEntry(Entry{Shader: shaderID(n), Module: id, Reflection: reflection(0)}))
		}
	}
	must(tb, w.AddModule(contract.ID{1}, fmt.Append(nil, "unused", seed)))
	var out bytes.Buffer
	n, err := w.WriteTo(&out)
	if err != nil || n != int64(out.Len()) {
		tb.Fatalf("wrote %d of %d bytes: %v", n, out.Len(), err)
	}
	return out.Bytes()
}

// hits counts the shaders that are found, and fails on a wrong module.
func hits(t *testing.T, c *Cache, shaders int) (count int) {
	t.Helper()
	var d Decoder
	for n := range shaders {
		for record, err := range c.Find(shaderID(n)) {
			if err != nil {
				continue
			}
			spirv, err := d.AppendModule(nil, record.Parts[ModulePart])
			if err != nil || !bytes.Equal(spirv, module(n/2)) || !bytes.Equal(record.Parts[ReflectionPart], reflection(0)) {
				t.Fatalf("shader %d: got %q, %v", n, spirv, err)
			}
			count++
		}
	}
	return count
}

func TestRoundTripInAnyOrder(t *testing.T) {
	for _, shaders := range []int{0, 1, 2, 3 * pageBlobs} {
		data := build(t, shaders, 1)
		if !bytes.Equal(data, build(t, shaders, 2)) {
			t.Errorf("%d shaders: the order of adding changed the file", shaders)
		}
		c, err := Parse(data)
		must(t, err)
		if got := hits(t, c, shaders+50); got != shaders || c.Len() != shaders || c.Info != testInfo {
			t.Errorf("%d shaders: %d hits in %d entries, %+v", shaders, got, c.Len(), c.Info)
		}
	}
}

func TestSharedBlobsAreStoredOnce(t *testing.T) {
	if one, two := build(t, 1, 0), build(t, 2, 0); len(two)-len(one) != entrySize {
		t.Errorf("a shader that shares everything added %d bytes", len(two)-len(one))
	}
}

func TestMostGuardsFirstAndFiles(t *testing.T) {
	w, err := NewWriter("", testInfo)
	must(t, err)
	defer w.Close()
	files := []File{{"b.json", []byte("{}")}, {"a.txt", []byte{}}}
	for _, guards := range []int{1, 3, 0, 2} {
		must(t, w.AddEntry(Entry{shaderID(0), contract.ID{9}, reflection(guards), files}))
	}
	path := filepath.Join(t.TempDir(), "cache")
	if err := w.WriteFile(path); err == nil || !strings.Contains(err.Error(), "was not added") {
		t.Fatalf("with a module missing: %v", err)
	}
	must(t, w.AddModule(contract.ID{9}, module(0)))
	must(t, w.WriteFile(path))
	data, err := os.ReadFile(path)
	must(t, err)
	c, err := Parse(data)
	must(t, err)

	guards := 3
	for record, err := range c.Find(shaderID(0)) {
		must(t, err)
		got, err := AppendFiles(nil, record.Parts[FilesPart])
		if err != nil || fmt.Sprint(got) != fmt.Sprint([]File{files[1], files[0]}) || !bytes.Equal(record.Parts[ReflectionPart], reflection(guards)) {
			t.Errorf("the entry with %d guards: %v, %v, %v", guards, record, got, err)
		}
		guards--
	}
	if left, _ := filepath.Glob(path + "*"); guards != -1 || len(left) != 1 {
		t.Errorf("%d entries are missing, and the files are %q", guards+1, left)
	}
}

func TestDamageStaysLocal(t *testing.T) {
	const shaders = 20
	data := build(t, shaders, 0)
	whole, err := Parse(data)
	must(t, err)
	blobsAt := len(data) - len(whole.blobs)
	entriesAt := blobsAt - len(whole.entries)
	for at := range data {
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		c, err := Parse(flipped)
		if (err != nil) != (at < entriesAt-len(whole.buckets)) {
			t.Fatalf("byte %d: %v", at, err)
		}
		if err != nil {
			continue
		}
		got := hits(t, c, shaders)
		if at >= entriesAt && at < blobsAt && got != shaders-1 || at >= blobsAt && got == shaders {
			t.Errorf("byte %d: %d hits", at, got)
		}
	}
	for size := range len(data) {
		if _, err := Parse(data[:size]); !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotCache) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestNewerFormatNamesBothVersions(t *testing.T) {
	data := build(t, 1, 0)
	data[8] = 7
	if _, err := Parse(data); err == nil || err.Error() != "the cache has format version 7, and this reader knows version 1" {
		t.Errorf("got %v", err)
	}
}

func TestUnknownSectionIsIgnored(t *testing.T) {
	data := build(t, 4, 0)
	const infoAt = fixedHeaderSize + sectionCount*sectionSize
	end := infoAt + int(le.Uint32(data[20:]))
	header := slices.Concat(data[:infoAt], []byte{99}, make([]byte, sectionSize-1), data[infoAt:end])
	header[16]++
	for at := fixedHeaderSize + 8; at < infoAt; at += sectionSize {
		le.PutUint64(header[at:], le.Uint64(header[at:])+sectionSize)
	}
	c, err := Parse(append(le.AppendUint64(header, xxhash.Sum64(header)), data[end+checksumSize:]...))
	must(t, err)
	if got := hits(t, c, 4); got != 4 {
		t.Errorf("%d hits", got)
	}
}

func TestModulesKeepTheirPlacesAcrossBatches(t *testing.T) {
	const modules = 10
	large := func(n int) []byte { return bytes.Repeat(module(n), maxBatchSize/4/len(module(n))) }
	w, err := NewWriter(t.TempDir(), testInfo)
	must(t, err)
	defer w.Close()
	for n := range modules {
		id := contract.Sum(large(n))
		must(t, errors.Join(w.AddModule(id, large(n)), w.AddEntry(Entry{Shader: shaderID(n), Module: id})))
	}
	var out bytes.Buffer
	_, err = w.WriteTo(&out)
	must(t, err)
	c, err := Parse(out.Bytes())
	must(t, err)
	var d Decoder
	for n := range modules {
		var spirv []byte
		for record, err := range c.Find(shaderID(n)) {
			must(t, err)
			spirv, err = d.AppendModule(spirv, record.Parts[ModulePart])
			must(t, err)
		}
		if !bytes.Equal(spirv, large(n)) {
			t.Errorf("shader %d has another module", n)
		}
	}
}
