package cachefile

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

const pipelineSize = 20

// A Revision names the pipelines of one cache file, so that a later file can say which of its
// own are new. It is 0 for a file with none.
type Revision uint64

// Lineage is shared by the files that one publisher has made from each other. An export, whose
// past nobody knows, starts a lineage of its own.
func (r Revision) Lineage() uint32 { return uint32(r >> 32) }

// Number is the greatest Added of the file's pipelines.
func (r Revision) Number() uint32 { return uint32(r) }

// A Pipeline is one pipeline as it is stored.
type Pipeline struct {
	Description []byte // in the binary form of package pipeline
	// Added is the published revision that brought it, or last changed one of its entries. It is 1
	// for those of a lineage's first file.
	Added uint32
}

type storedPipeline struct {
	description blobIndex
	added       uint32
}

// AddPipeline copies a pipeline, which ranks after those added before it. An Added of 0 means 1.
func (w *Writer) AddPipeline(p Pipeline) error {
	if len(p.Description) == 0 {
		return errors.New("a pipeline has no description")
	}
	description, err := w.store(p.Description)
	w.pipelines = append(w.pipelines, storedPipeline{description, max(p.Added, 1)})
	return err
}

// SetLineage makes the file follow an earlier one. With 0 it starts a lineage.
func (w *Writer) SetLineage(lineage uint32) { w.lineage = lineage }

func (l *layout) revision() Revision {
	if len(l.pipelines) == 0 {
		return 0
	}
	var number uint32
	for _, p := range l.pipelines {
		number = max(number, p.added)
	}
	lineage := l.lineage
	if lineage == 0 {
		hash := sha256.New()
		for _, index := range l.order {
			hash.Write(l.blobs.at(index).id[:])
		}
		lineage = cmp.Or(le.Uint32(hash.Sum(nil)), 1)
	}
	return Revision(lineage)<<32 | Revision(number)
}

// pipelineChecksum ties a row to its description, given by its hash.
func pipelineChecksum(row []byte, hash uint64) uint64 {
	var text [pipelineSize]byte
	le.PutUint64(text[copy(text[:], row[:pipelineSize-checksumSize]):], hash)
	return xxhash.Sum64(text[:])
}

// Pipelines returns the number of pipelines.
func (c *Cache) Pipelines() int { return len(c.pipelines) / pipelineSize }

// Pipeline returns the pipeline of rank i, from 0, whose description is part of the file.
func (c *Cache) Pipeline(i int) (Pipeline, error) {
	row := c.pipelines[i*pipelineSize:][:pipelineSize]
	description, ok := sized(c.blobs, le.Uint64(row)-1)
	if !ok || pipelineChecksum(row, xxhash.Sum64(description)) != le.Uint64(row[pipelineSize-checksumSize:]) {
		return Pipeline{}, damaged(fmt.Sprintf("pipeline %d fails its checksum", i))
	}
	return Pipeline{description, le.Uint32(row[8:])}, nil
}

// Known returns the Added up to which a reader of an earlier file has seen the pipelines of this
// one. It is 0 for a revision that this file does not follow.
func (c *Cache) Known(earlier Revision) uint32 {
	if earlier.Lineage() != c.Revision.Lineage() || earlier.Number() > c.Revision.Number() {
		return 0
	}
	return earlier.Number()
}

// ErrNoEntry means that the file has no entry for a pipeline's stage.
var ErrNoEntry = errors.New("the shader is not in the cache")

// Chosen returns the entry that a stage of one of the file's pipelines stands for: the first
// whose guards are all met by the stage's state.
func (c *Cache) Chosen(stage *pipeline.Stage) (Record, error) {
	entries := c.entriesOf(stage.Shader)
	if c.Info.Translator != "" && len(entries.records) > 0 {
		return entries.records[0], nil
	}
	if n, unknown := entries.chooser.Choose(stage); n >= 0 && unknown == 0 {
		return entries.records[n], nil
	}
	return Record{}, entries.failure
}

// shaderEntries are the intact entries of one shader.
type shaderEntries struct {
	records []Record
	chooser pipeline.Chooser
	failure error // for a stage that none of them fits
}

// manyEntries is where a shader's entries are worth keeping: each may have a pipeline of its own,
// and decoding them all for every one would take quadratic time.
const manyEntries = 8

func (c *Cache) entriesOf(shader contract.ID) *shaderEntries {
	if kept, ok := c.crowded.Load(shader); ok {
		return kept.(*shaderEntries)
	}
	entries := &shaderEntries{failure: ErrNoEntry}
	var r contract.Reflection
	for record, err := range c.Find(shader) {
		if err == nil && c.Info.Translator == "" {
			err = r.UnmarshalBinary(record.Parts[ReflectionPart])
		}
		if err != nil {
			entries.failure = err
			continue
		}
		entries.records = append(entries.records, record)
		entries.chooser.Add(&r)
	}
	if len(entries.records) >= manyEntries {
		c.crowded.Store(shader, entries)
	}
	return entries
}
