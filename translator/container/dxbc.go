package container

import (
	"bytes"
	"crypto/md5"
	"encoding"
	"encoding/binary"
	"slices"

	"shadercache/translator/contract"
)

// A DXBC container starts with its magic, a checksum, a version, its size and a count of
// chunks. Each chunk's offset follows, and each chunk starts with a tag and a size.
const (
	dxbcMagic       = "DXBC"
	dxbcVersionAt   = 20
	dxbcSizeAt      = 24
	dxbcCountAt     = 28
	dxbcTableAt     = 32
	chunkHeaderSize = 8

	maxChunks = 256
	// This much of an oversized shader is kept: enough to tell it from others.
	oversizedPrefix = 64 << 10
)

var knownTags = []string{
	"RDEF", "ISGN", "ISG1", "OSGN", "OSG1", "OSG5", "PCSG", "PSG1", "SHDR", "SHEX", "STAT", "SFI0",
	"IFCE", "Aon9", "XNAP", "XNAS", "SDBG", "SPDB", "PRIV", "RTS0", "FX10", "LIBF", "LIBH", "LFS0",
	"CLI4", "CTAB", "FXLC", "DXIL", "HASH", "ILDB", "ILDN", "PSV0", "RDAT", "SRCI", "PDBI", "VERS",
}

// dxbcBytes start with the magic, and may end before or after the container does.
type dxbcBytes []byte

// word reads 0 past the end.
func (c dxbcBytes) word(at int64) int64 {
	if at+4 > int64(len(c)) {
		return 0
	}
	return int64(binary.LittleEndian.Uint32(c[at:]))
}

func (c dxbcBytes) tag(at int64) []byte {
	if at+4 > int64(len(c)) {
		return nil
	}
	return c[at : at+4]
}

func knownTag(tag []byte) bool { return slices.Contains(knownTags, string(tag)) }

// evident reports whether this is a container and not four letters in some other file.
// Two signs out of three are enough, so that damage to any one field does not hide it.
func (c dxbcBytes) evident() bool {
	count, first := c.word(dxbcCountAt), c.word(dxbcTableAt)
	tableEnd := dxbcTableAt + 4*count
	versioned := c.word(dxbcVersionAt) == 1
	packed := count > 0 && first == tableEnd
	if versioned == packed {
		return versioned
	}
	return knownTag(c.tag(first)) || knownTag(c.tag(tableEnd))
}

// nextContainer returns where another container starts before end, or else end.
func (c dxbcBytes) nextContainer(end int) int {
	for at := 1; at < end; at++ {
		n := bytes.Index(c[at:min(len(c), end+len(dxbcMagic)-1)], []byte(dxbcMagic))
		if n < 0 {
			break
		}
		if at += n; c[at:].evident() {
			return at
		}
	}
	return end
}

// cutInHeader reports whether a container ends too soon to be evident.
func (c dxbcBytes) cutInHeader() bool {
	const soon = dxbcTableAt + 4
	return c.word(dxbcVersionAt) == 1 && c.nextContainer(min(len(c), soon)) < soon
}

// A chunkSummary is what a container's table of chunks shows.
type chunkSummary struct {
	isa     contract.ISA // ISAUnknown if no chunk holds code
	end     int64        // of the last chunk that is all there
	whole   bool         // every chunk is there, has a name and is inside the container
	allTags bool         // every chunk's tag is there and known
}

func (c dxbcBytes) summarise() chunkSummary {
	count, size := c.word(dxbcCountAt), c.word(dxbcSizeAt)
	if count > maxChunks || dxbcTableAt+4*count > int64(len(c)) {
		return chunkSummary{}
	}
	s := chunkSummary{whole: count > 0 || size == dxbcTableAt, allTags: count > 0}
	for i := range count {
		at := c.word(dxbcTableAt + 4*i)
		tag, end := c.tag(at), at+chunkHeaderSize+c.word(at+4)
		if end <= int64(len(c)) {
			s.end = max(s.end, end)
		}
		s.whole = s.whole && at >= dxbcTableAt && end <= min(size, int64(len(c))) && isText(tag)
		s.allTags = s.allTags && knownTag(tag)
		switch {
		case string(tag) == "DXIL":
			s.isa = contract.DXIL
		case s.isa == contract.ISAUnknown && (resembles(tag, "SHEX") || resembles(tag, "SHDR")):
			s.isa = contract.DXBC
		}
	}
	// Chunks that stop short of the container's end mean that its count is damaged.
	if size <= int64(len(c)) && size-s.end >= chunkHeaderSize && count > 0 {
		s.whole, s.allTags = false, s.allTags && !knownTag(c.tag(s.end))
	}
	return s
}

