package worker

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"sync/atomic"
)

// fullSightings counts the times that this process has found the temporary folder full.
var fullSightings atomic.Int64

// A diskWatch tells whether the temporary folder filled up while a command ran. Many programs
// ignore a failed write and succeed, and nothing in a side file shows that it was cut.
//
// Another thread may free its own files before this one looks. But every thread looks before it
// frees anything, so one of them has then seen the folder full.
type diskWatch struct {
	dir       string
	sightings int64
}

func watchDisk(dir string) diskWatch { return diskWatch{dir, fullSightings.Load()} }

func (w diskWatch) check() error {
	if isFull(w.dir) {
		fullSightings.Add(1)
	}
	if fullSightings.Load() != w.sightings {
		return fmt.Errorf("the temporary folder %s ran full; make room there, or set TMPDIR", filepath.Dir(w.dir))
	}
	return nil
}

// shortageMessage matches what C libraries say under LC_ALL=C when the machine runs short, and
// what the runtimes of C++, Rust, Go, Python, Java, .NET and the shells say.
var shortageMessage = regexp.MustCompile(`(?i)no space left|quota exceeded|file too large|file size limit|disk (is )?full|` +
	`not enough (memory|space|disk)|insufficient (memory|disk)|out.?of.?memory|memory exhausted|memoryerror|bad_alloc|` +
	`(cannot|can't|could not|couldn't|unable to|failed to) (allocate|reserve) .{0,40}(memory|bytes|space)|` +
	`memory allocation .{0,40}fail|failed to map segment|\bENO(MEM|SPC)\b|` +
	`too many open files|resource temporarily unavailable|(cannot|can't) fork`)

// tailSize is how much of the end of a command's messages is searched for a shortage.
const tailSize = 16 << 10

// messages keeps the start and the end of what a command writes to standard error.
type messages struct{ head, tail []byte }

func (m *messages) Write(data []byte) (int, error) {
	m.head = append(m.head, data[:min(len(data), maxReason-len(m.head))]...)
	m.tail = append(m.tail, data...)
	m.tail = m.tail[max(0, len(m.tail)-tailSize):]
	return len(data), nil
}

// shortage returns a line that tells of a want of memory, disk or the like, or nil.
func (m *messages) shortage() []byte {
	for _, text := range [][]byte{m.head, m.tail} {
		for line := range bytes.Lines(text) {
			if shortageMessage.Match(line) {
				return line
			}
		}
	}
	return nil
}
