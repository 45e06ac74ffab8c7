// Package compiledcache keeps what one driver made of a game's pipelines in a cache file, so that
// it is published, pulled and repaired like any other cache. docs/reference/cache-file.md has the layout.
package compiledcache

import (
	"bytes"
	"errors"
	"iter"
	"regexp"

	"shadercache/storage/cachefile"
	"shadercache/storage/mesa"
	"shadercache/translator/contract"
)

// translator keeps the file from readers of translated shaders. No program has this base name.
const translator = "shadercache/compiled"

// ProfilePrefix starts the name of each device's cache.
const ProfilePrefix = "compiled-"

var profilePattern = regexp.MustCompile("^" + ProfilePrefix + "[0-9a-f]{16}$")

// IsProfile reports whether Device.Profile could have made a name.
func IsProfile(name string) bool { return profilePattern.MatchString(name) }

// Info returns the header of a game's cache for one device.
func Info(game, profile string) cachefile.Info {
	return cachefile.Info{Game: game, Profile: profile, Translator: translator}
}

// Is reports whether a header is that of a compiled cache.
func Is(info cachefile.Info) bool { return info.Translator == translator }

// An outcome's blob is one of these, and then the reason for a failure.
const (
	compiledMark = 'C'
	failedMark   = 'F'
)

// An Outcome is what became of a pipeline. It is zero for one of which the cache knows nothing.
type Outcome struct {
	Compiled bool   // the cache has all that the driver stored for it
	Failure  string // why it must not be given to the driver
}

// A Cache is a view of a file's bytes. It is safe for concurrent use.
type Cache struct{ file *cachefile.Cache }

// Open checks that a file is the cache with this profile. The Cache keeps data.
func Open(data []byte, profile string) (*Cache, error) {
	file, err := cachefile.Parse(data)
	if err != nil {
		return nil, err
	}
	if !Is(file.Info) || file.Info.Profile != profile {
		return nil, errors.New("it was not compiled for this device")
	}
	return &Cache{file}, nil
}

// Outcome takes the id of a warm.Pipeline. It knows nothing of one whose entry is damaged.
func (c *Cache) Outcome(pipeline contract.ID) Outcome {
	for record, err := range c.file.Find(pipeline) {
		blob := record.Parts[cachefile.FilesPart]
		switch {
		case err != nil || len(blob) == 0:
		case blob[0] == compiledMark:
			return Outcome{Compiled: true}
		case blob[0] == failedMark:
			return Outcome{Failure: string(blob[1:])}
		}
	}
	return Outcome{}
}

// Entries yields the driver's entries, which are part of the file, and an error for each that is damaged.
func (c *Cache) Entries() iter.Seq2[mesa.Entry, error] {
	return func(yield func(mesa.Entry, error) bool) {
		for i := range c.file.Len() {
			record, err := c.file.Record(i)
			entry := record.Parts[cachefile.ModulePart]
			if (err != nil || len(entry) >= mesa.KeySize) && !yield(entry, err) {
				return
			}
		}
	}
}

// A Writer adds to a cache file that was started with Info.
type Writer struct {
	file   *cachefile.Writer
	chosen map[[mesa.KeySize]byte]contract.ID
}

// NewWriter returns a writer that must be finished.
func NewWriter(file *cachefile.Writer) *Writer {
	return &Writer{file, map[[mesa.KeySize]byte]contract.ID{}}
}

// AddEntry copies one of the driver's entries. A driver that compiles the same thing twice may give
// other bytes, and either will do. The least hash is kept, so that the order does not matter.
func (w *Writer) AddEntry(e mesa.Entry) error {
	if len(e) < mesa.KeySize {
		return errors.New("an entry of the driver's cache has no key")
	}
	id := contract.Sum(e)
	if other, seen := w.chosen[e.Key()]; seen && bytes.Compare(other[:], id[:]) <= 0 {
		return nil
	}
	w.chosen[e.Key()] = id
	return w.file.AddBlob(e)
}

// AddOutcome says that a pipeline is compiled, unless it has a failure.
func (w *Writer) AddOutcome(pipeline contract.ID, failure string) error {
	blob := []byte{compiledMark}
	if failure != "" {
		blob = append([]byte{failedMark}, failure...)
	}
	link := cachefile.Link{Shader: pipeline}
	link.Parts[cachefile.FilesPart] = contract.Sum(blob)
	w.file.AddLink(link)
	return w.file.AddBlob(blob)
}

// Finish follows the last entry.
func (w *Writer) Finish() {
	for key, id := range w.chosen {
		var link cachefile.Link
		copy(link.Shader[:], key[:])
		link.Parts[cachefile.ModulePart] = id
		w.file.AddLink(link)
	}
}
