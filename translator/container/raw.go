package container

import (
	"bytes"

	"shadercache/translator/contract"
)

const (
	endProgram = "\x00\x00\x81\xBF" // s_endpgm, on both consoles
	endOfCode  = "\x00\x00\x9F\xBF" // s_code_end, the PS5's padding
	spirvMagic = "\x03\x02\x23\x07"
)

// A Likelihood says how far a file looks like a console's machine code.
type Likelihood uint8

// The values of Likelihood.
const (
	NotCode   Likelihood = iota
	MaybeCode            // it has an s_endpgm, but so may any data
	IsCode               // it starts or ends as programs do
)

// Raw examines a whole file in which Find found nothing. The shader has an ISA and a stage
// only as far as the bytes show them.
func Raw(data []byte) (contract.Shader, Likelihood) {
	s, f := contract.Shader{Code: data}, &fields{data: data}
	if !f.has(0, programMagic) && !bytes.Contains(data, []byte(endProgram)) {
		return s, NotCode // as most of a game's files are, so they get only this one pass
	}
	if footer := bytes.Index(data, []byte(footerMagic)); footer >= 0 {
		if p, refusal := parsePS4Program(f, 0, uint64(footer)); refusal == nil && bytes.HasSuffix(p.code, []byte(endProgram)) && footer-len(p.code) <= lookBehind {
			return p.shader(), IsCode
		}
	}
	switch {
	case f.has(0, programMagic):
		s.ISA = contract.GCN
		return s, IsCode
	case len(data)%4 != 0 || f.has(0, spirvMagic) || f.has(0, elfMagic) || !hasWord(data, endProgram):
		return s, NotCode
	case len(data) > trailerSize && f.has(uint64(len(data)-trailerSize), trailerMagic):
		s.ISA = contract.RDNA2
		return s, IsCode
	case bytes.HasSuffix(data, []byte(endProgram)) || bytes.HasSuffix(data, []byte(endOfCode)):
		return s, IsCode
	}
	return s, MaybeCode
}

// hasWord looks only at multiples of four bytes.
func hasWord(data []byte, word string) bool {
	for ; len(data) >= 4; data = data[4:] {
		if string(data[:4]) == word {
			return true
		}
	}
	return false
}
