package client

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"shadercache/storage/playlog"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

const (
	defaultBufferBytes = 16 << 20
	defaultFileBytes   = 256 << 20

	// maxLogKeys bounds the memory that finds repeats. A pipeline takes one key, and a miss two.
	maxLogKeys = 3 << 17
	// Registers that a shader ignores may differ at each draw. Once some of its states have been
	// learnt and hit, a later run has room for the others.
	maxMissesOfShader = 32
)

// LogLimits bound a log. A zero field means its default.
type LogLimits struct {
	BufferBytes int   // of records that wait to be written; 16 MiB
	FileBytes   int64 // 256 MiB
}

// A Log appends one run's misses and pipelines to a play log. It is safe for concurrent use, and
// Miss and Pipeline never wait for the file: a goroutine writes it. A nil Log records nothing.
type Log struct {
	limits LogLimits
	run    playlog.Run
	wake   chan struct{}
	ended  chan error

	mu        sync.Mutex
	waiting   [][]byte
	bytes     int // of waiting
	seen      map[uint64]struct{}
	pipelines uint32
	dropped   int
	closed    bool
}

// OpenLog starts a run at the end of the log at path, which it creates if need be. It refuses a
// file that is something else.
func OpenLog(path string, limits LogLimits) (*Log, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	size, err := startLog(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newLog(file, size, limits), nil
}

// startLog writes whatever the file lacks of its header, and returns its size.
func startLog(file *os.File) (int64, error) {
	head, err := io.ReadAll(io.LimitReader(file, int64(len(playlog.Header))))
	if err != nil {
		return 0, err
	}
	rest, ok := strings.CutPrefix(playlog.Header, string(head))
	if !ok {
		return 0, errors.New("the file is not a play log of this version")
	}
	if _, err := file.WriteString(rest); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekEnd)
}

func newLog(file io.WriteCloser, size int64, limits LogLimits) *Log {
	var run [8]byte
	rand.Read(run[:])
	l := &Log{
		limits: LogLimits{cmp.Or(limits.BufferBytes, defaultBufferBytes), cmp.Or(limits.FileBytes, defaultFileBytes)},
		run:    playlog.Run(binary.LittleEndian.Uint64(run[:])),
		wake:   make(chan struct{}, 1), ended: make(chan error, 1), seen: map[uint64]struct{}{},
	}
	go func() { l.ended <- errors.Join(l.drain(file, size), file.Close()) }()
	return l
}

// drain goes on after a failed write, since a full disk may clear. It returns the first error.
func (l *Log) drain(file io.Writer, size int64) (failure error) {
	var frame []byte
	for range l.wake {
		l.mu.Lock()
		records := l.waiting
		l.waiting, l.bytes = nil, 0
		l.mu.Unlock()
		lost := 0
		for _, record := range records {
			if frame = playlog.AppendFrame(frame[:0], record); size+int64(len(frame)) > l.limits.FileBytes {
				lost++
				continue
			}
			n, err := file.Write(frame)
			if size += int64(n); err != nil {
				lost, failure = lost+1, cmp.Or(failure, err)
			}
		}
		l.mu.Lock()
		l.dropped += lost
		l.mu.Unlock()
	}
	return failure
}

// Close writes what is waiting, and returns the first error of any write.
func (l *Log) Close() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return os.ErrClosed
	}
	l.closed = true
	close(l.wake)
	l.mu.Unlock()
	return <-l.ended
}

// Dropped counts the times that a record was lost to a limit or a failed write.
func (l *Log) Dropped() int {
	if l == nil {
		return 0
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dropped
}

// Miss records why a query misses, with the shader's code and the state that a translation
// needs. It ignores a query that hits, and a repeat. The cache may be nil.
func (l *Log) Miss(cache *Cache, q Query, code []byte) {
	if l == nil {
		return
	}
	_, m := cache.observe(q)
	if m == nil {
		return
	}
	head := m.AppendHead(nil)
	key, shader := xxhash.Sum64(head), xxhash.Sum64(q.Shader[:])
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.has(key) {
		return
	}
	for n := range uint64(maxMissesOfShader) {
		if !l.has(shader + n) {
			l.enqueue(head, code, key, shader+n)
			return
		}
	}
	l.dropped++
}

// Pipeline records a pipeline's first use in this run, and ignores a repeat. Call it then even
// if the pipeline was built from the cache's list, so that the ranking learns of the use.
//
// For console shaders, give each stage's live state, in the order of p.Stages. It replaces the
// stage's State. The cache may be nil.
func (l *Log) Pipeline(cache *Cache, p *pipeline.Pipeline, live ...*console.Live) {
	if l == nil {
		return
	}
	used := *p
	used.Stages = slices.Clone(p.Stages)
	for i := range min(len(live), len(used.Stages)) {
		if stage := &used.Stages[i]; live[i] != nil {
			stage.State, _ = cache.observe(Query{Shader: stage.Shader, Stage: stage.Stage, Live: live[i]})
		}
	}
	description := used.Append(nil)
	key := xxhash.Sum64(description)
	l.mu.Lock()
	defer l.mu.Unlock()
	use := playlog.Use{Run: l.run, Position: l.pipelines}
	if !l.has(key) && l.enqueue(use.AppendHead(nil), description, key) {
		l.pipelines++
	}
}

func (l *Log) has(key uint64) bool {
	_, seen := l.seen[key]
	return seen
}

// enqueue remembers a record's keys only if there is room for it, so that a repeat tries again.
func (l *Log) enqueue(head, body []byte, keys ...uint64) bool {
	size := len(head) + len(body)
	if l.closed || size > min(l.limits.BufferBytes-l.bytes, playlog.MaxRecordSize) || len(l.seen)+len(keys) > maxLogKeys {
		l.dropped++
		return false
	}
	for _, key := range keys {
		l.seen[key] = struct{}{}
	}
	l.waiting, l.bytes = append(l.waiting, slices.Concat(head, body)), l.bytes+size
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return true
}
