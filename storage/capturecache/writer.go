package capturecache

import (
	"shadercache/capture"
	"shadercache/storage/cachefile"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// A Writer adds captures to a cache file that was started with Info.
type Writer struct {
	file    *cachefile.Writer
	packer  spvpack.Packer
	scratch []byte
}

// NewWriter returns a writer that adds to file.
func NewWriter(file *cachefile.Writer) *Writer { return &Writer{file: file} }

// AddObject copies a variant, or something that a pipeline refers to, in any order.
func (w *Writer) AddObject(o capture.Object) error {
	part, blob := cachefile.FilesPart, []byte(o)
	if o.Kind() == capture.ModuleKind {
		w.scratch = w.packer.Pack(w.scratch[:0], o)
		part, blob = cachefile.ModulePart, w.scratch
	}
	link := cachefile.Link{Shader: o.ID()}
	link.Parts[part] = contract.Sum(blob)
	w.file.AddLink(link)
	return w.file.AddBlob(blob)
}

// AddPipeline copies a pipeline, which ranks after those added before it. One variant's pipelines
// must be added together.
func (w *Writer) AddPipeline(variant contract.ID, pipeline capture.Object) error {
	w.scratch = append(append(w.scratch[:0], variant[:]...), pipeline...)
	return w.file.AddPipeline(cachefile.Pipeline{Description: w.scratch})
}
