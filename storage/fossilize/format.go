// Package fossilize reads and writes the archives of Valve's Fossilize, as objects of package capture.
// docs/reference/captures.md has the reader's limits.
//
// Our archives add two things, which Fossilize's tools pass over. The key "shadercache" of the
// application's entry has run (16 random hex digits), executable, buildId, and all the device's extensions
// and features. Entries with the tag 0x100 have leftOut, which counts by reason the objects that the layer
// left out. An archive of Fossilize's own has only the few features that it records, and its run is named
// by a hash of its pipelines.
//
// The tests pin hashes that came from Fossilize. Their flags -rehash and -replay check again with its own
// tools, and so does -rehash in package layer.
package fossilize

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"shadercache/capture"
	"shadercache/capture/schema"
)

const (
	version       = 6
	oldestVersion = 5
	magic         = "\x81FOSSILIZEDB\x00\x00\x00" // the version follows, in a byte
	magicSize     = len(magic) + 1
)

var le = binary.LittleEndian

// IsArchive reports whether a file that starts with head is a Fossilize archive, of any version.
func IsArchive(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A tag says what an entry holds.
type tag uint32

const (
	applicationTag tag = iota
	samplerTag
	setLayoutTag
	pipelineLayoutTag
	moduleTag
	renderPassTag
	graphicsTag
	computeTag
	linkTag
	rayTracingTag

	leftOutTag tag = 0x100 // our layer's own; Fossilize passes over it
)

func (t tag) isPipeline() bool { return t == graphicsTag || t == computeTag || t == rayTracingTag }

// A section is the key under which an entry's JSON has its create-info.
type section struct {
	tag  tag
	key  string
	info *schema.Struct
}

const modulesKey = "shaderModules"

var sections = []section{
	{samplerTag, "samplers", schema.SamplerCreateInfo},
	{setLayoutTag, "setLayouts", schema.DescriptorSetLayoutCreateInfo},
	{pipelineLayoutTag, "pipelineLayouts", schema.PipelineLayoutCreateInfo},
	{renderPassTag, "renderPasses", schema.RenderPassCreateInfo},
	{renderPassTag, "renderPasses2", schema.RenderPassCreateInfo2},
	{graphicsTag, "graphicsPipelines", schema.GraphicsPipelineCreateInfo},
	{computeTag, "computePipelines", schema.ComputePipelineCreateInfo},
}

var tags = [...]tag{
	capture.VariantKind: applicationTag, capture.SamplerKind: samplerTag, capture.SetLayoutKind: setLayoutTag,
	capture.PipelineLayoutKind: pipelineLayoutTag, capture.ModuleKind: moduleTag, capture.RenderPassKind: renderPassTag,
	capture.GraphicsKind: graphicsTag, capture.ComputeKind: computeTag,
}

// A name is an entry's. Anyone can forge its hash, so it means nothing outside its archive.
type name struct {
	tag  tag
	hash hash
}

// How a payload is stored.
const (
	rawFormat  = 1
	zlibFormat = 2
)

// A header starts each entry: its name in 40 hex digits, and then four words.
type header struct {
	name
	storedSize, format, checksum, size uint32
}

const (
	headerSize  = 56
	headerStart = "0000000000000000" // of the tag's 24 digits
)

func (h *header) append(b []byte) []byte {
	b = fmt.Appendf(b, "%024x%v", uint32(h.tag), h.hash)
	for _, word := range []uint32{h.storedSize, h.format, h.checksum, h.size} {
		b = le.AppendUint32(b, word)
	}
	return b
}

func parseHeader(b []byte) (h header, ok bool) {
	if len(b) < headerSize || !bytes.HasPrefix(b, []byte(headerStart)) {
		return h, false
	}
	var digits [12]byte
	_, err := hex.Decode(digits[:], b[len(headerStart):40])
	h = header{
		name:       name{tag(binary.BigEndian.Uint32(digits[:])), hash(binary.BigEndian.Uint64(digits[4:]))},
		storedSize: le.Uint32(b[40:]), format: le.Uint32(b[44:]), checksum: le.Uint32(b[48:]), size: le.Uint32(b[52:]),
	}
	return h, err == nil && (h.format == rawFormat || h.format == zlibFormat)
}
