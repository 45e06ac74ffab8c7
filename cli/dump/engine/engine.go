// Package engine unpacks the files in which game engines ship their shaders.
//
// A reader knows only where a format keeps its compressed blocks. It hands their plain bytes to
// a Sink, which searches them as it would any file, so no reader knows what a shader looks like.
// A part that cannot be read is reported to the Sink, and the reader goes on to the next.
package engine

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// A Sink takes what a file holds. Names are relative to that file, and "" is the file itself.
// An error from a Sink's method is handed back to Failed, which decides whether it ends the reading.
type Sink interface {
	// Search is given plain bytes that may hold shaders.
	Search(name string, plain io.Reader) error
	// Member is given a file of an archive, which may be in any format.
	Member(name string, content *io.SectionReader) error
	// Skip is told of a file of an archive that is not worth unpacking.
	Skip(name string) error
	// Failed is told why something was not read. It returns nil unless the reading must end.
	Failed(name string, err error) error
	// Companion opens another file of the same Set, by its name in lower case.
	Companion(name string) (*io.SectionReader, error)
	// Spend is told of all bytes that are read or unpacked, so that it can bound them.
	Spend(bytes int) error
}

// A Format is one kind of engine file.
type Format struct {
	Name string
	// resembles is a first look, at a file's name in lower case and its first bytes.
	resembles func(name string, head []byte) bool
	read      func(*file) error
}

var source2 = &Format{"Source 2 shader", resemblesSource2, readSource2}

var formats = []*Format{
	{"Unity asset bundle", resemblesUnityBundle, readUnityBundle},
	{"Unity assets", resemblesUnityAssets, readUnityAssets},
	{"Unreal container", resemblesIoStore, readIoStore},
	{"XNB", resemblesXNB, readXNB},
	{"Valve package", resemblesVPK, readVPK},
	source2,
	// These have no magic at their start.
	{"Source shader", resemblesSource1, readSource1},
	{"Unreal shader archive", resemblesShaderArchive, readShaderArchive},
	{"Unreal pak", resemblesPak, readPak},
}

// Identify returns the format that a file seems to have, or nil. It wants the first 64 bytes.
func Identify(name string, head []byte) *Format {
	name = strings.ToLower(path.Base(name))
	for _, format := range formats {
		if format.resembles(name, head) {
			return format
		}
	}
	return nil
}

// ErrOtherFormat is what Read returns for a file that only resembled the format.
var ErrOtherFormat = errors.New("the file has another format")

// A Reader keeps buffers and decompressors from one file to the next. The zero value is ready.
// A Sink may call Read again from Member, but not from Search.
type Reader struct{ codecs codecs }

// Close frees the decompressors.
func (r *Reader) Close() { r.codecs.close() }

// Read gives sink what a file holds. An error is a fault of the file as a whole, or the sink's own.
func (r *Reader) Read(format *Format, name string, content *io.SectionReader, sink Sink) error {
	f := &file{name: strings.ToLower(path.Base(name)), sink: sink, codecs: &r.codecs}
	f.SectionReader = f.metered(content)
	return format.read(f)
}

// An Unreadable error says why a sound file cannot be read, and what to do instead. Any other
// error from a reader means that the file is damaged.
type Unreadable string

func (u Unreadable) Error() string { return string(u) }

// DumpInstead is the advice where no tool is known to unpack a file.
const DumpInstead = "dump its shaders from the running game instead"

const (
	errEncrypted Unreadable = "it is encrypted: " + DumpInstead
	errOodle     Unreadable = "it is compressed with Oodle, which has no open specification: " + DumpInstead
)

func unknownVersion(what string, version uint32) error {
	return Unreadable(fmt.Sprintf("version %d of %s is not known: %s", version, what, DumpInstead))
}

// bulkKinds are the files of an archive that make up most of a game, and hold no shader that
// could be found. Not unpacking them keeps the search as fast as the disk.
var bulkKinds = []string{
	".ubulk", ".uptnl", // Unreal
	".ress", ".resource", // Unity
	".vtf", ".vvd", ".vtx", ".mdl", ".vtex_c", ".vsnd_c", ".vmdl_c", // Source
	".bik", ".bk2", ".mp4", ".webm", ".wav", ".mp3", ".ogg", ".wem", ".bnk", ".bank", ".png", ".dds",
}

func isBulk(name string) bool { return slices.Contains(bulkKinds, strings.ToLower(path.Ext(name))) }
