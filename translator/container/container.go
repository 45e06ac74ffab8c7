// Package container finds shaders in bytes by their content: alone in a file, several in
// one, or nested in an effect or an engine's cache, at any alignment. It takes linear time.
//
// A damaged shader is found too, as far as it goes, so that the translator can refuse it.
package container

import (
	"bytes"
	"encoding/binary"
	"iter"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/d3d9"
)

// MaxShaderSize is the most bytes in a shader. Of a larger one, only the start is found.
const MaxShaderSize = 16 << 20

// A probe may look this far either side of its signature, and sees the same there whether
// the input is in memory or streamed.
const (
	lookBehind = 4 << 10
	lookAhead  = MaxShaderSize + 4<<10
)

// Found is a shader and its place. Its Code is part of the input, not a copy.
type Found struct {
	contract.Shader
	Offset int64 // of Code in the input
	// Draw has the user data and tables that were dumped with a console shader, if any.
	// Like Code, it reads from the input.
	Draw *console.Live
}

// A format is a kind of shader that is known by a signature of two or more bytes.
type format struct {
	signature string
	// probe examines the signature at data[at:]. It returns the shader there, if any, with
	// Offset counted in data, and the position in data, past at, from which to search on.
	probe func(s *search, data []byte, at int) (found Found, resume int)
}

var formats = []format{
	{dxbcMagic, (*search).dxbc},
	{sbMagic, (*search).sb}, {programMagic, (*search).ps4Program}, {elfMagic, (*search).agc},
	{"\x48\x2C", (*search).fpDump}, {"\x08\x2C", (*search).fpDump}, {"\x0C\x2E", (*search).fpDump},
	{"\x01\xFE\xFF", (*search).d3d9}, {"\x02\xFE\xFF", (*search).d3d9}, {"\x03\xFE\xFF", (*search).d3d9},
	{"\x01\xFF\xFF", (*search).d3d9}, {"\x02\xFF\xFF", (*search).d3d9}, {"\x03\xFF\xFF", (*search).d3d9},
}

// startsSignature lets one pass over the input serve every format.
var startsSignature = func() (pairs [1 << 16]uint8) {
	for _, f := range formats {
		pairs[uint16(f.signature[0])|uint16(f.signature[1])<<8] = 1
	}
	return pairs
}()

// A search is one pass over one input. Its positions count from the start of that input.
type search struct {
	next int64 // where to go on
	base int64 // of the data that the current probe was given

	// Costly checks that failed are not repeated before these, which keeps time linear.
	nextChecksum, nextD3D9, nextDamaged int64

	sawCompressed bool
	program       d3d9.Program // kept for its memory
}

// Find yields the shaders in data, in order.
func Find(data []byte) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		new(search).run(data, 0, len(data), yield)
	}
}

// run probes the signatures that start before window[limit]. The window is at the given
// position of the input. It returns false as soon as yield does.
func (s *search) run(window []byte, position int64, limit int, yield func(Found) bool) bool {
	limit = min(limit, len(window)-1)
	at := int(s.next - position)
	for ; at < limit; at++ {
		if at += skipPlain(window[at : limit+1]); at == limit {
			break
		}
		for _, f := range formats {
			if !bytes.HasPrefix(window[at:], []byte(f.signature)) {
				continue
			}
			from := max(0, at-lookBehind)
			s.base = position + int64(from)
			found, resume := f.probe(s, window[from:min(len(window), at+lookAhead)], at-from)
			if found.Offset += s.base; found.Code != nil {
				// Direct3D 9 code starts a byte before its signature, which must not be this shader's last.
				s.nextD3D9 = max(s.nextD3D9, found.Offset+int64(len(found.Code)))
				if !yield(found) {
					return false
				}
			}
			at = from + resume - 1
			break
		}
	}
	s.next = position + int64(at)
	return true
}

// skipPlain returns the position of the first pair of bytes that starts a signature, or
// else of the last byte.
func skipPlain(data []byte) int {
	pair := func(in []byte) uint8 { return startsSignature[binary.LittleEndian.Uint16(in)] }
	rest := data
	// Most of a game passes through here, so one branch serves eight pairs.
	for len(rest) > 8 && pair(rest)|pair(rest[1:])|pair(rest[2:])|pair(rest[3:])|pair(rest[4:])|pair(rest[5:])|pair(rest[6:])|pair(rest[7:]) == 0 {
		rest = rest[8:]
	}
	for len(rest) > 1 && pair(rest) == 0 {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}

// shaderAt is a probe's result for a shader that fills data[start:end].
func shaderAt(isa contract.ISA, data []byte, start, end int) (Found, int) {
	return Found{Shader: contract.Shader{ISA: isa, Code: data[start:end:end]}, Offset: int64(start)}, end
}
