package dxil

import (
	"bytes"
	"encoding/binary"

	"shadercache/translator/contract"
)

const (
	sizeField      = 24
	partCountField = 28
	headerSize     = 32
	partHeaderSize = 8
	maxParts       = 256

	// The DXIL part starts with its kind and model, its size, a magic, a version, and the
	// bitcode's offset from that magic and size.
	magicField        = 8
	bitcodeField      = 16
	programHeaderSize = 24
)

// Decode reads a whole container. An error is a *contract.Refusal. Only the DXIL part matters: the
// others repeat its metadata. The checksum is not looked at, since an unsigned shader has none.
func (m *Module) Decode(data []byte) (err error) {
	// Any operand can be at fault, so a refusal unwinds to here and spares each read a check.
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *contract.Refusal:
			m.reset() // what was read may name values that were not
			err = stop
		default:
			panic(stop)
		}
	}()
	m.reset()
	start, end := findProgram(data)
	m.CodeOffset = start
	m.readModule(m.program(data, start, end))
	m.readEntry()
	return nil
}

func (m *Module) reset() {
	m.Entry.reset()
	m.Types, m.Values, m.Functions = m.Types[:0], m.Values[:0], m.Functions[:0]
	m.Blocks, m.Insts, m.Nodes = m.Blocks[:0], m.Insts[:0], m.Nodes[:0]
	m.operands, m.text, m.named, m.attributes = m.operands[:0], m.text[:0], m.named[:0], m.attributes[:0]
	clear(m.derived)
	m.decoder = decoder{r: m.r, derived: m.derived, lists: m.lists[:0]}
}

func malformedAt(offset int, format string, args ...any) {
	panic(contract.Refuse(contract.Malformed, offset, "", format, args...))
}

func word(data []byte, at int) uint64 { return uint64(binary.LittleEndian.Uint32(data[at:])) }

func findProgram(data []byte) (start, end int) {
	if !bytes.HasPrefix(data, []byte("DXBC")) {
		malformedAt(0, "not a DXBC container")
	}
	if len(data) < headerSize {
		malformedAt(len(data), "the container is cut short inside its header")
	}
	size, parts := word(data, sizeField), word(data, partCountField)
	switch {
	case size > MaxSize:
		panic(contract.Refuse(contract.TooLarge, sizeField, "", "the container declares more than %d MiB", MaxSize>>20))
	case size > uint64(len(data)):
		malformedAt(len(data), "the container is cut short of the size that it declares")
	case parts > maxParts || headerSize+4*parts > size:
		malformedAt(partCountField, "the container has no room for its list of parts")
	}
	for i := range int(parts) {
		entry := headerSize + 4*i
		at := word(data, entry)
		if at+partHeaderSize > size || at+partHeaderSize+word(data, int(at)+4) > size {
			malformedAt(entry, "a part lies outside the container")
		}
		if string(data[at:at+4]) != "DXIL" {
			continue
		}
		if start != 0 {
			malformedAt(int(at), "the container has two programs")
		}
		start = int(at) + partHeaderSize
		end = start + int(word(data, int(at)+4))
	}
	if start == 0 {
		malformedAt(partCountField, "the container has no DXIL part")
	}
	return start, end
}

// program reads the DXIL part's header, and returns its bitcode.
func (m *Module) program(data []byte, start, end int) []byte {
	if end-start < programHeaderSize || string(data[start+magicField:][:4]) != "DXIL" {
		malformedAt(start, "the DXIL part has no header")
	}
	m.setModel(uint32(word(data, start)))
	offset, size := word(data, start+bitcodeField), word(data, start+bitcodeField+4)
	if magicField+offset+size > uint64(end-start) {
		malformedAt(start+bitcodeField, "the bitcode lies outside the DXIL part")
	}
	m.base = start + magicField + int(offset)
	return data[m.base:][:size]
}
