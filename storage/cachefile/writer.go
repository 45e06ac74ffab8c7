package cachefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"shadercache/internal/durable"
	"shadercache/internal/scratch"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// An Entry says that a module translates a shader, under the guards in its reflection.
type Entry struct {
	Shader     contract.ID
	Module     contract.ID // as given to AddModule
	Reflection []byte      // in binary form; nil for another translator's module
	Files      []File
}

// A Link is an entry that names its stored blobs by their SHA-256, or by zero if absent.
type Link struct {
	Shader contract.ID
	Parts  [PartCount]contract.ID
}

// A Writer collects a cache in a temporary file, and keeps only a table and a batch of modules in
// memory. The same entries give the same bytes, in whatever order and however often they are added.
type Writer struct {
	info    Info
	spool   *os.File
	pending *bufio.Writer
	spooled int64

	blobs   blobList // the first stands for none
	byHash  blobSet
	modules blobSet
	entries []entry

	pipelines []storedPipeline
	lineage   uint32

	packer spvpack.Packer
	packed []byte

	// Modules are compressed on all cores while more arrive, and are stored a batch at a time.
	compressor             *zstd.Encoder
	compressing            errgroup.Group
	waiting, batch         []*batchedModule
	waitingSize, batchSize int
}

const (
	maxCompressors = 8
	taskSize       = 128 << 10 // most modules are too small to pay for a goroutine each
	maxBatchSize   = 4 << 20
)

type batchedModule struct {
	index blobIndex
	data  []byte // packed, and then compressed
}

type entry struct {
	shader contract.ID
	parts  [PartCount]blobIndex
}

// NewWriter starts a cache, with its temporary file in tempDir, or in the system's folder
// if that is empty. The caller must Close it.
func NewWriter(tempDir string, info Info) (*Writer, error) {
	if names := info.Game + info.Profile + info.Translator; len(names)+3 > maxInfoSize || strings.ContainsRune(names, 0) {
		return nil, fmt.Errorf("the names in a cache must have no zero byte, and fit %d bytes", maxInfoSize)
	}
	info.Contract = cmp.Or(info.Contract, contract.Version)
	compressors := min(runtime.GOMAXPROCS(0), maxCompressors)
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(compressors), zstd.WithEncoderCRC(false),
		zstd.WithSingleSegment(true), zstd.WithAllLitEntropyCompression(true))
	if err != nil {
		return nil, err
	}
	spool, err := scratch.Create(tempDir)
	if err != nil {
		return nil, err
	}
	w := &Writer{info: info, spool: spool, pending: bufio.NewWriterSize(spool, 256<<10), compressor: compressor}
	w.blobs.add(contract.ID{})
	w.byHash, w.modules = newBlobSet(&w.blobs), newBlobSet(&w.blobs)
	w.compressing.SetLimit(compressors)
	return w, nil
}

// Close removes the temporary file.
func (w *Writer) Close() error { return w.spool.Close() }

func (w *Writer) store(data []byte) (blobIndex, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if len(data) > MaxModuleSize {
		return 0, fmt.Errorf("a part of an entry has %d bytes, and may have %d", len(data), MaxModuleSize)
	}
	index := w.byHash.named(contract.Sum(data))
	b := w.blobs.at(index)
	if b.same != 0 {
		return index, nil
	}
	b.hash, b.spoolAt, b.size, b.same = xxhash.Sum64(data), w.spooled, uint32(len(data)), index
	w.spooled += int64(len(data))
	_, err := w.pending.Write(data)
	return index, err
}

// AddModule copies a module, before or after the entries that name it.
func (w *Writer) AddModule(id contract.ID, spirv []byte) error {
	if len(spirv) > MaxModuleSize {
		return fmt.Errorf("module %v has %d bytes, and may have %d", id, len(spirv), MaxModuleSize)
	}
	w.packed = w.packer.Pack(w.packed[:0], spirv)
	return w.AddPackedModule(id, w.packed)
}

// AddPackedModule is AddModule for what spvpack has made of a module that is within MaxModuleSize.
func (w *Writer) AddPackedModule(id contract.ID, packed []byte) error {
	index := w.modules.named(id)
	if w.blobs.at(index).same != 0 {
		return nil
	}
	w.waiting = append(w.waiting, &batchedModule{index, slices.Clone(packed)})
	w.waitingSize += len(packed)
	if w.waitingSize >= taskSize {
		w.compressWaiting()
	}
	if w.batchSize >= maxBatchSize {
		return w.storeBatch()
	}
	return nil
}

// compressWaiting moves the waiting modules to the batch, and starts compressing them.
func (w *Writer) compressWaiting() {
	task := w.waiting
	w.compressing.Go(func() error {
		var compressed []byte
		for _, m := range task {
			compressed = w.compressor.EncodeAll(m.data, compressed[:0])
			m.data = append(m.data[:0], compressed...)
		}
		return nil
	})
	w.batch = append(w.batch, task...)
	w.batchSize += w.waitingSize
	w.waiting, w.waitingSize = nil, 0
}

func (w *Writer) storeBatch() error {
	w.compressWaiting()
	_ = w.compressing.Wait() // compression cannot fail
	batch := w.batch
	w.batch, w.batchSize = nil, 0
	for _, m := range batch {
		stored, err := w.store(m.data)
		if err != nil {
			return err
		}
		w.blobs.at(m.index).same = cmp.Or(w.blobs.at(m.index).same, stored)
	}
	return nil
}

// AddEntry copies an entry.
func (w *Writer) AddEntry(e Entry) error {
	reflection, reflectionErr := w.store(e.Reflection)
	files, filesErr := w.store(encodeFiles(e.Files))
	w.entries = append(w.entries, entry{e.Shader, [PartCount]blobIndex{reflection, w.modules.named(e.Module), files}})
	return errors.Join(reflectionErr, filesErr)
}

// AddBlob copies a part of a Record, before or after the links that name it.
func (w *Writer) AddBlob(data []byte) error {
	_, err := w.store(data)
	return err
}

// HasBlob reports whether the blob with this SHA-256 has been added.
func (w *Writer) HasBlob(id contract.ID) bool { return w.blobs.at(w.byHash.find(id)).same != 0 }

// AddLink adds an entry of another cache, without unpacking its module.
func (w *Writer) AddLink(link Link) {
	e := entry{shader: link.Shader}
	for part, id := range link.Parts {
		if id != (contract.ID{}) {
			e.parts[part] = w.byHash.named(id)
		}
	}
	w.entries = append(w.entries, e)
}

// read appends a blob's content. The spool must have been flushed.
func (w *Writer) read(dst []byte, index blobIndex) ([]byte, error) {
	b, start := w.blobs.at(index), len(dst)
	dst = slices.Grow(dst, int(b.size))[:start+int(b.size)]
	_, err := w.spool.ReadAt(dst[start:], b.spoolAt)
	return dst, err
}

// WriteFile writes the cache to path, replacing any file there only when the new one is whole.
func (w *Writer) WriteFile(path string) error { return durable.WriteFile(path, w) }

// WriteTo writes the cache. It leaves out blobs and modules that no entry names.
func (w *Writer) WriteTo(out io.Writer) (int64, error) {
	if err := w.storeBatch(); err != nil {
		return 0, err
	}
	if err := w.pending.Flush(); err != nil {
		return 0, err
	}
	if err := w.sortEntries(); err != nil {
		return 0, err
	}
	return w.layOut().write(out)
}
