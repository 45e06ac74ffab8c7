// Package fossilize writes pipelines as an archive that Valve's Fossilize replays, under the
// hashes that Fossilize itself would give them.
package fossilize

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zlib"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

const (
	version = 6
	magic   = "\x81FOSSILIZEDB\x00\x00\x00\x06"
)

// A kind is one of Fossilize's tags, with its key in JSON.
type kind struct {
	tag int
	key string
}

var (
	applicationKind = kind{0, ""}
	setLayoutKind   = kind{2, "setLayouts"}
	layoutKind      = kind{3, "pipelineLayouts"}
	moduleKind      = kind{4, "shaderModules"}
	renderPassKind  = kind{5, "renderPasses"}
	graphicsKind    = kind{6, "graphicsPipelines"}
	computeKind     = kind{7, "computePipelines"}
)

type entryName struct {
	tag int
	hash
}

// A Writer streams an archive, and writes each object once. After an error it writes nothing.
type Writer struct {
	out     io.Writer
	err     error
	size    int64
	written map[entryName]bool

	compressor *zlib.Writer
	compressed bytes.Buffer

	vulkan     contract.VulkanVersion
	robustness map[pipeline.Robustness]int // how many pipelines have each
}

// NewWriter starts an archive.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: out, written: map[entryName]bool{}, robustness: map[pipeline.Robustness]int{}, vulkan: contract.Vulkan11}
	w.compressor = zlib.NewWriter(&w.compressed)
	w.write([]byte(magic))
	return w
}

func (w *Writer) write(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.size += int64(len(data))
	}
}

func (w *Writer) entry(name entryName, payload []byte) {
	const zlibFormat = 2
	w.written[name] = true
	w.compressed.Reset()
	w.compressor.Reset(&w.compressed)
	_, err := w.compressor.Write(payload)
	w.err = cmp.Or(w.err, err, w.compressor.Close())

	stored := w.compressed.Bytes()
	header := fmt.Appendf(nil, "%024x%v", name.tag, name.hash)
	for _, word := range []uint32{uint32(len(stored)), zlibFormat, crc32.ChecksumIEEE(stored), uint32(len(payload))} {
		header = le.AppendUint32(header, word)
	}
	w.write(header)
	w.write(stored)
}

func document(k kind, o *object) []byte {
	return fmt.Appendf(nil, `{"version":%d,%q:{"%v":%s}}}`, version, k.key, o.hash, o.json)
}

func (w *Writer) add(k kind, o *object) hash {
	if name := (entryName{k.tag, o.hash}); !w.written[name] {
		w.entry(name, document(k, o))
	}
	return o.hash
}

// AddModule writes a module, which must be whole words. Add does that for a pipeline's own.
func (w *Writer) AddModule(spirv []byte) { w.module(spirv) }

func (w *Writer) module(spirv []byte) hash {
	o := newObject()
	for at := 0; at+4 <= len(spirv); at += 4 {
		o.words(le.Uint32(spirv[at:]))
	}
	o.word("flags", 0)
	if name := (entryName{moduleKind.tag, o.hash}); !w.written[name] {
		var code []byte
		for at := 0; at+4 <= len(spirv); at += 4 {
			code = binary.AppendUvarint(code, uint64(le.Uint32(spirv[at:])))
		}
		o.number("varintOffset", 0)
		o.number("varintSize", int64(len(code)))
		o.number("codeSize", int64(len(spirv)))
		w.entry(name, append(append(document(moduleKind, o), 0), code...))
	}
	return o.hash
}

// Add writes a pipeline after all that it refers to.
func (w *Writer) Add(l *pipeline.Linked) {
	w.vulkan = max(w.vulkan, l.Vulkan())
	if !l.IsCompute() && l.Fixed.RenderPass == 0 {
		w.vulkan = contract.Vulkan13
	}
	w.robustness[l.Robust()]++
	modules := make([]hash, len(l.Modules))
	for i, spirv := range l.Modules {
		modules[i] = w.module(spirv)
	}
	layout := w.layout(l)
	switch {
	case l.IsCompute():
		w.add(computeKind, compute(&l.Stages[0], layout, modules[0]))
	case l.Fixed.RenderPass != 0:
		w.add(graphicsKind, graphics(&l.Pipeline, layout, w.add(renderPassKind, renderPass(&l.Pipeline)), modules))
	default:
		w.add(graphicsKind, graphics(&l.Pipeline, layout, 0, modules))
	}
}

// Finish describes the device to replay on, and returns the archive's size and its first error.
// A replay has one device, which gets the robustness of the most pipelines.
func (w *Writer) Finish() (size int64, err error) {
	var usual pipeline.Robustness
	for robustness, n := range w.robustness {
		if cmp.Or(cmp.Compare(n, w.robustness[usual]), cmp.Compare(robustness, usual)) > 0 {
			usual = robustness
		}
	}
	o := application(w.vulkan, usual)
	w.entry(entryName{applicationKind.tag, o.hash}, append(o.json, '}'))
	return w.size, w.err
}

func application(vulkan contract.VulkanVersion, robustness pipeline.Robustness) *object {
	const imageRobustness, robustness2 = 1000335000, 1000286000
	has := func(r pipeline.Robustness) uint32 { return uint32(min(robustness&r, 1)) }
	o := newObject()
	o.number("version", version)
	o.nested("applicationInfo", func() {
		o.word("applicationVersion", 0)
		o.word("apiVersion", 1<<22|uint32(vulkan)<<12)
		o.word("engineVersion", 0)
		o.words(0, 0) // no names
	})
	info := o.hash
	o.hash = emptyHash
	o.nested("physicalDeviceFeatures", func() {
		o.word("robustBufferAccess", has(pipeline.RobustBufferAccess))
		o.chain(
			extension{has(pipeline.RobustImageAccess) != 0, imageRobustness, func() { o.word("robustImageAccess", 1) }},
			extension{robustness >= pipeline.RobustBufferAccess2, robustness2, func() {
				o.word("robustBufferAccess2", has(pipeline.RobustBufferAccess2))
				o.word("robustImageAccess2", has(pipeline.RobustImageAccess2))
				o.word("nullDescriptor", has(pipeline.NullDescriptor))
			}},
		)
	})
	features := o.hash
	o.hash = emptyHash
	o.long(uint64(info))
	o.long(uint64(features))
	return o
}
