package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A FrameKind starts each frame of an export, before its size and its payload. An export
// is a header, every entry, every module that they name, the pipelines, and an end, in that order. An export
// of captures has objects in place of entries, and a variant's id before each pipeline. Between the header
// and the end of a compiled cache are only outcomes, and then the driver's entries.
type FrameKind byte

// The values of FrameKind.
const (
	HeaderFrame   FrameKind = 'H' // an ExportHeader in JSON
	EntryFrame    FrameKind = 'E' // an Entry
	ObjectFrame   FrameKind = 'O' // a captured object that is not a module
	ModuleFrame   FrameKind = 'M' // a module id, then the module as spvpack packed it
	PipelineFrame FrameKind = 'P' // a pipeline in its binary form; these are in order of rank
	OutcomeFrame  FrameKind = 'C' // the id of a warm.Pipeline, then why it failed unless it is compiled
	DriverFrame   FrameKind = 'D' // a mesa.Entry
	ErrorFrame    FrameKind = 'X' // in place of the rest: an HTTP status in two bytes, then a message
	EndFrame      FrameKind = 'Z'
)

// An ExportHeader says what follows.
type ExportHeader struct {
	Game    string      `json:"game"`
	Profile Profile     `json:"profile"`
	Counts  GameProfile `json:"counts"`
	// Pipelines is counted by the receiver, since only the last entry settles it.
	Pipelines int `json:"-"`
}

// An Entry is one built shader of an export.
type Entry struct {
	Shader, Module contract.ID
	// Rank is 0 for a shader's only entry. Several entries are ranked from 1, in an order
	// that does not depend on how they were built.
	Rank   uint32
	Name   []byte // the dump's name for it, given only for an external profile
	Detail []byte // binary reflection, or a Foreign
}

const entryHeaderSize = 2*len(contract.ID{}) + 4 + 2

// AppendTo appends the payload of the entry's frame.
func (e *Entry) AppendTo(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(append(append(dst, e.Shader[:]...), e.Module[:]...), e.Rank)
	dst = binary.LittleEndian.AppendUint16(dst, uint16(len(e.Name)))
	return append(append(dst, e.Name...), e.Detail...)
}

// ParseEntry reads a payload, into which the entry then points.
func ParseEntry(payload []byte) (Entry, error) {
	if len(payload) >= entryHeaderSize {
		nameSize, rest := int(binary.LittleEndian.Uint16(payload[entryHeaderSize-2:])), payload[entryHeaderSize:]
		if nameSize <= len(rest) {
			return Entry{
				Shader: contract.ID(payload), Module: contract.ID(payload[len(contract.ID{}):]),
				Rank: binary.LittleEndian.Uint32(payload[entryHeaderSize-6:]),
				Name: rest[:nameSize], Detail: rest[nameSize:],
			}, nil
		}
	}
	return Entry{}, errors.New("an entry of the export is cut short")
}

// WriteFrame writes one frame.
func WriteFrame(w io.Writer, kind FrameKind, payload []byte) error {
	if _, err := w.Write(binary.LittleEndian.AppendUint32([]byte{byte(kind)}, uint32(len(payload)))); err != nil {
		return err
	}
	_, err := w.Write(payload)
	return err
}

// ReadFrame reads one frame into buffer, which it grows as needed.
func ReadFrame(r io.Reader, buffer []byte) (FrameKind, []byte, error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.LittleEndian.Uint32(head[1:])
	if size > 2*pack.MaxItemSize {
		return 0, nil, fmt.Errorf("a frame of the export claims %d bytes", size)
	}
	buffer = slices.Grow(buffer[:0], int(size))[:size]
	_, err := io.ReadFull(r, buffer)
	return FrameKind(head[0]), buffer, err
}
