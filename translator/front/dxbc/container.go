package dxbc

import (
	"bytes"
	"encoding/binary"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
)

// MaxSize is the largest container that is decoded.
const MaxSize = 16 << 20

const (
	sizeField       = 24
	chunkCountField = 28
	headerSize      = 32
	chunkHeaderSize = 8

	maxChunks            = 256
	maxSignatureElements = 4 * 32 * 4 // every component of every register in every stream
	maxSemanticLength    = 1024
)

func malformed(offset int, format string, args ...any) error {
	return contract.Refuse(contract.Malformed, offset, "", format, args...)
}

func (p *Program) u32(offset int) uint32 { return binary.LittleEndian.Uint32(p.data[offset:]) }

// Decode reads a whole container. An error is a *contract.Refusal. The checksum is not
// looked at: tools that patch shaders leave it stale or zero.
func (p *Program) Decode(data []byte) error {
	*p = Program{
		data: data, Inputs: p.Inputs[:0], Outputs: p.Outputs[:0], Patch: p.Patch[:0],
		Insts: p.Insts[:0], operands: p.operands[:0], relatives: p.relatives[:0],
	}
	if !bytes.HasPrefix(data, []byte("DXBC")) {
		return malformed(0, "not a DXBC container")
	}
	if len(data) < headerSize {
		return malformed(len(data), "the container is cut short inside its header")
	}
	size, chunks := p.u32(sizeField), p.u32(chunkCountField)
	switch {
	case size > MaxSize:
		return contract.Refuse(contract.TooLarge, sizeField, "", "the container declares more than %d MiB", MaxSize>>20)
	case int(size) > len(data):
		return malformed(len(data), "the container is cut short of the size that it declares")
	case chunks > maxChunks || headerSize+4*chunks > size:
		return malformed(chunkCountField, "the container has no room for its list of chunks")
	}
	p.data = data[:size]
	return p.chunks(int(chunks))
}

func (p *Program) chunks(count int) error {
	var code, codeEnd int
	var otherCode error
	for i := range count {
		entry := headerSize + 4*i
		at := uint64(p.u32(entry))
		if at+chunkHeaderSize > uint64(len(p.data)) {
			return malformed(entry, "a chunk starts outside the container")
		}
		start := int(at) + chunkHeaderSize
		size := p.u32(start - 4)
		if uint64(size) > uint64(len(p.data)-start) {
			return malformed(start-4, "a chunk ends outside the container")
		}
		end := start + int(size)

		var err error
		switch tag := p.data[at : at+4]; string(tag) {
		case "SHDR", "SHEX":
			if code != 0 {
				return malformed(int(at), "the container has two programs")
			}
			code, codeEnd = start, end
		case "ISGN", "ISG1":
			p.Inputs, err = p.signature(p.Inputs[:0], tag[3], start, end)
		case "OSGN", "OSG5", "OSG1":
			p.Outputs, err = p.signature(p.Outputs[:0], tag[3], start, end)
		case "PCSG", "PSG1":
			p.Patch, err = p.signature(p.Patch[:0], tag[3], start, end)
		case "DXIL", "ILDB":
			otherCode = contract.Refuse(contract.Unsupported, int(at), "", "the container holds DXIL, and not DXBC")
		case "LIBF", "FX10":
			otherCode = contract.Refuse(contract.Unsupported, int(at), "", "an effect or a library holds shaders but is not one")
		}
		if err != nil {
			return err
		}
	}
	switch {
	case code != 0:
		return p.program(code, codeEnd)
	case otherCode != nil:
		return otherCode
	}
	return malformed(chunkCountField, "the container has no SHDR or SHEX chunk")
}

// signature reads a chunk whose tag ends in variant. Variant 5 puts a stream before
// each element, and variant 1 also a minimum precision after it.
func (p *Program) signature(elements []d3d.SignatureElement, variant byte, start, end int) ([]d3d.SignatureElement, error) {
	if end-start < 8 {
		return elements, malformed(start, "a signature is cut short")
	}
	hasStream, hasPrecision := variant == '5' || variant == '1', variant == '1'
	stride := 24
	if hasStream {
		stride += 4
	}
	if hasPrecision {
		stride += 4
	}
	count, first := p.u32(start), p.u32(start+4)
	if count > maxSignatureElements || count > 0 && uint64(first)+uint64(count)*uint64(stride) > uint64(end-start) {
		return elements, malformed(start, "a signature has no room for its elements")
	}
	for i := range int(count) {
		at := start + int(first) + i*stride
		e := d3d.SignatureElement{Offset: at}
		if hasStream {
			e.Stream = p.u32(at)
			at += 4
		}
		name := p.data[start+int(min(p.u32(at), uint32(end-start))) : end]
		length := bytes.IndexByte(name[:min(len(name), maxSemanticLength)], 0)
		if length < 0 {
			return elements, malformed(at, "a semantic's name has no end")
		}
		e.Semantic, e.SemanticIndex = name[:length], p.u32(at+4)
		e.SystemValue, e.Type = d3d.SystemValue(p.u32(at+8)), d3d.ComponentType(p.u32(at+12))
		e.Register, e.Mask = p.u32(at+16), p.data[at+20]&0xf
		if hasPrecision {
			e.Precision = p.u32(at + 24)
		}
		elements = append(elements, e)
	}
	return elements, nil
}
