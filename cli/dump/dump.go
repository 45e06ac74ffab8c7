// Package dump reads shader dumps as people make them: folders, loose files and archives,
// nested or on standard input. It goes by content, never by name, reads each file once in
// bounded memory, and unpacks nothing to a path from an archive.
package dump

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"shadercache/cli/dump/engine"
	"shadercache/coordinator/wire"
	"shadercache/storage/fossilize"
	"shadercache/storage/playlog"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Shader is a shader and its place in a dump. Its Code is valid only until the function
// that it was given to returns.
type Shader struct {
	contract.Shader
	// Path is the file inside the dump, or the dump's own name if that is a loose file. It
	// is valid UTF-8 with forward slashes, and has an archive inside the dump as a folder.
	Path   string
	Offset int64 // of Code in that file
	// Game is set with Options.Library: the name of the top-level folder or archive that
	// holds the shader. It is empty for a file at the top level.
	Game string
	// Loose is set if the dump is one file, and not an archive of files. An engine's file counts as one.
	Loose bool
	// Missed is set for a shader from a play log.
	Missed *playlog.Cause
}

// Place says where the shader is, as "water.dxbc" or "fx/all.fxo@0x1c0".
func (s *Shader) Place() string {
	if s.Offset == 0 {
		return s.Path
	}
	return fmt.Sprintf("%s@%#x", s.Path, s.Offset)
}

// Stats count what a dump held. An archive counts as the files inside it.
type Stats struct {
	Files    int
	Skipped  int // files with no shader
	Shaders  int
	Logs     int   // play logs, which are never skipped
	Captures int   // Fossilize archives, likewise
	Bytes    int64 // read from the dump as it is stored
	Loose    bool  // the dump is one file, and not an archive of files
	// Games goes by Shader.Game. It has every game of a library, even one with no file.
	Games map[string]*wire.LeftOut
	// Products counts those of Skipped that an emulator made.
	Products map[Product]int
}

// Options are all optional.
type Options struct {
	Stdin    io.Reader // os.Stdin by default
	TempDir  string    // for a zip or 7z that is piped in or nested, and for what is held back
	Library  bool      // the dump holds a game per top-level folder or archive
	Limits   Limits
	Console  ConsoleOptions
	Logs     LogOptions
	Captures CaptureOptions
}

// Read calls yield for each shader in the dump at path, and stops at the first error.
//
// An archive's checksum comes after its content, so the shaders of a dump may be trusted
// only once Read has returned nil. A damaged archive inside the dump is no error: it gives
// nothing from its damaged part, and is named in the stats.
func Read(ctx context.Context, path string, opt Options, yield func(*Shader) error) (Stats, error) {
	r := &reader{opt: opt, name: printable(filepath.Base(path)), yield: yield}
	r.budget = budget{ctx: ctx, Limits: opt.Limits.orDefaults()}
	r.stats.Games, r.stats.Products = map[string]*wire.LeftOut{}, map[Product]int{}
	defer r.codecs.close()
	defer r.engines.Close()
	defer r.sets.close()
	r.console.spool.dir = opt.TempDir
	defer r.console.spool.close()
	r.unchecked.spool.dir = opt.TempDir
	defer r.unchecked.spool.close()

	var err error
	if path == Stdin {
		path, r.name = "standard input", "stdin"
		if opt.Stdin == nil {
			opt.Stdin = os.Stdin
		}
		err = r.file(place{}, r.budget.stored(opt.Stdin, -1), nil)
	} else {
		err = r.root(path)
	}
	if err == nil {
		err = r.readSets()
	}
	if err == nil {
		err = r.release()
	}
	r.stats.Bytes = r.budget.storedBytes
	switch {
	case r.yieldErr != nil:
		err = r.yieldErr
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil:
		err = fmt.Errorf("%s: %w", path, err)
	}
	return r.stats, err
}

// A reader is one call of Read.
type reader struct {
	opt      Options
	name     string // of the dump
	yield    func(*Shader) error
	yielding bool // so that a panic in yield is not blamed on an archive
	yieldErr error
	stats    Stats
	budget   budget
	codecs   codecs
	scanner  container.Scanner
	shader   Shader
	console  consoleFiles
	engines  engine.Reader
	sets     setFiles

	unchecked  uncheckedFinds
	lastUnread string
}

// A place is a file of the dump. The zero value is the dump itself.
type place struct {
	path   string
	depth  int    // archives and compressors around it
	onDisk string // its name there, if it is a regular file
}

// named gives the dump itself its own name as a path, once it is known to be one loose file.
func (r *reader) named(p place) place {
	if p.path == "" {
		p.path, r.stats.Loose = r.name, true
	}
	return p
}

