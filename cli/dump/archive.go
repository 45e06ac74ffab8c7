package dump

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path"

	"github.com/bodgit/sevenzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"shadercache/cli/dump/engine"
	"shadercache/internal/scratch"
)

const errEncrypted engine.Unreadable = "it is encrypted: unpack it, and submit the folder"

var errNoDirectory = errors.New("the list of files at its end cannot be read")

// A damage error is one that an archive's reader or decompressor gave.
type damage struct {
	kind fileKind
	err  error
}

func (d *damage) Unwrap() error { return d.err }

func (d *damage) Error() string {
	if errors.Is(d.err, io.ErrUnexpectedEOF) {
		return fmt.Sprintf("the %s archive is truncated", d.kind)
	}
	if errors.Is(d.err, errNoDirectory) {
		return fmt.Sprintf("the %s archive is truncated, damaged or one part of several: %v", d.kind, d.err)
	}
	return fmt.Sprintf("the %s archive is damaged: %v", d.kind, d.err)
}

// damaged blames an archive for an error, unless the error came from around it.
func damaged(kind fileKind, err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	if outer, ok := errors.AsType[*damage](err); ok {
		return outer
	}
	if errors.Is(err, errEncrypted) {
		return errEncrypted
	}
	if needsLargeWindow(err) {
		return errWindow
	}
	if _, fromDisk := errors.AsType[*fs.PathError](err); fromDisk || errors.Is(err, ErrLimit) {
		return err
	}
	return &damage{kind, err}
}

// blaming passes its reader's errors through damaged.
type blaming struct {
	io.Reader
	kind fileKind
}

func (b blaming) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	return n, damaged(b.kind, err)
}

// unending is for where the end of the input can only be a cut.
func unending(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (r *reader) archive(p place, kind fileKind, content io.Reader, whole *io.SectionReader) error {
	switch kind {
	case tarFile:
		r.enter(p)
		return r.allOrNothing(p, func() error { return r.tar(p, r.codecs.buffer(p.depth, content)) })
	case rarFile:
		return engine.Unreadable("RAR archives are not read: unpack it, and submit the folder")
	case zipFile, sevenZip:
		r.enter(p)
		return r.withRandomAccess(content, whole, func(archive *io.SectionReader) error {
			if kind == zipFile {
				return r.zip(p, archive)
			}
			return r.allOrNothing(p, func() error { return r.sevenZip(p, archive) })
		})
	}
	stream, err := r.codecs.decompress(p.depth, kind, content)
	if err != nil {
		return damaged(kind, unending(err))
	}
	return r.allOrNothing(p, func() error {
		return r.file(place{path: p.path, depth: p.depth + 1}, r.budget.stream(blaming{stream, kind}), nil)
	})
}

// withRandomAccess gives read the whole of a file, by way of a temporary copy if it is a stream.
func (r *reader) withRandomAccess(content io.Reader, whole *io.SectionReader, read func(*io.SectionReader) error) error {
	if whole != nil {
		return read(whole)
	}
	spool, err := scratch.Create(r.opt.TempDir)
	if err != nil {
		return err
	}
	defer spool.Close()
	size, err := io.Copy(spool, content)
	if err != nil {
		return err
	}
	return read(io.NewSectionReader(spool, 0, size))
}

// tarInput makes the blocks that end a tar compulsory. Without them, archive/tar takes a
// cut between two members for the end.
type tarInput struct {
	*bufio.Reader
	position int64
}

func (t *tarInput) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	t.position += int64(n)
	return n, unending(err)
}

// tar reads to the very end of its input, so that a compressor around it checks its sum.
func (r *reader) tar(p place, content *bufio.Reader) error {
	input := &tarInput{Reader: content}
	members, last := tar.NewReader(input), ""
	for {
		header, err := members.Next()
		if err == io.EOF {
			// After the padding comes nothing, or another tar that was appended.
			if err = skipZeros(content); err == io.EOF {
				return nil
			} else if err == nil {
				members = tar.NewReader(input)
				continue
			}
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			if last == "" {
				return damaged(tarFile, err)
			}
			return fmt.Errorf("after %q, near byte %d: %w", cleanName(last), input.position, damaged(tarFile, err))
		}
		last = header.Name
		if err := r.tarMember(p, header, members); err != nil {
			return err
		}
	}
}

