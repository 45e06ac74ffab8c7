package pack

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"shadercache/storage/blob"
	"shadercache/translator/contract"
)

const testJob = "0123456789abcdef"

var testRefusal = contract.Refusal{Kind: contract.Unsupported, Offset: 0x40, Inst: "dadd", Reason: "needs shaderFloat64"}

func randomBlobs(count, maxSize int) [][]byte {
	source := rand.NewChaCha8([32]byte{1})
	blobs := make([][]byte, count)
	for i := range blobs {
		blobs[i] = make([]byte, rand.New(source).IntN(maxSize))
		_, _ = source.Read(blobs[i])
	}
	return blobs
}

// samplePack has a result for each blob, with the blob's start as its detail, and then a refusal.
func samplePack(blobs [][]byte) (object, listing []byte) {
	var b Builder
	for i, data := range blobs {
		b.AddBlob(contract.Sum(data), data, len(data))
		b.AddResult(contract.ID{byte(i)}, contract.Sum(data), data[:len(data)/4])
	}
	b.AddRefusal(contract.ID{0xff}, &testRefusal)
	return b.Finish(testJob)
}

func TestPackRoundTrip(t *testing.T) {
	blobs := append(randomBlobs(40, 100_000), nil, bytes.Repeat([]byte("larger than a block"), blockSize/10))
	object, _ := samplePack(blobs)
	r, err := NewReader(object)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Check(Sources); err != nil || r.Job() != testJob || r.Blobs() != len(blobs) || r.Blocks() < 4 {
		t.Fatalf("job %q, %d blobs, %d blocks: %v", r.Job(), r.Blobs(), r.Blocks(), err)
	}
	for row, want := range blobs {
		data, _ := r.Blob(row)
		detail, _ := r.Detail(row)
		module, translated := r.ResultModule(row)
		if !bytes.Equal(data, want) || !bytes.Equal(detail, want[:len(want)/4]) || !translated ||
			module != contract.Sum(want) || r.ResultKey(row) != (contract.ID{byte(row)}) {
			t.Errorf("row %d came back changed", row)
		}
	}
	if _, translated := r.ResultModule(len(blobs)); translated || r.Refusal(len(blobs)) != testRefusal {
		t.Errorf("the refusal came back as %v", r.Refusal(len(blobs)))
	}
}

func check(object []byte) error {
	r, err := NewReader(object)
	if err != nil {
		return err
	}
	defer r.Close()
	return r.Check(Sources)
}

func TestEveryFlippedByteAndCutIsDamage(t *testing.T) {
	object, _ := samplePack(randomBlobs(3, 60))
	for i := range object {
		flipped := bytes.Clone(object)
		flipped[i] ^= 0x10
		for what, bad := range map[string][]byte{"flipped": flipped, "end cut": object[:i], "start cut": object[i+1:]} {
			if err := check(bad); !errors.Is(err, ErrDamaged) {
				t.Errorf("%s at %d: %v", what, i, err)
			}
		}
	}
}

func TestAForgedIDIsFound(t *testing.T) {
	var b Builder
	b.AddBlob(contract.Sum([]byte("honest")), []byte("forged"), 6)
	object, _ := b.Finish(testJob)
	if err := check(object); !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
}

func TestANewerFormatIsNotDamage(t *testing.T) {
	object := Seal(nil, []byte("{}"))
	le.PutUint32(object[len(object)-12:], uint32(latestFormat)+1)
	le.PutUint32(object[len(object)-8:], checksum(object[:len(object)-8]))
	if _, err := Unseal(object); !errors.Is(err, ErrNewerFormat) || IsLost(err) {
		t.Fatal(err)
	}
}

