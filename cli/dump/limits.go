package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
)

// ErrLimit is in every error about a dump that is past a limit.
var ErrLimit = errors.New("past a limit")

// errFileLimit is an ErrLimit on what one file's header claims. A damaged header may claim anything,
// so it costs only the archive that has it.
var errFileLimit = fmt.Errorf("%w", ErrLimit)

// maxWindow bounds the memory that an archive may ask of its decompressor. It is twice
// what the highest preset of xz, zstd or 7-Zip uses.
const maxWindow = 512 << 20

// Limits bound the work that one dump can cause. A zero field means its default.
type Limits struct {
	Files       int   // files, folders and links
	Shaders     int   // shaders, repeats included
	MemberBytes int64 // bytes of one file in an archive
	Depth       int   // archives and compressors around a file; a tar.gz is two

	// A dump may unpack to FreeBytes, plus Expansion times what has been read of it.
	FreeBytes int64
	Expansion int64
}

func (l Limits) orDefaults() Limits {
	return Limits{
		Files:       cmp.Or(l.Files, 10_000_000),
		Shaders:     cmp.Or(l.Shaders, 20_000_000),
		MemberBytes: cmp.Or(l.MemberBytes, 64<<30),
		Depth:       cmp.Or(l.Depth, 8),
		FreeBytes:   cmp.Or(l.FreeBytes, 512<<20),
		Expansion:   cmp.Or(l.Expansion, 500),
	}
}

func pastLimit(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}

// A budget is what a dump has used of its limits.
type budget struct {
	Limits
	ctx         context.Context
	files       int
	storedBytes int64
	// Counted apart, or the members of a tar.gz would count twice.
	streamBytes, memberBytes, objectBytes, engineBytes int64
}

func (b *budget) tooDeep() error { return pastLimit("archives are nested more than %d deep", b.Depth) }

// admit counts an entry of a folder or archive, which claims to unpack to size bytes.
func (b *budget) admit(size uint64) error {
	if b.files++; b.files > b.Files {
		return pastLimit("it has more than %d files", b.Files)
	}
	if size > uint64(b.MemberBytes) {
		return fmt.Errorf("%w: the file has %s, and may have %s", errFileLimit, humanize.IBytes(size), humanize.IBytes(uint64(b.MemberBytes)))
	}
	return b.ctx.Err()
}

// A storedFile is a file as it is on disk. Reading it earns room to expand.
type storedFile struct {
	io.Reader
	budget *budget
	unread int64 // negative if unknown; bytes that are read twice earn nothing
}

func (b *budget) stored(file io.Reader, size int64) *storedFile { return &storedFile{file, b, size} }

func (f *storedFile) Read(p []byte) (int, error) { return f.earn(f.Reader.Read(p)) }

func (f *storedFile) ReadAt(p []byte, at int64) (int, error) {
	return f.earn(f.Reader.(io.ReaderAt).ReadAt(p, at))
}

func (f *storedFile) earn(n int, err error) (int, error) {
	earned := int64(n)
	if f.unread >= 0 {
		earned = min(earned, f.unread)
		f.unread -= earned
	}
	f.budget.storedBytes += earned
	return n, cmp.Or(f.budget.ctx.Err(), err)
}

// An unpacked stream spends the room to expand.
type unpacked struct {
	io.Reader
	budget *budget
	spent  *int64
}

func (b *budget) stream(r io.Reader) io.Reader { return &unpacked{r, b, &b.streamBytes} }
func (b *budget) member(r io.Reader) io.Reader { return &unpacked{r, b, &b.memberBytes} }

func (u *unpacked) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	return n, cmp.Or(u.budget.spend(u.spent, n), err)
}

// spend adds unpacked bytes to one of the budget's counts.
func (b *budget) spend(spent *int64, size int) error {
	*spent += int64(size)
	if *spent > b.FreeBytes+b.Expansion*b.storedBytes {
		return pastLimit("%s of it unpack to over %s, more than %d times as much; unpack it yourself if that is meant",
			humanize.IBytes(uint64(b.storedBytes)), humanize.IBytes(uint64(*spent)), b.Expansion)
	}
	return b.ctx.Err()
}
