package dump

import (
	"cmp"
	"errors"
	"io"

	"shadercache/cli/dump/engine"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

// An archive inside a dump may be damaged without harm to the rest. Its checksum comes after its
// content, so nothing that it holds is passed on until then: a damaged shader may well translate.

// uncheckedFinds are those of an inner archive that has not yet been read to its end.
type uncheckedFinds struct {
	heldShaders
	dictionaries []extent // the files that hold them
	holding      bool
}

// A checkpoint counts all that is held back, so that what a damaged archive adds can be dropped.
type checkpoint struct {
	shaders, dictionaries, consoleShaders, siblings, setFiles int
}

func (r *reader) checkpoint() checkpoint {
	return checkpoint{
		shaders: len(r.unchecked.shaders), dictionaries: len(r.unchecked.dictionaries),
		consoleShaders: len(r.console.shaders), siblings: len(r.console.heldSiblings), setFiles: len(r.sets.held),
	}
}

func (r *reader) rollBack(to checkpoint) {
	r.unchecked.shaders = r.unchecked.shaders[:to.shaders]
	r.unchecked.dictionaries = r.unchecked.dictionaries[:to.dictionaries]
	r.console.shaders = r.console.shaders[:to.consoleShaders]
	r.console.heldSiblings = r.console.heldSiblings[:to.siblings]
	r.sets.forgetAfter(to.setFiles)
}

// innerArchive reads an archive that is not the dump itself, and notes it if it cannot be read.
func (r *reader) innerArchive(p place, kind fileKind, content io.Reader, whole *io.SectionReader) error {
	outer := &watched{Reader: content}
	err := r.archive(p, kind, outer, whole)
	if err == nil || r.yieldErr != nil || !costsOneArchive(err) {
		return err
	}
	// The fault may be that of an archive around this one, which shows it at the file's end.
	if whole == nil && outer.err == nil {
		_, _ = io.Copy(io.Discard, outer)
	}
	if outer.err != nil && outer.err != io.EOF {
		return outer.err
	}
	if inner, ok := errors.AsType[*Error](err); ok && inner.Path == p.path {
		err = inner.Err
	}
	cause := err.Error() + "; get a sound copy, or unpack what you can"
	if sound, ok := errors.AsType[engine.Unreadable](err); ok {
		cause = sound.Error()
	}
	r.count(p.path, true)
	r.noteUnreadArchive(p.path, cause)
	return nil
}

// costsOneArchive tells an archive's own faults from those of the disk, the caller or the whole dump.
func costsOneArchive(err error) bool {
	_, isDamage := errors.AsType[*damage](err)
	_, isUnreadable := errors.AsType[engine.Unreadable](err)
	return isDamage || isUnreadable || errors.Is(err, errFileLimit)
}

// watched keeps the first error of its reader, which a decompressor may hide.
type watched struct {
	io.Reader
	err error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// allOrNothing reads a part of an archive that stands or falls together. If the archive is the
// dump itself, nothing need be held back, since a fault then fails the whole.
func (r *reader) allOrNothing(archive place, read func() error) error {
	if archive.path == "" {
		return read()
	}
	u := &r.unchecked
	before, wasHolding := r.checkpoint(), u.holding
	u.holding = true
	err := read()
	u.holding = wasHolding
	if err != nil {
		r.rollBack(before)
		return err
	}
	if wasHolding {
		return nil
	}
	return r.releaseChecked()
}

// learnDictionaries waits for any archive around the file, since a damaged dictionary would spoil sound files.
func (r *reader) learnDictionaries(file []byte) error {
	u := &r.unchecked
	if !u.holding {
		r.engines.Learn(file)
		return nil
	}
	held, err := u.spool.add(file)
	u.dictionaries = append(u.dictionaries, held)
	return err
}

func (r *reader) releaseChecked() error {
	u := &r.unchecked
	for _, held := range u.dictionaries {
		file, err := u.spool.read(held)
		if err != nil {
			return err
		}
		r.engines.Learn(file)
	}
	for _, h := range u.shaders {
		s := contract.Shader{ISA: h.isa, Stage: h.stage}
		var err error
		if s.Code, err = u.spool.read(h.code); err != nil {
			return err
		}
		if h.state.size > 0 {
			if s.State, err = u.spool.read(h.state); err != nil {
				return err
			}
		}
		if err := r.emit(h.path, container.Found{Shader: s, Offset: h.offset}, nil); err != nil {
			return err
		}
	}
	u.shaders, u.dictionaries = u.shaders[:0], u.dictionaries[:0]
	u.spool.reset()
	return nil
}