// The checksum was worked out with a bitwise CRC-32C in Python.
func TestTrailerLayout(t *testing.T) {
	if got, want := string(Seal(nil, []byte("{}"))), "{}\x02\x00\x00\x00\x01\x00\x00\x00\xca\x63\x4d\xc0SCOB"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestSalvageKeepsTheSoundBlocks(t *testing.T) {
	blobs := randomBlobs(60, 100_000)
	object, listing := samplePack(blobs)
	object[100] ^= 1
	var b Builder
	all := func(int) bool { return true }
	if err := Salvage(object[:len(object)-len(listing)], ViewListing(listing)).CopyTo(&b, Sources, all, all); !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
	saved, _ := b.Finish(testJob)
	r, err := NewReader(saved)
	if err != nil || r.Check(Sources) != nil {
		t.Fatal(err)
	}
	if r.Blobs() < len(blobs)/2 || r.BlobID(0) == contract.Sum(blobs[0]) || r.Results() != len(blobs)+1 {
		t.Errorf("saved %d blobs and %d results", r.Blobs(), r.Results())
	}
}

func TestFetchListingOfAnySize(t *testing.T) {
	store, err := blob.OpenFolder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{0, usualListing - TrailerSize, usualListing - TrailerSize + 1, 3 * usualListing} {
		want := bytes.Repeat([]byte{7}, size)
		if err := store.Put(t.Context(), "k", Seal([]byte("blocks"), want)); err != nil {
			t.Fatal(err)
		}
		if got, err := FetchListing(t.Context(), store, "k"); err != nil || !bytes.Equal(got, want) {
			t.Errorf("size %d: got %d bytes, %v", size, len(got), err)
		}
	}
}

func TestMergeIsTheSortedUnionWithTheLeastNames(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for range 100 {
		want := map[string]string{}
		lists := make([]List, random.IntN(5))
		for i := range lists {
			for n := range 20 {
				if random.IntN(3) > 0 {
					continue
				}
				m := Member{ID: contract.ID{byte(n / 2)}, State: []byte("s")[:n%2], Name: []byte{byte('a' + random.IntN(26))}}
				lists[i] = lists[i].Append(&m)
				if key := fmt.Sprint(m.ID, string(m.State)); want[key] == "" || string(m.Name) < want[key] {
					want[key] = string(m.Name)
				}
			}
		}
		var merged List
		got := map[string]string{}
		for m := range Merge(lists) {
			merged, got[fmt.Sprint(m.ID, string(m.State))] = merged.Append(m), string(m.Name)
		}
		if err := merged.Check(); err != nil || !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v: %v", got, want, err)
		}
	}
}

func TestListCheck(t *testing.T) {
	a, b := List(nil).Append(&Member{ID: contract.ID{1}, Name: []byte("a")}), List(nil).Append(&Member{ID: contract.ID{2}})
	for what, bad := range map[string]List{
		"out of order": slices.Concat(b, a), "repeated": slices.Concat(a, a), "cut": a[:len(a)-1],
		"long name": List(nil).Append(&Member{Name: make([]byte, MaxNameSize+1)}),
	} {
		if bad.Check() == nil {
			t.Errorf("a list that is %s passes", what)
		}
	}
}

// The listing is sealed after it is mutated, so that the checksum does not shield the parser.
func FuzzPack(f *testing.F) {
	object, listing := samplePack(randomBlobs(3, 60))
	f.Add(object[:len(object)-len(listing)-TrailerSize], listing)
	f.Fuzz(func(t *testing.T, blocks, listing []byte) {
		r, err := NewReader(Seal(bytes.Clone(blocks), listing))
		if err != nil {
			return
		}
		defer r.Close()
		var b Builder
		all := func(int) bool { return true }
		_ = r.CopyTo(&b, Sources, all, all)
		if copied, _ := b.Finish(testJob); check(copied) != nil {
			t.Fatal("a copy of what was readable is damaged")
		}
	})
}

func FuzzList(f *testing.F) {
	f.Add([]byte(List(nil).Append(&Member{State: []byte("s"), Name: []byte("n")})))
	f.Fuzz(func(t *testing.T, data []byte) {
		if List(data).Check() != nil {
			return
		}
		var again List
		for m := range Merge([]List{data, data}) {
			again = again.Append(m)
		}
		if again.Check() != nil || len(again) > len(data) {
			t.Fatal("merging a list with itself changed it")
		}
	})
}
