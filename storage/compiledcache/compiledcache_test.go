package compiledcache

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/storage/mesa"
	"shadercache/translator/contract"
)

var (
	profile          = Device{Name: "a GPU"}.Profile()
	compiled, failed = contract.Sum([]byte("compiled")), contract.Sum([]byte("failed"))
)

func entry(key, item string) mesa.Entry { return mesa.Entry(strings.Repeat(key, mesa.KeySize) + item) }

func write(t *testing.T, entries ...mesa.Entry) []byte {
	file, err := cachefile.NewWriter(t.TempDir(), Info("game", profile))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := NewWriter(file)
	err = errors.Join(w.AddOutcome(compiled, ""), w.AddOutcome(failed, "it crashed"))
	for _, e := range entries {
		err = errors.Join(err, w.AddEntry(e))
	}
	w.Finish()
	var out bytes.Buffer
	if _, writeErr := file.WriteTo(&out); errors.Join(err, writeErr) != nil {
		t.Fatal(err, writeErr)
	}
	return out.Bytes()
}

func TestAKeyHasOneEntryWhateverTheOrder(t *testing.T) {
	data := write(t, entry("a", "one"), entry("a", "other"), entry("b", "one"))
	if !bytes.Equal(data, write(t, entry("b", "one"), entry("a", "other"), entry("a", "one"))) {
		t.Error("the order of the entries changes the file")
	}
	cache, err := Open(data, profile)
	if err != nil {
		t.Fatal(err)
	}
	var keys string
	for e, err := range cache.Entries() {
		if err != nil {
			t.Fatal(err)
		}
		keys += string(e[:1])
	}
	if keys != "ab" {
		t.Errorf("the keys start with %q", keys)
	}
	for id, want := range map[contract.ID]Outcome{compiled: {Compiled: true}, failed: {Failure: "it crashed"}, {}: {}} {
		if got := cache.Outcome(id); got != want {
			t.Errorf("%v has %+v, want %+v", id, got, want)
		}
	}
}

func TestAnotherDevicesCacheAndDamageAreRefused(t *testing.T) {
	data := write(t, entry("a", "machine code"))
	if _, err := Open(data, Device{Name: "a GPU", CacheUUID: "01"}.Profile()); err == nil {
		t.Error("the cache opens for another device")
	}
	cache, err := Open(bytes.Replace(data, []byte("machine"), []byte("mackine"), 1), profile)
	if err != nil {
		t.Fatal(err)
	}
	var damage error
	for _, err := range cache.Entries() {
		damage = errors.Join(damage, err)
	}
	if !errors.Is(damage, cachefile.ErrDamaged) {
		t.Errorf("a changed entry gives %v", damage)
	}
}
