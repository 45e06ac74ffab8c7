// Package playlog is the format of what an emulator records while a game is played: the shaders
// that its cache missed, and the pipelines that it used. docs/reference/play-logs.md describes it.
package playlog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Header starts a log. Its last byte is the format's version.
const Header = "SHCPLAY\x01"

const (
	signature    = "SHCPLAY"
	checksumSize = 8

	// MaxRecordSize is room for the largest shader with the largest state.
	MaxRecordSize = 17 << 20
)

// The kinds of record. A reader passes over those that it does not know.
const (
	missKind = iota + 1
	useKind
)

var le = binary.LittleEndian

// IsLog reports whether a file that starts with these bytes is a play log, of any version.
func IsLog(head []byte) bool {
	return bytes.HasPrefix(head, []byte(signature)) && len(head) >= len(Header) && head[len(signature)] < ' '
}

// A Reason says why a lookup missed. Up to 6, the values are those of client.Reason.
type Reason uint8

// The reasons that come with a guard or a limit.
const (
	GuardFailed Reason = 5
	// StateUnknown is a guard on bits that the emulator did not give, which no new entry cures.
	StateUnknown Reason = 7
	// OverLimit is a module that passes one of the device's limits.
	OverLimit Reason = 8
)

var reasonNames = [...]string{
	"unknown", "not_found", "damaged", "old_vulkan", "missing_features", GuardFailed: "guard_failed", "unreadable", "state_unknown", "over_limit",
}

func (r Reason) String() string {
	if int(r) >= len(reasonNames) {
		r = 0
	}
	return reasonNames[r]
}

// A Cause is why a shader missed.
type Cause struct {
	Reason Reason
	// These name the word of the guard that failed. Index is 0 if the key is OfExpression.
	// For OverLimit, Index is the contract.Limit.
	Key   console.StateKey
	Index uint16
}

// Name gives the reason, with the limit if one is to blame.
func (c Cause) Name() string {
	if c.Reason == OverLimit {
		return fmt.Sprint(c.Reason, " ", contract.Limit(min(c.Index, math.MaxUint8)))
	}
	return c.Reason.String()
}

// Guard names the word as a state file would, or is empty if no guard is to blame.
func (c Cause) Guard() string {
	switch {
	case c.Reason != GuardFailed && c.Reason != StateUnknown:
		return ""
	case c.Index == 0:
		return c.Key.String()
	}
	return fmt.Sprintf("%v[%d]", c.Key, c.Index)
}

// A Miss is a shader that the cache lacked, with the state that it was needed for.
type Miss struct {
	Cause
	ID contract.ID // that was looked up
	contract.Shader
}

const missHeadSize = 1 + 6 + len(contract.ID{}) + 4

// AppendHead appends all of the miss's record but the code, which follows it.
func (m *Miss) AppendHead(dst []byte) []byte {
	dst = le.AppendUint16(append(dst, missKind, byte(m.Reason), byte(m.Key)), m.Index)
	dst = append(append(dst, byte(m.ISA), byte(m.Stage)), m.ID[:]...)
	return append(le.AppendUint32(dst, uint32(len(m.State))), m.State...)
}

// A Run is a random name for one opening of a log. With it, a run counts once however many
// copies of its records are submitted.
type Run uint64

// A Use is a run's first use of a pipeline.
type Use struct {
	Run         Run
	Position    uint32 // how many pipelines the run had used before
	Description []byte // in the binary form of package pipeline
}

const useHeadSize = 1 + 8 + 4

// AppendHead appends all of the use's record but the description, which follows it.
func (u *Use) AppendHead(dst []byte) []byte {
	return le.AppendUint32(le.AppendUint64(append(dst, useKind), uint64(u.Run)), u.Position)
}

// AppendFrame appends a record as the file holds it: with its checksum, stuffed so that it has
// no zero byte, and between two zeros. Whatever came before, a reader then finds its start.
func AppendFrame(dst, record []byte) []byte {
	dst = append(dst, 0, 1)
	lead := len(dst) - 1 // counts itself and the bytes that follow it
	for _, part := range [...][]byte{record, le.AppendUint64(nil, xxhash.Sum64(record))} {
		for _, b := range part {
			if b != 0 {
				dst[lead]++
				dst = append(dst, b)
			}
			if b == 0 || dst[lead] == 0xFF {
				lead, dst = len(dst), append(dst, 1)
			}
		}
	}
	return append(dst, 0)
}

// unframe undoes AppendFrame in place, for the bytes between the zeros.
func unframe(frame []byte) (record []byte, ok bool) {
	record = frame[:0]
	for len(frame) > 0 {
		lead := int(frame[0])
		if lead > len(frame) {
			return nil, false
		}
		record, frame = append(record, frame[1:lead]...), frame[lead:]
		if lead < 0xFF && len(frame) > 0 {
			record = append(record, 0)
		}
	}
	end := len(record) - checksumSize
	if end < 1 || xxhash.Sum64(record[:end]) != le.Uint64(record[end:]) {
		return nil, false
	}
	return record[:end], true
}
