package dump

import (
	"os"
	"slices"

	"shadercache/internal/scratch"
)

const spoolMemory = 16 << 20

// A spool keeps bytes that are held back: the latest in memory, the rest in a
// temporary file.
type spool struct {
	dir     string
	file    *os.File
	written int64
	tail    []byte
}

// An extent is a run of bytes in a spool.
type extent struct {
	at   int64
	size int
}

// heldData is a whole file in a spool.
type heldData struct {
	path    string
	content extent
}

func (s *spool) add(data []byte) (extent, error) {
	if len(s.tail) >= spoolMemory {
		if err := s.flush(); err != nil {
			return extent{}, err
		}
	}
	e := extent{s.written + int64(len(s.tail)), len(data)}
	s.tail = append(s.tail, data...)
	return e, nil
}

func (s *spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = scratch.Create(s.dir); err != nil {
			return err
		}
	}
	_, err = s.file.WriteAt(s.tail, s.written)
	s.written, s.tail = s.written+int64(len(s.tail)), s.tail[:0]
	return err
}

func (s *spool) read(e extent) ([]byte, error) {
	if e.at >= s.written {
		return slices.Clip(s.tail[e.at-s.written:][:e.size]), nil
	}
	data := make([]byte, e.size)
	_, err := s.file.ReadAt(data, e.at)
	return data, err
}

// reset empties the spool, and keeps its room.
func (s *spool) reset() { s.written, s.tail = 0, s.tail[:0] }

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}
