package pipeline

import (
	"encoding/binary"
	"errors"
	"fmt"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Format numbers the binary form, which is all little-endian 32-bit words:
//
//	format, robustness, layout: list of words
//	stages: list of {stage, shader id (8 words), subgroup size, flags (1 full subgroups),
//	        constants: list of {id, value}, state: list of {key, index, mask, value}}
//	vertex bindings: list of 4 words each, attributes: 4 each, targets: 9 each
//	fixed: list of words
//
// A list is a count, then its elements. The two lists of words are where the form grows: words
// that a writer leaves off their end are 0, and those that a reader does not know must be 0.
const Format = 1

const fullSubgroupsFlag = 1

var le = binary.LittleEndian

// ID digests the binary form of a normalised record.
func (p *Pipeline) ID() contract.ID { return contract.Sum(p.Append(nil)) }

// Append appends the binary form. It is canonical if p is normalised, as it is after UnmarshalBinary.
func (p *Pipeline) Append(dst []byte) []byte {
	dst = appendWords(dst, Format, uint32(p.Robustness))
	dst = appendTrimmed(dst, p.Layout.fields())
	dst = appendWords(dst, uint32(len(p.Stages)))
	for i := range p.Stages {
		s := &p.Stages[i]
		var flags uint32
		if s.FullSubgroups {
			flags = fullSubgroupsFlag
		}
		dst = append(appendWords(dst, uint32(s.Stage)), s.Shader[:]...)
		dst = appendList(appendWords(dst, s.SubgroupSize, flags), s.Constants)
		dst = appendWords(dst, uint32(len(s.State)))
		for _, f := range s.State {
			dst = appendWords(dst, uint32(f.Key), f.Index, f.Mask, f.Value)
		}
	}
	dst = appendList(appendList(appendList(dst, p.VertexBindings), p.Attributes), p.Targets)
	low, high := uint32(p.Fixed.Dynamic), uint32(p.Fixed.Dynamic>>32)
	return appendTrimmed(dst, append([]field{{word: &low}, {word: &high}}, p.Fixed.fields()...))
}

func appendWords(dst []byte, words ...uint32) []byte {
	for _, w := range words {
		dst = le.AppendUint32(dst, w)
	}
	return dst
}

func appendFields(dst []byte, fields []field) []byte {
	for _, f := range fields {
		dst = le.AppendUint32(dst, *f.word)
	}
	return dst
}

// appendTrimmed leaves off trailing zeros, so that a new field changes no older record's id.
func appendTrimmed(dst []byte, fields []field) []byte {
	for len(fields) > 0 && *fields[len(fields)-1].word == 0 {
		fields = fields[:len(fields)-1]
	}
	return appendFields(appendWords(dst, uint32(len(fields))), fields)
}

type row[T any] interface {
	*T
	fields() []field
}

func appendList[T any, R row[T]](dst []byte, list []T) []byte {
	dst = appendWords(dst, uint32(len(list)))
	for i := range list {
		dst = appendFields(dst, R(&list[i]).fields())
	}
	return dst
}

// ErrNewer is in the error for a record that only a later release can read.
var ErrNewer = errors.New("the pipeline is in a newer form than this release reads")

// UnmarshalBinary reads a record from any writer, normalises it and validates it. It keeps no
// part of data.
func (p *Pipeline) UnmarshalBinary(data []byte) error {
	if len(data) > MaxSize {
		return tooMany("bytes in a pipeline", len(data), MaxSize)
	}
	r := &reader{data: data}
	if format := r.word(); format > Format {
		return fmt.Errorf("%w: format %d", ErrNewer, format)
	} else if format == 0 {
		r.fail(errors.New("not a pipeline"))
	}
	*p = Pipeline{Robustness: Robustness(r.word())}
	r.trimmed(p.Layout.fields())
	for range r.count("stages", MaxStages) {
		p.Stages = append(p.Stages, r.stage())
	}
	p.VertexBindings = readList[VertexBinding](r, "vertex bindings", MaxVertexBindings)
	p.Attributes = readList[Attribute](r, "attributes", MaxAttributes)
	p.Targets = readList[Target](r, "colour targets", MaxTargets)
	var low, high uint32
	r.trimmed(append([]field{{word: &low}, {word: &high}}, p.Fixed.fields()...))
	p.Fixed.Dynamic = Dynamic(high)<<32 | Dynamic(low)
	if len(r.data) > 0 {
		r.fail(errors.New("bytes follow the pipeline"))
	}
	if r.err != nil {
		return r.err
	}
	p.Normalize()
	return p.Validate()
}

// AppendShaders appends the shader of each stage of a sound binary form, and decodes no further.
func AppendShaders(dst []contract.ID, data []byte) []contract.ID {
	r := &reader{data: data}
	r.word() // the format
	r.word() // the robustness
	r.trimmed(new(Layout).fields())
	for range r.count("stages", MaxStages) {
		dst = append(dst, r.stage().Shader)
	}
	return dst
}

// A reader gives zeros after its first error.
type reader struct {
	data []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.data = nil; r.err == nil {
		r.err = err
	}
}

var errCut = errors.New("the pipeline is cut short")

func (r *reader) word() uint32 {
	if len(r.data) < 4 {
		r.fail(errCut)
		return 0
	}
	w := le.Uint32(r.data)
	r.data = r.data[4:]
	return w
}

func (r *reader) small(what string, limit uint32) uint32 {
	w := r.word()
	if w > limit {
		r.fail(fmt.Errorf("%s: %d is over the limit of %d", what, w, limit))
		return 0
	}
	return w
}

func (r *reader) count(what string, limit uint32) int {
	n := int(r.small(what, limit))
	if n > len(r.data)/4 {
		r.fail(errCut)
		return 0
	}
	return n
}

func (r *reader) trimmed(fields []field) {
	for i := range r.count("words", MaxSize/4) {
		if w := r.word(); i < len(fields) {
			*fields[i].word = w
		} else if w != 0 {
			r.fail(ErrNewer)
		}
	}
}

func (r *reader) stage() Stage {
	s := Stage{Stage: contract.Stage(r.small("stage", 0xFF))}
	for i := 0; i < len(s.Shader); i += 4 {
		le.PutUint32(s.Shader[i:], r.word())
	}
	s.SubgroupSize, s.FullSubgroups = r.word(), r.small("stage flags", fullSubgroupsFlag) != 0
	s.Constants = readList[Constant](r, "specialisation constants", MaxConstants)
	for range r.count("words of state", MaxFacts) {
		key := console.StateKey(r.small("state key", 0xFF))
		s.State = append(s.State, console.Fact{Key: key, Index: r.word(), Mask: r.word(), Value: r.word()})
	}
	return s
}

func readList[T any, R row[T]](r *reader, what string, limit uint32) []T {
	var list []T
	for i := range r.count(what, limit) {
		list = append(list, *new(T))
		for _, f := range R(&list[i]).fields() {
			*f.word = r.word()
		}
	}
	return list
}
