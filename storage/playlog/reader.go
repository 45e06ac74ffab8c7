package playlog

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// Stuffing adds a byte to every 254.
const maxFrameSize = MaxRecordSize + MaxRecordSize/128

// A Visitor is given a log's sound records in order. Each is valid only during the call.
type Visitor struct {
	Miss func(*Miss) error
	Use  func(*Use) error // with a description that is valid and canonical
}

// Losses count the records that were passed over.
type Losses struct {
	Cut     int   // by a crash, or else damaged
	Invalid int   // whole, but wrong or from a later release
	Why     error // the first of those
}

// Read reads a log to its end in linear time, holding one record. An error is that of the file
// or the visitor, or says that the log has another version.
func Read(file io.Reader, v Visitor) (Losses, error) {
	r := reader{in: bufio.NewReader(file), visitor: v}
	head, err := r.in.Peek(len(Header))
	if err != nil && err != io.EOF {
		return Losses{}, err
	}
	if err := CheckHeader(head); err != nil {
		return Losses{}, err
	}
	for {
		err := r.nextFrame()
		if err != nil && err != io.EOF {
			return r.losses, err
		}
		if visitErr := r.visit(); visitErr != nil || err == io.EOF {
			return r.losses, visitErr
		}
	}
}

// CheckHeader reports a file whose first bytes show that Read cannot take it.
func CheckHeader(head []byte) error {
	switch {
	case !IsLog(head):
		return errors.New("not a play log")
	case string(head[:len(Header)]) != Header:
		return fmt.Errorf("the play log has format version %d, and this release reads version %d", head[len(signature)], Header[len(signature)])
	}
	return nil
}

type reader struct {
	in      *bufio.Reader
	visitor Visitor
	losses  Losses

	frame, description []byte
	state              console.State
}

// nextFrame reads up to a zero. Of a frame that is too long it keeps a part, which fails its checksum.
func (r *reader) nextFrame() error {
	for r.frame = r.frame[:0]; ; {
		part, err := r.in.ReadSlice(0)
		if err == nil {
			part = part[:len(part)-1]
		}
		if len(r.frame) <= maxFrameSize {
			r.frame = append(r.frame, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (r *reader) visit() error {
	if len(r.frame) == 0 || string(r.frame) == Header { // logs may be joined end to end
		return nil
	}
	record, ok := unframe(r.frame)
	if !ok {
		r.losses.Cut++
		return nil
	}
	var invalid error
	switch record[0] {
	case missKind:
		var m Miss
		if invalid = r.parseMiss(&m, record); invalid == nil {
			return r.visitor.Miss(&m)
		}
	case useKind:
		var u Use
		if invalid = r.parseUse(&u, record); invalid == nil {
			return r.visitor.Use(&u)
		}
	default:
		invalid = fmt.Errorf("a record is of kind %d, which this release does not know", record[0])
	}
	if r.losses.Invalid++; r.losses.Why == nil {
		r.losses.Why = invalid
	}
	return nil
}

// maxStateSize is that of the most facts that a pipeline's stage may have.
const maxStateSize = 1 + 13*pipeline.MaxFacts

func (r *reader) parseMiss(m *Miss, record []byte) error {
	if len(record) < missHeadSize {
		return errors.New("a miss is too short")
	}
	m.Cause = Cause{Reason(record[1]), console.StateKey(record[2]), le.Uint16(record[3:])}
	m.ISA, m.Stage, m.ID = contract.ISA(record[5]), contract.Stage(record[6]), contract.ID(record[7:])
	size, rest := le.Uint32(record[missHeadSize-4:]), record[missHeadSize:]
	if size > maxStateSize || int(size) >= len(rest) {
		return fmt.Errorf("the miss of %v has no code, or too much state", m.ID)
	}
	if m.State, m.Code = rest[:size], rest[size:]; contract.Sum(m.Code) != m.ID {
		return fmt.Errorf("the miss of %v has other code than its id covers", m.ID)
	}
	if err := r.state.UnmarshalBinary(m.State); err != nil {
		return fmt.Errorf("the miss of %v: %w", m.ID, err)
	}
	return nil
}

func (r *reader) parseUse(u *Use, record []byte) error {
	if len(record) < useHeadSize {
		return errors.New("a pipeline's record is too short")
	}
	var p pipeline.Pipeline
	if err := p.UnmarshalBinary(record[useHeadSize:]); err != nil {
		return fmt.Errorf("a pipeline: %w", err)
	}
	r.description = p.Append(r.description[:0])
	*u = Use{Run(le.Uint64(record[1:])), le.Uint32(record[9:]), r.description}
	return nil
}
