// Package capturecache keeps a game's captured pipelines in a cache file, so that they are
// published, pulled and repaired like any other cache. docs/reference/cache-file.md has the layout.
//
// Modules are filtered but not compressed. A program's shaders are much like each other, so
// publishing compresses them together, to a third of what they take one by one.
package capturecache

import (
	"fmt"

	"shadercache/capture"
	"shadercache/storage/cachefile"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// Profile names a game's cache of captures, beside those of its translated shaders.
const Profile = "captured"

// translator keeps the file from readers of translated shaders. No program has this base name.
const translator = "shadercache/capture"

// Info returns the header of a game's cache.
func Info(game string) cachefile.Info {
	return cachefile.Info{Game: game, Profile: Profile, Translator: translator}
}

// Is reports whether a header is that of a cache of captures.
func Is(info cachefile.Info) bool { return info.Translator == translator }

const idSize = len(contract.ID{})

// A Cache is a view of a file's bytes. It is safe for concurrent use.
type Cache struct{ file *cachefile.Cache }

// Open reports false for a cache of translated shaders.
func Open(file *cachefile.Cache) (*Cache, bool) {
	if !Is(file.Info) {
		return nil, false
	}
	return &Cache{file}, true
}

// Object returns a variant, or something that a pipeline refers to.
func (c *Cache) Object(id contract.ID) (capture.Object, error) {
	failure := fmt.Errorf("%w: it lacks the object %v", cachefile.ErrDamaged, id)
	for record, err := range c.file.Find(id) {
		if err != nil {
			failure = err
			continue
		}
		packed := record.Parts[cachefile.ModulePart]
		if packed == nil {
			return record.Parts[cachefile.FilesPart], nil
		}
		module, err := new(spvpack.Packer).Unpack(nil, packed)
		if err != nil {
			return nil, fmt.Errorf("%w: module %v: %w", cachefile.ErrDamaged, id, err)
		}
		return module, nil
	}
	return nil, failure
}

// A Group is the pipelines that one variant of a program has used.
type Group struct {
	Variant   contract.ID
	Pipelines []int // places for Cache.Pipeline, the likeliest first
}

// Groups returns a group for each variant, the most used first. A damaged pipeline stays in the
// group around it, and Pipeline then reports it.
func (c *Cache) Groups() []Group {
	var groups []Group
	var damaged []int
	for place := range c.file.Pipelines() {
		variant, _, err := c.row(place)
		if err != nil {
			damaged = append(damaged, place)
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].Variant != variant {
			groups = append(groups, Group{Variant: variant})
		}
		last := &groups[len(groups)-1]
		last.Pipelines = append(append(last.Pipelines, damaged...), place)
		damaged = damaged[:0]
	}
	if len(groups) > 0 {
		last := &groups[len(groups)-1]
		last.Pipelines = append(last.Pipelines, damaged...)
	}
	return groups
}

// Pipeline returns a pipeline, which is part of the file.
func (c *Cache) Pipeline(place int) (capture.Object, error) {
	_, pipeline, err := c.row(place)
	return pipeline, err
}

func (c *Cache) row(place int) (variant contract.ID, pipeline capture.Object, err error) {
	stored, err := c.file.Pipeline(place)
	if err != nil {
		return variant, nil, err
	}
	if len(stored.Description) <= idSize {
		return variant, nil, fmt.Errorf("%w: pipeline %d is cut short", cachefile.ErrDamaged, place)
	}
	return contract.ID(stored.Description), stored.Description[idSize:], nil
}
