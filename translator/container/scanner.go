package container

import "io"

const maxWindow = 3 * lookAhead

// A Scanner finds the same shaders as Find in an input of any size, holding about 48 MiB
// of it at most. It reuses that memory from one input to the next. The zero value is ready.
type Scanner struct {
	window []byte
	search search
}

// Scan reads r to its end and calls yield for each shader, whose Code is valid only during
// the call. It stops at the first error of either.
func (s *Scanner) Scan(r io.Reader, yield func(Found) error) error {
	s.window, s.search = s.window[:0], search{}
	var position int64
	for {
		ended, err := s.fill(r)
		if err != nil {
			return err
		}
		limit := len(s.window)
		if !ended {
			limit -= lookAhead
		}
		s.search.run(s.window, position, limit, func(found Found) bool {
			err = yield(found)
			return err == nil
		})
		if ended || err != nil {
			return err
		}
		done := limit - lookBehind
		s.window = s.window[:copy(s.window, s.window[done:])]
		position += int64(done)
	}
}

// Whole returns the input of the last Scan, if it was small enough to be one shader.
func (s *Scanner) Whole() (data []byte, ok bool) {
	return s.window, len(s.window) <= MaxShaderSize // a longer input leaves lookAhead bytes
}

// SawCompressed reports whether the last Scan passed over what seemed to be a compressed shader.
func (s *Scanner) SawCompressed() bool { return s.search.sawCompressed }

// fill reads until the window is full or the input ends.
func (s *Scanner) fill(r io.Reader) (ended bool, err error) {
	for len(s.window) < maxWindow {
		if n := len(s.window); n == cap(s.window) {
			size := max(8*n, 128<<10)
			if size > maxWindow/2 {
				size = maxWindow
			}
			s.window = append(make([]byte, 0, size), s.window...)
		}
		n, err := r.Read(s.window[len(s.window):cap(s.window)])
		s.window = s.window[:len(s.window)+n]
		if err == io.EOF {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}
