package dump

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"shadercache/cli/dump/engine"
	"shadercache/translator/container"
)

// engineFile reads a file that seems to be an engine's. If it turns out not to be, or cannot be
// read at all, it is searched like any other file.
func (r *reader) engineFile(p place, format *engine.Format, content io.Reader, whole *io.SectionReader) error {
	if format.NeedsDictionaries() && p.path != "" && !r.sets.reading {
		return r.holdSetFile(p, engine.Set{IsIndex: true}, content)
	}
	return r.withRandomAccess(content, whole, func(whole *io.SectionReader) error {
		sink := &engineSink{reader: r, place: r.named(p), format: format}
		files := r.stats.Files
		err := r.engines.Read(format, sink.place.path, whole, sink)
		hasMembers := r.stats.Files > files
		if err != nil && !errors.Is(err, engine.ErrOtherFormat) {
			if fatal := sink.Failed("", err); fatal != nil {
				return fatal
			}
		}
		switch {
		case hasMembers:
			return nil
		case (err != nil || sink.failed) && !sink.found:
			return r.plain(p, nil, io.NewSectionReader(whole, 0, whole.Size()))
		}
		r.count(sink.place.path, !sink.found)
		return nil
	})
}

// An engineSink takes what one engine's file holds.
type engineSink struct {
	*reader
	place  place
	format *engine.Format
	found  bool // some shader, in a block of the file's own
	failed bool // some part was not read
}

func (s *engineSink) inner(name string) place {
	if name == "" {
		return s.place
	}
	return s.place.member(name)
}

func (s *engineSink) Search(name string, plain io.Reader) error {
	path := s.inner(name).path
	err := s.scanner.Scan(plain, func(found container.Found) error {
		s.found = true
		return s.reader.found(path, found)
	})
	if err == nil {
		s.noteCompressed(s.place.path)
	}
	return err
}

func (s *engineSink) Member(name string, content *io.SectionReader) error {
	if s.place.depth >= s.budget.Depth {
		return s.budget.tooDeep()
	}
	if err := s.budget.admit(0); err != nil {
		return err
	}
	return s.file(s.place.member(name), content, content)
}

func (s *engineSink) Skip(name string) error {
	s.count(s.inner(name).path, true)
	return s.budget.admit(0)
}

func (s *engineSink) Spend(bytes int) error { return s.budget.spend(&s.budget.engineBytes, bytes) }

func (s *engineSink) Companion(name string) (*io.SectionReader, error) {
	return s.openHeld(path.Join(path.Dir(s.place.path), name))
}

// Failed notes a fault of the file, and passes on those that are not its own.
func (s *engineSink) Failed(name string, err error) error {
	// A decompressor may hide the error that it was given, so the usual ones are asked for anew.
	if fatal := cmp.Or(s.yieldErr, s.Spend(0)); fatal != nil {
		return fatal
	}
	if _, fromDisk := errors.AsType[*fs.PathError](err); fromDisk || errors.Is(err, ErrLimit) {
		return err
	}
	s.failed = true
	path := s.inner(name).path
	if inner, ok := errors.AsType[*Error](err); ok {
		path, err = inner.Path, inner.Err
	}
	if sound, ok := errors.AsType[engine.Unreadable](err); ok {
		s.noteUnread(path, sound.Error())
		return nil
	}
	fault := fmt.Sprintf("damaged (%v)", err)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		fault = "truncated or damaged"
	}
	s.noteUnread(path, fmt.Sprintf("the %s file is %s: verify the game's files, and submit it again", s.format.Name, fault))
	return nil
}

// noteCompressed follows a search, which may have passed over shaders in an unknown compression.
func (r *reader) noteCompressed(path string) {
	if r.scanner.SawCompressed() {
		r.noteUnread(path, "it holds shaders that are compressed in a way that is not known: "+engine.DumpInstead)
	}
}
