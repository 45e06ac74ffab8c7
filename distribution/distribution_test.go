package distribution

import (
	"bytes"
	"crypto/ed25519"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

var (
	testKey    = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	testPublic = testKey.Public().(ed25519.PublicKey)
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func signed(tb testing.TB) []byte {
	file, err := (&Manifest{Game: "a\nb", Revision: 3, Caches: []Cache{{Entries: 7}}}).Sign(testKey)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func TestEveryByteOfAManifestCounts(t *testing.T) {
	file := signed(t)
	if m, err := Verify(file, testPublic, "a\nb"); err != nil || m.Revision != 3 || m.Caches[0].Entries != 7 {
		t.Fatalf("got %+v, %v", m, err)
	}
	for at := range file {
		flipped := slices.Clone(file)
		flipped[at] ^= 0x20 // also a change of letter case
		for _, bad := range [][]byte{flipped, file[:at]} {
			if _, err := Verify(bad, testPublic, "a\nb"); err == nil {
				t.Fatalf("accepted %q", bad)
			}
		}
	}
	_, err := Verify(file, testPublic, "other")
	wantError(t, err, "another game")
	_, err = Verify(bytes.Replace(file, []byte(" 1 "), []byte(" 2 "), 1), testPublic, "a\nb")
	wantError(t, err, "format version 2, and this program knows version 1")
}

func TestKeys(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	public, err := GenerateKey(path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = GenerateKey(path)
	wantError(t, err, "never replaced")
	if private, err := ReadPrivateKey(path); err != nil || !public.Equal(private.Public()) {
		t.Errorf("the halves differ: %v", err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the private key has mode %v", info.Mode())
	}
	_, err = ReadPublicKey(path)
	wantError(t, err, "holds a PRIVATE KEY")
	_, err = ReadPrivateKey(path + PublicSuffix)
	wantError(t, err, "holds a PUBLIC KEY")

	text := string(EncodePublicKey(public))
	for _, pasted := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "Our key: " + strings.ReplaceAll(text, "\n", " \n    ")} {
		if err := os.WriteFile(path, []byte(pasted), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadPublicKey(path); err != nil || !got.Equal(public) {
			t.Errorf("%q: %v", pasted, err)
		}
	}
}

func TestListingRoundTrip(t *testing.T) {
	link := func(n byte) cachefile.Link {
		return cachefile.Link{Shader: contract.ID{n}, Parts: [cachefile.PartCount]contract.ID{{1}, {n, n}}}
	}
	want := &Listing{
		Removed: []cachefile.Link{link(1)}, Added: []cachefile.Link{link(2), link(3), link(4)},
		Packs:     map[contract.ID]*Object{{2, 2}: {contract.ID{8}, 80}, {4, 4}: {contract.ID{9}, 90}},
		Reranking: Reranking{7, []Step{{From: 300, Count: 2}, {New: cachefile.Pipeline{Description: []byte("new"), Added: 4}}, {From: 1, Count: 200}}},
	}
	object, err := want.Encode()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := DecodeListing(object); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestACompressedPackHoldsTheSameBlobs(t *testing.T) {
	for _, want := range [][]string{{"a"}, {"one", strings.Repeat("two", 100_000)}} {
		var plain []byte
		for _, blob := range want {
			plain = AppendBlob(plain, []byte(blob))
		}
		compressed, err := CompressPack(plain)
		if err != nil {
			t.Fatal(err)
		}
		for _, pack := range [][]byte{plain, compressed} {
			var got []string
			err := EachBlob(pack, func(blob []byte) error {
				got = append(got, string(blob))
				return nil
			})
			if err != nil || !slices.Equal(got, want) || PlainSize(pack) != int64(len(plain)) {
				t.Errorf("got %d blobs in %d plain bytes, want %d in %d: %v", len(got), PlainSize(pack), len(want), len(plain), err)
			}
			wantError(t, EachBlob(pack[:len(pack)-1], func([]byte) error { return nil }), "malformed")
		}
	}
}

func FuzzObjects(f *testing.F) {
	file := signed(f)
	f.Add(file)
	pack := AppendBlob(AppendBlob(nil, []byte("one")), []byte("two"))
	compressed, err := CompressPack(pack)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(pack)
	f.Add(compressed)
	f.Add(append([]byte{1, 0, 0, 0, 1, 0, 0, 0}, make([]byte, packRefSize+8+2*linkSize)...))
	f.Add((&Reranking{7, []Step{{From: 1, Count: 2}, {New: cachefile.Pipeline{Description: []byte("new")}}}}).appendTo(make([]byte, 8)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Verify(data, testPublic, "a\nb"); err == nil && !bytes.Equal(data, file) {
			t.Error("a manifest that was never signed was accepted")
		}
		if l, err := decodeListing(data); err == nil && (len(l.Added)+len(l.Removed))*linkSize > len(data) {
			t.Error("a listing has more entries than bytes for them")
		}
		if l, err := decodeListing(data); err == nil {
			if next, _ := l.Reranking.apply(make([]cachefile.Pipeline, 5)); len(next.Pipelines) > 5+len(data) {
				t.Error("a listing has more pipelines than bytes for them")
			}
		}
		again := []byte(packMagic)
		err := EachBlob(data, func(blob []byte) error {
			again = AppendBlob(again, blob)
			return nil
		})
		if err == nil && bytes.HasPrefix(data, []byte(packMagic)) && !bytes.Equal(again, data) {
			t.Error("a pack changed in a round trip")
		}
	})
}