func (p place) member(name string) place {
	if name = cleanName(name); p.path != "" {
		name = p.path + "/" + name
	}
	return place{path: name, depth: p.depth + 1}
}

// An Error is a fault in one file of a dump.
type Error struct {
	Path string // as in Shader
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("in %q: %v", e.Path, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// blame names the place of an error, unless a place inside it is named already.
func (p place) blame(err error) error {
	if _, named := errors.AsType[*Error](err); err == nil || named || p.path == "" {
		return err
	}
	return &Error{p.path, err}
}

// file reads one file to its end, whatever it is. If whole is not nil, it gives random
// access to the same bytes.
func (r *reader) file(p place, content io.Reader, whole *io.SectionReader) error {
	if set, ok := engine.SetOf(p.path); ok {
		return p.blame(r.holdSetFile(p, set, content))
	}
	return r.byContent(p, content, whole)
}

// byContent reads a file as what its first bytes show it to be.
func (r *reader) byContent(p place, content io.Reader, whole *io.SectionReader) error {
	head, err := readHead(content, r.codecs.head(p.depth))
	if err != nil {
		return p.blame(err)
	}
	content = io.MultiReader(bytes.NewReader(head), content)
	kind := identify(head)
	if kind == plainFile && playlog.IsLog(head) {
		return r.recording(p, playlog.CheckHeader(head), content, func() error { return r.playLog(p, content) })
	}
	if kind == plainFile && fossilize.IsArchive(head) && r.opt.Captures.End != nil {
		return r.recording(p, fossilize.CheckHeader(head), content, func() error { return r.capture(p, content, whole) })
	}
	if kind == plainFile {
		if format := engine.Identify(cmp.Or(p.path, r.name), head); format != nil {
			return p.blame(r.engineFile(p, format, content, whole))
		}
		return p.blame(r.plain(p, head, content))
	}
	if p.depth >= r.budget.Depth {
		return p.blame(r.budget.tooDeep())
	}
	if p.path == "" {
		return r.archive(p, kind, content, whole)
	}
	return p.blame(r.innerArchive(p, kind, content, whole))
}

// recording reads a play log or a capture, once any archive around it has been checked. One with a
// bad header costs only itself.
func (r *reader) recording(p place, badHeader error, content io.Reader, read func() error) error {
	switch {
	case r.unchecked.holding:
		return p.blame(r.holdSetFile(p, engine.Set{IsIndex: true}, content))
	case badHeader == nil || p.path == "":
		return p.blame(read())
	}
	r.count(p.path, true)
	r.noteUnread(p.path, badHeader.Error())
	_, err := io.Copy(io.Discard, content) // for the checksum of an archive around it
	return p.blame(err)
}

// plain searches a file that is not an archive.
func (r *reader) plain(p place, head []byte, content io.Reader) error {
	if p.path != "" {
		r.console.loose = ""
	}
	p = r.named(p)
	product, isProduct := identifyProduct(head)
	empty := true
	err := r.scanner.Scan(content, func(found container.Found) error {
		empty = false
		return r.found(p.path, found)
	})
	if err != nil {
		return err
	}
	r.count(p.path, empty)
	r.noteCompressed(p.path)
	if empty && hasCaptureExtension(p.path) && r.opt.Captures.End != nil {
		r.noteUnread(p.path, "it is named as a capture, but its header is missing or damaged")
	}
	if empty && isProduct {
		r.stats.Products[product]++
		return nil
	}
	data, whole := r.scanner.Whole()
	if whole && engine.HoldsDictionaries(p.path) {
		if err := r.learnDictionaries(data); err != nil {
			return err
		}
	}
	if empty && whole {
		return r.shaderless(p.path, data)
	}
	return nil
}

func (r *reader) emit(path string, found container.Found, missed *playlog.Cause) error {
	if r.stats.Shaders == r.budget.Shaders {
		return pastLimit("it has more than %d shaders", r.budget.Shaders)
	}
	r.stats.Shaders++
	r.shader = Shader{Shader: found.Shader, Path: path, Offset: found.Offset, Game: r.game(path), Loose: r.stats.Loose, Missed: missed}
	return r.call(func() error { return r.yield(&r.shader) })
}

// call runs a function of the caller's, whose error is not the dump's fault.
func (r *reader) call(yield func() error) error {
	r.yielding = true
	r.yieldErr = yield()
	r.yielding = false
	return r.yieldErr
}

// readHead fills head unless the file is shorter. Unlike io.ReadFull, it keeps a short
// file apart from a cut archive.
func readHead(content io.Reader, head []byte) ([]byte, error) {
	for filled := 0; filled < len(head); {
		n, err := content.Read(head[filled:])
		if filled += n; err == io.EOF {
			return head[:filled], nil
		} else if err != nil {
			return nil, err
		}
	}
	return head, nil
}
