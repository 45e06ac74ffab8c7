// Package cachefile writes and parses the file that an emulator maps: one game's modules
// for one profile, found by shader id, and its pipelines by rank. docs/reference/cache-file.md describes the format.
package cachefile

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// Format numbers the layout of the file, the packing of its modules included.
const Format = 1

const (
	magic           = "SHCACHE\x1A"
	fixedHeaderSize = 32
	sectionSize     = 24
	checksumSize    = 8
	entrySize       = 64
	blobHeaderSize  = 4

	// These bound what opening a file reads.
	maxSections = 64
	maxInfoSize = 4096
)

// The kinds of section. A reader ignores those that it does not know.
const (
	bucketSection = iota + 1
	entrySection
	blobSection
	pipelineSection
	sectionCount = pipelineSection
)

// MaxModuleSize is the most bytes of SPIR-V in one module, and of any blob.
const MaxModuleSize = spvpack.MaxSize

// StandbySuffix, added to a cache's path, names a whole copy of it that exists while the
// file itself is being swapped. A reader that finds no file tries that.
const StandbySuffix = ".pull/new"

var le = binary.LittleEndian

// Info says what a cache is for.
type Info struct {
	Game    string `json:"game"`
	Profile string `json:"profile"`
	// Translator is empty for our own modules. It names the program that made any others,
	// which follow its bindings and not our contract.
	Translator string `json:"translator,omitempty"`
	// Contract is the version of the binding contract. NewWriter turns 0 into the current one.
	Contract uint32 `json:"contract"`
}

// A Part is one of the blobs that make up an entry.
type Part int

// The values of Part.
const (
	ReflectionPart Part = iota // reflection in its binary form
	ModulePart                 // SPIR-V, packed and compressed
	FilesPart                  // what another translator wrote beside its SPIR-V
	PartCount
)

// ErrDamaged is in every error about bytes that break the format or fail a checksum.
var ErrDamaged = errors.New("the cache is damaged")

// ErrNotCache means that a file is something else altogether.
var ErrNotCache = errors.New("not a shadercache cache file")

func damaged(what string) error { return fmt.Errorf("%w: %s", ErrDamaged, what) }

// A VersionError says that a cache needs another release of its reader.
type VersionError struct {
	What            string
	File, Supported uint32
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("the cache has %s version %d, and this reader knows version %d", e.What, e.File, e.Supported)
}

// bucketOf keeps the order of ids, so that the entries are sorted by both.
func bucketOf(id *contract.ID, buckets int) int {
	return int(uint64(binary.BigEndian.Uint32(id[:])) * uint64(buckets) >> 32)
}

// entryChecksum ties an entry's id to the content of its blobs, given by their hashes.
func entryChecksum(entry []byte, hashes [PartCount]uint64) uint64 {
	const covered = entrySize - checksumSize
	var text [covered + 8*PartCount]byte
	copy(text[:covered], entry)
	for part, hash := range hashes {
		le.PutUint64(text[covered+8*part:], hash)
	}
	return xxhash.Sum64(text[:])
}
