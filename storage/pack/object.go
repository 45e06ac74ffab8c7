package pack

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"shadercache/storage/blob"
)

// A Kind says what an object holds. It is also the start of the object's key.
type Kind string

// The values of Kind.
const (
	Sources  Kind = "sources"  // a pack of guest code and captured modules
	States   Kind = "states"   // a pack of captured pipelines, and of the other objects that are not code
	Modules  Kind = "modules"  // a pack of SPIR-V, with the results and refusals of one shard
	Inputs   Kind = "inputs"   // a pack of pipelines to compile, with all that they need
	Compiled Kind = "compiled" // a pack of a driver's cache entries, with the results of one shard
	Lists    Kind = "lists"    // the shaders of one dump, or the pipelines of one compile job
	Plays    Kind = "plays"    // what the runs of one dump's play logs or captures used
	Jobs     Kind = "jobs"     // a submission, a rebuild or a compile job
	Ends     Kind = "ends"     // how a job ended
	Removals Kind = "removals" // jobs that no longer count
	Renames  Kind = "renames"  // jobs whose game has another name
	Fixes    Kind = "fixes"    // the quirks and blocks of one game
	FixLists Kind = "fixlists" // those that games share
	Leases   Kind = "leases"   // who coordinates the store
)

var (
	// Spared are the kinds whose objects are stored twice, in the order in which they are read.
	Spared   = []Kind{FixLists, Fixes, Renames, Removals, Jobs, Ends}
	unspared = []Kind{Sources, States, Modules, Inputs, Compiled, Lists, Plays, Leases}
)

const sparePrefix = "spares/"

// Original returns the kind of which k holds the spare copies, or else k.
func (k Kind) Original() Kind { return Kind(strings.TrimPrefix(string(k), sparePrefix)) }

// Twin returns the kind that has the other copy of each object. The original must be in Spared.
func (k Kind) Twin() Kind {
	if original := k.Original(); original != k {
		return original
	}
	return sparePrefix + k
}

// NameSize is the length of the names that NewName makes.
const NameSize = 16

// NewName returns a name for an object or a job. No name is used twice, so a delete
// that arrives late cannot hit a newer object.
func NewName() string {
	var random [NameSize / 2]byte
	rand.Read(random[:])
	return hex.EncodeToString(random[:])
}

// IsName reports whether NewName could have made name.
func IsName(name string) bool {
	return len(name) == NameSize && strings.Trim(name, "0123456789abcdef") == ""
}

// Key returns the store key of the object of this kind with the given name.
func (k Kind) Key(name string) string { return string(k) + "/" + name }

// IsPack reports whether objects of this kind have blocks and a Listing.
func (k Kind) IsPack() bool { return k == Sources || k == States || k == Inputs || k.HasResults() }

// HasResults reports whether packs of this kind are what shards leave.
func (k Kind) HasResults() bool { return k == Modules || k == Compiled }

// ParseKey takes a key apart. It reports false for a key that is not a library's, such
// as a stray file in the store's folder.
func ParseKey(key string) (kind Kind, name string, ok bool) {
	folder, name := path.Split(key)
	kind = Kind(strings.TrimSuffix(folder, "/"))
	if slices.Contains(unspared, kind) || slices.Contains(Spared, kind.Original()) {
		return kind, name, IsName(name)
	}
	return "", "", false
}

// A Format is the version in an object's trailer. A store's lease and records take a later one
// only once it holds something that an earlier release would overlook.
type Format uint32

// The values of Format.
const (
	FirstFormat    Format = 1 + iota
	FixesFormat           // fixes are objects of their own
	CapturesFormat        // jobs may hold captures
	CompiledFormat        // jobs may compile
	RenamesFormat         // games may be renamed

	latestFormat = RenamesFormat
)

const (
	magic = "SCOB"

	// TrailerSize covers the listing's size, the format version, a checksum of the listing
	// and of those two fields, and the magic.
	TrailerSize = 16

	// usualListing lets one ranged read fetch the listing of a full pack.
	usualListing = 256 << 10
)

var (
	// ErrDamaged marks an object whose bytes are not the ones that were written.
	ErrDamaged = errors.New("damaged")
	// ErrNewerFormat marks a sound object that a later release wrote.
	ErrNewerFormat = errors.New("written by a newer release")

	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Seal appends a listing and the trailer to an object's blocks, which may be nil.
func Seal(blocks, listing []byte) []byte { return SealAs(FirstFormat, blocks, listing) }

// SealAs is Seal for an object that releases before a format must refuse.
func SealAs(format Format, blocks, listing []byte) []byte {
	object := append(slices.Grow(blocks, len(listing)+TrailerSize), listing...)
	object = le.AppendUint32(object, uint32(len(listing)))
	object = le.AppendUint32(object, uint32(format))
	object = le.AppendUint32(object, checksum(object[len(blocks):]))
	return append(object, magic...)
}

// Unseal checks and returns the listing at the end of tail.
func Unseal(tail []byte) ([]byte, error) {
	size, err := sealedSize(tail)
	if err != nil {
		return nil, err
	}
	if size > len(tail) {
		return nil, damaged("its listing is larger than the object")
	}
	sealed, trailer := tail[len(tail)-size:], tail[len(tail)-TrailerSize:]
	if checksum(sealed[:size-8]) != le.Uint32(trailer[8:]) {
		return nil, damaged("its listing fails its checksum")
	}
	if format := Format(le.Uint32(trailer[4:])); format < FirstFormat || format > latestFormat {
		return nil, fmt.Errorf("%w: it has format %d, and this release reads up to format %d",
			ErrNewerFormat, format, latestFormat)
	}
	return sealed[: size-TrailerSize : size-TrailerSize], nil
}

// sealedSize returns the size of the listing and trailer together.
func sealedSize(tail []byte) (int, error) {
	if len(tail) < TrailerSize || string(tail[len(tail)-len(magic):]) != magic {
		return 0, damaged("its trailer is missing")
	}
	return int(le.Uint32(tail[len(tail)-TrailerSize:])) + TrailerSize, nil
}

// FetchListing reads an object's listing without its blocks.
func FetchListing(ctx context.Context, store blob.Store, key string) ([]byte, error) {
	tail, err := store.Suffix(ctx, key, usualListing)
	if err != nil {
		return nil, err
	}
	if size, err := sealedSize(tail); err == nil && size > len(tail) && len(tail) == usualListing {
		if tail, err = store.Suffix(ctx, key, size); err != nil {
			return nil, err
		}
	}
	return Unseal(tail)
}

// IsLost reports whether err says that an object is gone or damaged, which no retry cures.
func IsLost(err error) bool {
	return errors.Is(err, ErrDamaged) || errors.Is(err, blob.ErrNotFound)
}
