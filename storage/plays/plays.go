// Package plays is what a library keeps of play logs, besides their shaders: which run used which pipeline
// how early, and why shaders missed. It is stored as three sorted lists, each after its count:
//
//  1. Pipelines: a size, then the binary form, or for a capture the names of a variant and a pipeline.
//  2. Runs: the run's 8 bytes, a count, then that many pairs of a pipeline's place in the first list and
//     its position in the run.
//  3. Misses: a shader id, 8 bytes of a hash of its instruction set, stage and state, then the reason, key
//     and index as in a play log.
package plays

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// MaxSize bounds the plays of one submission. It is room for 100,000 pipelines and three
// million uses of them.
const MaxSize = 64 << 20

// Plays are the logs of one submission.
type Plays struct {
	Descriptions [][]byte
	Runs         []Run
	Misses       []Miss
}

// A Run is one session of play.
type Run struct {
	ID   playlog.Run
	Uses []Use
}

// A Use is a run's first use of one of the Descriptions.
type Use struct{ Pipeline, Position uint32 }

// A Miss says why a shader with some state missed.
type Miss struct {
	Need
	playlog.Cause
}

// A Need names a shader with its instruction set, stage and state.
type Need struct {
	Shader  contract.ID
	Variant [8]byte
}

// NeedOf names a shader, whose code is not read.
func NeedOf(id contract.ID, s *contract.Shader) Need {
	stage := s.Stage
	if s.ISA != contract.ISAUnknown && !s.ISA.IsConsole() { // its code says, so a log need not
		stage = contract.StageUnknown
	}
	digest := contract.Sum(append([]byte{byte(s.ISA), byte(stage)}, s.State...))
	return Need{id, [8]byte(digest[:])}
}

const (
	countSize = 4
	runSize   = 8 + countSize
	useSize   = 8
	missSize  = 44
)

var le = binary.LittleEndian

// A Builder gathers records. The same records give the same bytes, in any order and however
// often they are added. The zero value is empty.
type Builder struct {
	numbers map[string]uint32                 // of descriptions, as they came
	runs    map[playlog.Run]map[uint32]uint32 // the least position of each
	misses  map[Miss]bool
	size    int
}

// ErrTooLarge says that logs are past MaxSize.
var ErrTooLarge = fmt.Errorf("the play logs hold more than %d MiB of distinct records; submit them in parts", MaxSize>>20)

func (b *Builder) grow(size int) error {
	if b.size += size; 3*countSize+b.size > MaxSize {
		return ErrTooLarge
	}
	return nil
}

// AddUse copies a use.
func (b *Builder) AddUse(u *playlog.Use) error {
	if b.numbers == nil {
		b.numbers, b.runs = map[string]uint32{}, map[playlog.Run]map[uint32]uint32{}
	}
	size := 0
	number, known := b.numbers[string(u.Description)]
	if !known {
		number, size = uint32(len(b.numbers)), countSize+len(u.Description)
		b.numbers[string(u.Description)] = number
	}
	positions := b.runs[u.Run]
	if positions == nil {
		positions, size = map[uint32]uint32{}, size+runSize
		b.runs[u.Run] = positions
	}
	position, used := positions[number]
	if !used {
		position, size = u.Position, size+useSize
	}
	positions[number] = min(position, u.Position)
	return b.grow(size)
}

// AddMiss notes a miss.
func (b *Builder) AddMiss(m Miss) error {
	if b.misses == nil {
		b.misses = map[Miss]bool{}
	}
	if b.misses[m] {
		return nil
	}
	b.misses[m] = true
	return b.grow(missSize)
}

// Merge adds all that another builder has.
func (b *Builder) Merge(other *Builder) error {
	descriptions := make([][]byte, len(other.numbers))
	for description, number := range other.numbers {
		descriptions[number] = []byte(description)
	}
	for run, positions := range other.runs {
		for number, position := range positions {
			if err := b.AddUse(&playlog.Use{Run: run, Position: position, Description: descriptions[number]}); err != nil {
				return err
			}
		}
	}
	for m := range other.misses {
		if err := b.AddMiss(m); err != nil {
			return err
		}
	}
	return nil
}

