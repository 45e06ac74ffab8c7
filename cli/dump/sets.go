package dump

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/cli/dump/engine"
	"shadercache/internal/scratch"
)

// setFiles holds back the files of archives that come in several, such as a .utoc and its .ucas,
// since they may come in any order, files that need a dictionary from elsewhere in the dump, and
// the logs and captures of inner archives.
// Those that are not on disk are copied to a temporary file.
type setFiles struct {
	held    []*heldFile
	byPath  map[string]*heldFile // in lower case
	spool   *os.File
	opened  []*heldFile
	reading bool // every other file has been read
}

type heldFile struct {
	place   place
	set     engine.Set
	content *io.SectionReader // nil while a file on disk is closed
	disk    *os.File
	hides   *heldFile // an earlier one of the same path
}

func (s *setFiles) add(h *heldFile) {
	if s.byPath == nil {
		s.byPath = map[string]*heldFile{}
	}
	s.held = append(s.held, h)
	key := strings.ToLower(h.place.path)
	h.hides = s.byPath[key]
	s.byPath[key] = h
}

// forgetAfter keeps only the first files.
func (s *setFiles) forgetAfter(files int) {
	for _, h := range slices.Backward(s.held[files:]) {
		s.byPath[strings.ToLower(h.place.path)] = h.hides
	}
	s.held = s.held[:files]
}

func (s *setFiles) closeOpened() {
	for _, h := range s.opened {
		h.disk.Close()
		h.content = nil
	}
	s.opened = s.opened[:0]
}

func (s *setFiles) close() {
	s.closeOpened()
	if s.spool != nil {
		s.spool.Close()
	}
}

func (r *reader) holdSetFile(p place, set engine.Set, content io.Reader) (err error) {
	s, h := &r.sets, &heldFile{place: p, set: set}
	s.add(h)
	if p.onDisk != "" {
		return nil
	}
	if s.spool == nil {
		if s.spool, err = scratch.Create(r.opt.TempDir); err != nil {
			return err
		}
	}
	at, err := s.spool.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	size, err := io.Copy(s.spool, content)
	h.content = io.NewSectionReader(s.spool, at, size)
	return err
}

// holdLooseSet takes the whole of a set, of which the user named one file.
func (r *reader) holdLooseSet(name string, set engine.Set) error {
	entries, err := os.ReadDir(filepath.Dir(name))
	for _, entry := range entries {
		p := place{path: printable(entry.Name()), onDisk: filepath.Join(filepath.Dir(name), entry.Name())}
		if other, ok := engine.SetOf(p.path); ok && other.Index == set.Index && !entry.IsDir() {
			r.sets.add(&heldFile{place: p, set: other})
		}
	}
	r.stats.Loose = true
	return withoutPath(err)
}

func (r *reader) openHeld(name string) (*io.SectionReader, error) {
	h := r.sets.byPath[strings.ToLower(name)]
	if h == nil {
		return nil, missingFromSet(name)
	}
	return r.open(h)
}

func missingFromSet(name string) error {
	return engine.Unreadable(fmt.Sprintf("%s is not beside it: submit the folder that has both", path.Base(name)))
}

func (r *reader) open(h *heldFile) (_ *io.SectionReader, err error) {
	if h.content != nil {
		return h.content, nil
	}
	if h.disk, err = os.Open(h.place.onDisk); err != nil {
		return nil, err
	}
	r.sets.opened = append(r.sets.opened, h)
	info, err := h.disk.Stat()
	if err != nil {
		return nil, err
	}
	h.content = io.NewSectionReader(r.budget.stored(h.disk, info.Size()), 0, info.Size())
	return h.content, nil
}

// readSets reads the files that were held back. A data file is read through its index, if it has one.
func (r *reader) readSets() error {
	r.sets.reading = true
	for i := 0; i < len(r.sets.held); i++ { // a set may hold another
		h := r.sets.held[i]
		if !h.set.IsIndex && r.sets.byPath[h.set.Index] != nil {
			continue
		}
		if !h.set.IsIndex {
			r.noteUnread(h.place.path, missingFromSet(h.set.Index).Error())
		}
		content, err := r.open(h)
		if err == nil {
			err = r.byContent(h.place, io.NewSectionReader(content, 0, content.Size()), content)
		}
		r.sets.closeOpened()
		if err != nil {
			return h.place.blame(err)
		}
	}
	return nil
}
