package engine

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Source 2 compresses its shaders with zstd dictionaries, which each game has in its own code.
const (
	dictionaryMagic = "\x37\xA4\x30\xEC"
	dictionarySize  = 64 << 10
	maxDictionaries = 16

	errNoDictionary Unreadable = "it needs a zstd dictionary from the game's materialsystem2.dll: submit the game's whole folder"
)

var dictionaryHolders = []string{"materialsystem2.dll", "libmaterialsystem2.so"}

// NeedsDictionaries reports whether such files must wait until Learn has seen all others.
func (f *Format) NeedsDictionaries() bool { return f == source2 }

// HoldsDictionaries reports whether a file is one to give to Learn.
func HoldsDictionaries(name string) bool {
	return slices.Contains(dictionaryHolders, strings.ToLower(path.Base(name)))
}

// Learn takes any dictionaries from a file's content.
func (r *Reader) Learn(data []byte) {
	c := &r.codecs
	if c.dictionaries == nil {
		c.dictionaries = map[uint32][]byte{}
	}
	for tries := 0; tries < 4*maxDictionaries && len(c.dictionaries) < maxDictionaries; tries++ {
		at := bytes.Index(data, []byte(dictionaryMagic))
		if at < 0 || len(data)-at < dictionarySize {
			return
		}
		// The magic is also a constant in zstd's own code.
		candidate := data[at : at+dictionarySize]
		if dictionary, err := zstd.InspectDictionary(candidate); err == nil {
			c.dictionaries[dictionary.ID()] = bytes.Clone(candidate)
			c.close() // so that the next decoder has it
		}
		data = data[at+len(dictionaryMagic):]
	}
}
