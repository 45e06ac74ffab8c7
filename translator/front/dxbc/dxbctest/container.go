package dxbctest

import (
	"crypto/md5"
	"encoding"
	"encoding/binary"
	"slices"

	"shadercache/translator/front/d3d"
)

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func chunk(tag string, body []byte) []byte {
	body = append(body, make([]byte, -len(body)&3)...)
	return append(appendWords([]byte(tag), uint32(len(body))), body...)
}

func (a *assembler) container() []byte {
	var chunks [][]byte
	for kind := range signatureKinds {
		if s := &a.signatures[kind]; kind != patchConstants || a.stage == hull || a.stage == domain || s.stated != nil {
			chunks = append(chunks, s.chunk(kind))
		}
	}
	tag := "SHEX"
	if a.major < 5 {
		tag = "SHDR"
	}
	chunks = append(chunks, chunk(tag, appendWords(nil, a.code...)))

	const headerSize, version = 32, 1
	var table []byte
	size := uint32(headerSize + 4*len(chunks))
	for _, c := range chunks {
		table, size = appendWords(table, size), size+uint32(len(c))
	}
	body := slices.Concat(appendWords(nil, version, size, uint32(len(chunks))), table, slices.Concat(chunks...))
	return slices.Concat([]byte("DXBC"), checksum(body), body)
}

func (s *signature) variant(kind int) string {
	tags := signatureTags[kind]
	switch {
	case s.tag != "":
		return s.tag
	case slices.ContainsFunc(s.elements(), func(e d3d.SignatureElement) bool { return e.Precision != 0 }):
		return tags[len(tags)-1]
	case slices.ContainsFunc(s.elements(), func(e d3d.SignatureElement) bool { return e.Stream != 0 }):
		return tags[1]
	}
	return tags[0]
}

func (s *signature) chunk(kind int) []byte {
	const headerSize = 8
	tag, elements := s.variant(kind), s.elements()
	first, end := 1, 7 // of the fields that this variant has
	switch tag[3] {
	case '5':
		first = 0
	case '1':
		first, end = 0, 8
	}
	body, names := appendWords(nil, uint32(len(elements)), headerSize), []byte{}
	for _, e := range elements {
		name, masks := uint32(headerSize+4*(end-first)*len(elements)+len(names)), uint32(e.Mask)
		if kind == inputs {
			masks |= masks << 8 // the components that are read; for an output, those never written
		}
		fields := []uint32{e.Stream, name, e.SemanticIndex, uint32(e.SystemValue), uint32(e.Type), e.Register, masks, e.Precision}
		body, names = appendWords(body, fields[first:end]...), append(append(names, e.Semantic...), 0)
	}
	return chunk(tag, append(body, names...))
}

// checksum is MD5 with other last blocks: the size in bits opens the final one.
func checksum(body []byte) []byte {
	bits, whole := uint32(8*len(body)), len(body)/md5.BlockSize*md5.BlockSize
	tail := append(slices.Clone(body[whole:]), 0x80)
	if len(tail) > md5.BlockSize-8 {
		tail = appendWords(append(tail, make([]byte, md5.BlockSize-len(tail))...), bits)
	} else {
		tail = append(appendWords(nil, bits), tail...)
	}
	tail = appendWords(append(tail, make([]byte, md5.BlockSize-4-len(tail)%md5.BlockSize)...), bits>>2|1)

	hash := md5.New()
	hash.Write(slices.Concat(body[:whole], tail))
	state, _ := hash.(encoding.BinaryMarshaler).MarshalBinary() // cannot fail
	var sum []byte
	for word := range slices.Chunk(state[4:4+md5.Size], 4) {
		sum = appendWords(sum, binary.BigEndian.Uint32(word))
	}
	return sum
}