// resembles allows one wrong letter, so that a damaged shader does not pass for a container
// without code.
func resembles(tag []byte, want string) bool {
	same := 0
	for i := range tag {
		if tag[i] == want[i] {
			same++
		}
	}
	return same >= 3
}

// isText allows any encoding that keeps ASCII's control codes.
func isText(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b < ' ' && (b < '\t' || b > '\r') })
}

func (s *search) dxbc(data []byte, at int) (Found, int) {
	c := dxbcBytes(data[at:])
	position := s.base + int64(at)
	opensBinaryFile := position == 0 && !isText(c[:min(len(c), dxbcTableAt)])
	if !c.evident() && !opensBinaryFile && !c.cutInHeader() && !c.unusualButWhole() {
		return Found{}, at + len(dxbcMagic)
	}
	chunks := c.summarise()
	if chunks.isa == contract.ISAUnknown {
		if chunks.whole || chunks.allTags {
			// A root signature, a bare signature, or an effect or library with shaders inside.
			return Found{}, at + len(dxbcMagic)
		}
		chunks.isa = contract.DXBC
	}

	size := max(c.word(dxbcSizeAt), chunks.end, dxbcTableAt)
	if size > MaxShaderSize {
		size = oversizedPrefix
	}
	end := min(int(size), len(c))
	inner := c.nextContainer(min(len(c), max(end, longestUnmoved)))
	if !chunks.whole && position > 0 && s.isCompressedDXBC(c[:inner]) {
		s.sawCompressed = true
		return Found{}, at + len(dxbcMagic)
	}
	if inner < end {
		// Either this shader was cut and another follows, or it carries the other as data.
		intact := false
		if chunks.whole && position >= s.nextChecksum {
			s.nextChecksum = position + int64(end)
			intact = c[:end].checksumHolds()
		}
		if !intact {
			end = inner
		}
	}
	return shaderAt(chunks.isa, data, at, at+end)
}

// unusualButWhole accepts a shader whose first chunk is unknown and not where compilers put it.
func (c dxbcBytes) unusualButWhole() bool {
	if c.word(dxbcVersionAt) != 1 {
		return false
	}
	chunks := c.summarise()
	return chunks.whole && chunks.isa != contract.ISAUnknown
}

// checksumHolds checks the container's own checksum: MD5's state after the bytes that
// follow it, with a padding of Microsoft's own.
func (c dxbcBytes) checksumHolds() bool {
	body := c[dxbcVersionAt:]
	full := len(body) &^ (md5.BlockSize - 1)
	tail, bitCount := body[full:], uint32(len(body))*8

	var padding [2 * md5.BlockSize]byte
	last, text := padding[:md5.BlockSize], padding[4:]
	if len(tail) >= 56 {
		last, text = padding[:], padding[:]
	}
	text[copy(text, tail)] = 0x80
	binary.LittleEndian.PutUint32(last[len(last)-md5.BlockSize:], bitCount)
	binary.LittleEndian.PutUint32(last[len(last)-4:], bitCount>>2|1)

	hash := md5.New()
	hash.Write(body[:full])
	hash.Write(last)
	// The saved state is a four-byte name, then the four words in big-endian order.
	state, err := hash.(encoding.BinaryMarshaler).MarshalBinary()
	for at := int64(4); err == nil && at < dxbcVersionAt; at += 4 {
		if int64(binary.BigEndian.Uint32(state[at:])) != c.word(at) {
			return false
		}
	}
	return err == nil
}