func (r *reader) tarMember(archive place, header *tar.Header, content io.Reader) error {
	p := archive.member(header.Name)
	if err := r.budget.admit(uint64(header.Size)); err != nil {
		return p.blame(err)
	}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		return r.file(p, r.budget.member(blaming{content, tarFile}), nil)
	case tar.TypeDir:
		r.enter(p)
		return nil
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeLink, tar.TypeSymlink:
		// A link has no content. Within a game that loses nothing, as its target is read.
		target := header.Linkname
		if header.Typeflag == tar.TypeSymlink {
			target = path.Join(path.Dir(header.Name), target)
		}
		if game := r.game(archive.member(target).path); game != "" && game != r.game(p.path) {
			return p.blame(fmt.Errorf("it is a link into another game, %q: unpack the library, and submit the folder", game))
		}
	}
	r.count(p.path, true)
	return nil
}

// skipZeros returns io.EOF if nothing but zeros is left.
func skipZeros(content *bufio.Reader) error {
	for {
		b, err := content.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return content.UnreadByte()
		}
	}
}

// zip goes on past a fault in a member of an inner archive, since each is compressed and checked apart.
func (r *reader) zip(archive place, content *io.SectionReader) error {
	members, err := zip.NewReader(content, content.Size())
	if errors.Is(err, zip.ErrFormat) {
		return &damage{zipFile, errNoDirectory}
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(zipFile, unending(err))
	}
	members.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstdOptions...))
	var firstFault error
	for _, file := range members.File {
		err := r.allOrNothing(archive, func() error { return r.zipMember(archive.member(file.Name), file) })
		if err != nil && (archive.path == "" || r.yieldErr != nil || !costsOneArchive(err)) {
			return err
		}
		firstFault = cmp.Or(firstFault, err)
	}
	return firstFault
}

func (r *reader) zipMember(p place, file *zip.File) error {
	return r.member(p, zipFile, file.Mode(), file.UncompressedSize64, file.CRC32, func() (io.ReadCloser, error) {
		if file.Flags&1 != 0 {
			return nil, errEncrypted
		}
		content, err := openZipMember(file)
		if errors.Is(err, zip.ErrAlgorithm) {
			return nil, engine.Unreadable(fmt.Sprintf("zip compression method %d is not read: unpack it, and submit the folder", file.Method))
		}
		return content, damaged(zipFile, unending(err))
	})
}

func (r *reader) sevenZip(archive place, content *io.SectionReader) (err error) {
	defer func() {
		// The library indexes by what the archive's header says, without checking all of it.
		if r.yielding {
			return
		}
		if fault := recover(); fault != nil {
			err = &damage{sevenZip, fmt.Errorf("its header is inconsistent (%v)", fault)}
		}
	}()
	members, err := sevenzip.NewReader(content, content.Size())
	if err != nil {
		return damaged(sevenZip, unending(err))
	}
	for _, file := range members.File {
		err := r.member(archive.member(file.Name), sevenZip, file.Mode(), file.UncompressedSize, file.CRC32, func() (io.ReadCloser, error) {
			content, err := file.Open()
			return content, damaged(sevenZip, unending(err))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// member reads an entry of a zip or 7z.
func (r *reader) member(p place, kind fileKind, mode fs.FileMode, size uint64, sum uint32, open func() (io.ReadCloser, error)) error {
	if err := r.budget.admit(size); err != nil {
		return p.blame(err)
	}
	if mode.IsDir() && size == 0 {
		r.enter(p)
		return nil
	}
	content, err := open()
	if err != nil {
		return p.blame(err)
	}
	defer content.Close()
	return r.file(p, r.budget.member(blaming{&summing{Reader: content, left: size, want: sum}, kind}), nil)
}

// summing checks a member's size and CRC, which the 7z library and our own zip methods do not.
type summing struct {
	io.Reader
	left      uint64
	sum, want uint32 // want is 0 if the archive has none
}

func (s *summing) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if uint64(n) > s.left {
		return 0, errors.New("a file is longer than its header says")
	}
	s.left -= uint64(n)
	s.sum = crc32.Update(s.sum, crc32.IEEETable, p[:n])
	switch {
	case err == io.EOF && s.left != 0:
		err = io.ErrUnexpectedEOF
	case err == io.EOF && s.want != 0 && s.sum != s.want:
		err = errors.New("checksum error")
	}
	return n, err
}
