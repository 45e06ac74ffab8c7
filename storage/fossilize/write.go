package fossilize

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// A Writer streams an archive, under the hashes that Fossilize itself would give its objects, and
// writes each object once. After an error it writes nothing, and each call returns that error.
type Writer struct {
	out  io.Writer
	err  error
	size int64

	hashes       map[contract.ID]hash
	applications map[runKey]hash
	written      map[name]struct{}

	compressor *zlib.Writer
	compressed bytes.Buffer

	records records
}

// NewWriter starts an archive.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out, hashes: map[contract.ID]hash{}, applications: map[runKey]hash{}, written: map[name]struct{}{}}
	w.compressor = zlib.NewWriter(&w.compressed)
	w.write(append([]byte(magic), version))
	return w
}

// AddPipeline writes a variant's pipeline, after all that it needs.
func (w *Writer) AddPipeline(variant, pipeline capture.Object, from capture.Source) error {
	w.link(w.application(variant, runID{}), w.pipeline(pipeline, from))
	return w.err
}

// AddRun writes a run's pipelines in order. Read gives the run back, with its ID.
func (w *Writer) AddRun(run capture.Run, from capture.Source) error {
	variant, err := from.Object(run.Variant)
	w.fail(err)
	application := w.application(variant, run.ID)
	for i := 0; i < len(run.Pipelines) && w.err == nil; i++ {
		o, err := from.Object(run.Pipelines[i])
		w.fail(err)
		w.link(application, w.pipeline(o, from))
	}
	return w.err
}

// AddModule writes a module, which must be whole words, whether or not a pipeline needs it.
func (w *Writer) AddModule(spirv []byte) { w.module(contract.Sum(spirv), spirv) }

// Finish returns the archive's size and its first error.
func (w *Writer) Finish() (size int64, err error) {
	w.finishRecords()
	return w.size, w.err
}

func (w *Writer) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.size += int64(len(data))
	}
}

// claim returns an object's hash, unless another object has it: the hash is short, and passes
// over some state. The second then gets the next that is free, so that neither is lost.
func (w *Writer) claim(t tag, h hash) name {
	for {
		if _, taken := w.written[name{t, h}]; !taken && h != 0 {
			return name{t, h}
		}
		h.long(uint64(len(w.written)))
	}
}

func (w *Writer) entry(n name, payload []byte) {
	w.written[n] = struct{}{}
	h, stored := header{name: n, format: rawFormat, size: uint32(len(payload))}, payload
	if n.tag != linkTag { // too short to gain
		w.compressed.Reset()
		w.compressor.Reset(&w.compressed)
		_, err := w.compressor.Write(payload)
		w.fail(cmp.Or(err, w.compressor.Close()))
		h.format, stored = zlibFormat, w.compressed.Bytes()
	}
	h.storedSize, h.checksum = uint32(len(stored)), crc32.ChecksumIEEE(stored)
	w.write(h.append(nil))
	w.write(stored)
}

func (w *Writer) application(variant capture.Object, run runID) hash {
	key := runKey{run, variant.ID()}
	if h, done := w.applications[key]; done {
		return h
	}
	v, err := variant.Variant()
	if err != nil {
		w.fail(err)
		return 0
	}
	payload, h, err := applicationPayload(v, run)
	w.fail(err)
	n := w.claim(applicationTag, h)
	w.entry(n, payload)
	w.applications[key] = n.hash
	return n.hash
}

func (w *Writer) link(application hash, target name) {
	h := emptyHash
	h.long(uint64(application))
	h.words(uint32(target.tag))
	h.long(uint64(target.hash))
	if _, done := w.written[name{linkTag, h}]; !done {
		const link = `{"version":%d,"link":{"application":"%v","tag":%d,"hash":"%v"}}`
		w.entry(name{linkTag, h}, fmt.Appendf(nil, link, version, application, target.tag, target.hash))
	}
}

func (w *Writer) module(id contract.ID, spirv []byte) {
	if _, done := w.hashes[id]; !done {
		n := w.claim(moduleTag, moduleHash(spirv))
		w.entry(n, modulePayload(spirv, n.hash))
		w.hashes[id] = n.hash
	}
}

func (w *Writer) pipeline(o capture.Object, from capture.Source) name {
	if !o.Kind().IsPipeline() {
		w.fail(fmt.Errorf("a %v is not a pipeline", o.Kind()))
		return name{}
	}
	id := o.ID()
	if _, done := w.hashes[id]; !done {
		w.fail(w.object(id, o, from))
	}
	return name{tags[o.Kind()], w.hashes[id]}
}

func (w *Writer) object(id contract.ID, o capture.Object, from capture.Source) error {
	if o.Kind() == capture.ModuleKind {
		w.module(id, o)
		return nil
	}
	info, err := o.Decode()
	if err != nil {
		return err
	}
	for _, r := range info.References() {
		if _, done := w.hashes[r.ID]; done {
			continue
		}
		need, err := capture.Fetch(from, r)
		if err == nil {
			err = w.object(r.ID, need, from)
		}
		if err != nil {
			return err
		}
	}
	info.Walk(arrange)
	s := sections[slices.IndexFunc(sections, func(s section) bool { return s.info == info.Type })]
	n := w.claim(s.tag, hashOf(info, w.hashes))
	p := infoPrinter{fmt.Appendf(nil, `{"version":%d,%q:{"%v":`, version, s.key, n.hash), w.hashes}
	p.object(info, false)
	w.entry(n, append(p.json, "}}"...))
	w.hashes[id] = n.hash
	return nil
}

// Fossilize's hash depends on the order of a chain. These come first, in the order that exported
// records have always had, so that an archive still merges with an earlier one.
var chainOrder = []*schema.Struct{
	schema.PipelineRasterizationDepthClipStateCreateInfoEXT, schema.PipelineRasterizationProvokingVertexStateCreateInfoEXT,
	schema.PipelineRasterizationConservativeStateCreateInfoEXT, schema.PipelineRasterizationStateStreamCreateInfoEXT,
}

func arrange(info *capture.Info) {
	rank := func(next *capture.Info) uint { return uint(slices.Index(chainOrder, next.Type)) }
	slices.SortStableFunc(info.Chain, func(a, b *capture.Info) int { return cmp.Compare(rank(a), rank(b)) })
	if info.Type == schema.GraphicsPipelineCreateInfo || info.Type == schema.ComputePipelineCreateInfo {
		const noIndex = math.MaxUint32
		info.Set("basePipelineIndex", noIndex)
	}
}