// Bytes returns the stored form, or nil if nothing was added.
func (b *Builder) Bytes() []byte {
	if b.size == 0 {
		return nil
	}
	data := le.AppendUint32(make([]byte, 0, 3*countSize+b.size), uint32(len(b.numbers)))
	sorted := make([]uint32, len(b.numbers))
	for i, description := range slices.Sorted(maps.Keys(b.numbers)) {
		sorted[b.numbers[description]] = uint32(i)
		data = append(le.AppendUint32(data, uint32(len(description))), description...)
	}
	data = le.AppendUint32(data, uint32(len(b.runs)))
	for _, run := range slices.Sorted(maps.Keys(b.runs)) {
		positions := b.runs[run]
		data = le.AppendUint32(le.AppendUint64(data, uint64(run)), uint32(len(positions)))
		for _, number := range slices.SortedFunc(maps.Keys(positions), func(x, y uint32) int { return cmp.Compare(sorted[x], sorted[y]) }) {
			data = le.AppendUint32(le.AppendUint32(data, sorted[number]), positions[number])
		}
	}
	var misses [][]byte
	for m := range b.misses {
		misses = append(misses, le.AppendUint16(slices.Concat(m.Shader[:], m.Variant[:], []byte{byte(m.Reason), byte(m.Key)}), m.Index))
	}
	slices.SortFunc(misses, bytes.Compare)
	return append(le.AppendUint32(data, uint32(len(misses))), bytes.Join(misses, nil)...)
}

var errMalformed = errors.New("the plays are malformed")

// Parse reads the stored form, where no bytes mean no plays. The descriptions are part of data.
func Parse(data []byte) (*Plays, error) {
	p, ok := new(Plays), true
	if len(data) == 0 {
		return p, nil
	}
	take := func(size int) []byte {
		if size > len(data) {
			ok, data = false, nil
			return make([]byte, size)
		}
		taken := data[:size:size]
		data = data[size:]
		return taken
	}
	count := func(itemSize uint64) int {
		n := le.Uint32(take(countSize))
		if uint64(n)*itemSize > uint64(len(data)) {
			ok, data, n = false, nil, 0
		}
		return int(n)
	}
	p.Descriptions = make([][]byte, count(countSize))
	for i := range p.Descriptions {
		p.Descriptions[i] = take(count(1))
	}
	p.Runs = make([]Run, count(runSize))
	for i := range p.Runs {
		id := playlog.Run(le.Uint64(take(8)))
		p.Runs[i] = Run{id, make([]Use, count(useSize))}
		for n := range p.Runs[i].Uses {
			use := Use{le.Uint32(take(4)), le.Uint32(take(4))}
			p.Runs[i].Uses[n], ok = use, ok && uint64(use.Pipeline) < uint64(len(p.Descriptions))
		}
	}
	p.Misses = make([]Miss, count(missSize))
	for i := range p.Misses {
		need, cause := Need{contract.ID(take(len(contract.ID{}))), [8]byte(take(8))}, take(4)
		p.Misses[i] = Miss{need, playlog.Cause{Reason: playlog.Reason(cause[0]), Key: console.StateKey(cause[1]), Index: le.Uint16(cause[2:])}}
	}
	if !ok || len(data) > 0 {
		return nil, errMalformed
	}
	return p, nil
}

// Check reports a description that a log's reader would not have passed on.
func (p *Plays) Check() error {
	var canonical []byte
	for i, description := range p.Descriptions {
		var parsed pipeline.Pipeline
		if err := parsed.UnmarshalBinary(description); err != nil {
			return fmt.Errorf("pipeline %d: %w", i, err)
		}
		if canonical = parsed.Append(canonical[:0]); !bytes.Equal(canonical, description) {
			return fmt.Errorf("pipeline %d is not in canonical form", i)
		}
	}
	return nil
}
