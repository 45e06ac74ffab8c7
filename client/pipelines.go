package client

import (
	"errors"
	"iter"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract/pipeline"
)

// A Revision names the pipelines of one cache file. Keep it once they are built, and give it to
// Pipelines when the file has been updated.
type Revision = cachefile.Revision

// Revision returns this file's revision.
func (c *Cache) Revision() Revision { return c.file.Revision }

// PipelineCount returns how many pipelines the file has in all.
func (c *Cache) PipelineCount() int { return c.file.Pipelines() }

// Pipelines yields the pipelines to build, those used earliest and most widely first, holding one
// at a time. It leaves out those that the file had, with the same modules, at an earlier
// revision. With 0, or a revision that this file does not follow, it yields them all.
//
// A damaged pipeline yields a *Miss in its place, and the rest still follow.
func (c *Cache) Pipelines(since Revision) iter.Seq2[*pipeline.Pipeline, error] {
	known := c.file.Known(since)
	return func(yield func(*pipeline.Pipeline, error) bool) {
		for i := range c.file.Pipelines() {
			stored, err := c.file.Pipeline(i)
			if err == nil && stored.Added <= known {
				continue
			}
			p := new(pipeline.Pipeline)
			if err == nil {
				err = p.UnmarshalBinary(stored.Description)
			}
			if err != nil {
				p, err = nil, &Miss{Reason: Damaged, Err: err}
			}
			if !yield(p, err) {
				return
			}
		}
	}
}

// Stage returns the entry for a stage of a listed pipeline, if the device can run it. The entry
// has no Values until it is matched with a draw. An error is always a *Miss.
func (c *Cache) Stage(stage *pipeline.Stage) (*Entry, error) {
	record, err := c.file.Chosen(stage)
	e := &Entry{record: record}
	if err == nil && c.device.Translator == "" {
		err = e.Reflection.UnmarshalBinary(record.Parts[cachefile.ReflectionPart])
	}
	switch {
	case errors.Is(err, cachefile.ErrNoEntry):
		return nil, &Miss{Reason: NotFound}
	case err != nil:
		return nil, &Miss{Reason: Damaged, Err: err}
	}
	if miss := c.device.lacks(&e.Reflection); miss != nil {
		return nil, miss
	}
	return e, nil
}
