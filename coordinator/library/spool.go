package library

import (
	"bufio"
	"encoding/binary"
	"os"

	"shadercache/internal/mapped"
	"shadercache/internal/scratch"
	"shadercache/translator/contract"
)

// A spool keeps distinct descriptions of pipelines in a temporary file, since a game's logs may have
// any number. Each has a ticket of a few bytes, which stands for it meanwhile.
type spool struct {
	dir     string
	file    *os.File // nil until it is needed
	pending *bufio.Writer
	size    uint64
	offsets map[contract.ID]uint64
	mapping *mapped.File
}

// add returns a description's ticket: its offset and its size.
func (s *spool) add(description []byte) (ticket []byte, err error) {
	if s.file == nil {
		s.file, err = scratch.Create(s.dir)
		if err != nil {
			return nil, err
		}
		s.pending = bufio.NewWriterSize(s.file, 256<<10)
		s.offsets = map[contract.ID]uint64{}
	}
	id := contract.Sum(description)
	offset, known := s.offsets[id]
	if !known {
		offset = s.size
		s.offsets[id] = offset
		s.size += uint64(len(description))
		_, err = s.pending.Write(description)
	}
	ticket = binary.LittleEndian.AppendUint64(make([]byte, 0, 12), offset)
	return binary.LittleEndian.AppendUint32(ticket, uint32(len(description))), err
}

// seal ends the adding, and allows get.
func (s *spool) seal() (err error) {
	if s.file == nil {
		return nil
	}
	s.offsets = nil
	if err := s.pending.Flush(); err != nil {
		return err
	}
	s.mapping, err = mapped.Map(s.file)
	return err
}

// get returns bytes that are valid until close.
func (s *spool) get(ticket string) []byte {
	offset := binary.LittleEndian.Uint64([]byte(ticket))
	return s.mapping.Data[offset:][:binary.LittleEndian.Uint32([]byte(ticket[8:]))]
}

func (s *spool) close() {
	if s.mapping != nil {
		s.mapping.Close()
	}
	if s.file != nil {
		s.file.Close()
	}
}
