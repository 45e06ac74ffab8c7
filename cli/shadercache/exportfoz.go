package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"shadercache/cli/node"
	"shadercache/client"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/internal/durable"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/fossilize"
)

// exportFossilize goes by way of a cache file, which can find a pipeline's modules without holding them all.
func (a *app) exportFossilize(ctx context.Context, session *node.Session, what remote.Export, variant, out string) (header wire.ExportHeader, size int64, err error) {
	if err := prepareFile(out); err != nil {
		return header, 0, err
	}
	cache, header, err := exportScratch(ctx, session, what, filepath.Dir(out))
	if err != nil {
		return header, 0, err
	}
	defer cache.Close()
	if header.Profile.External != nil {
		return header, 0, fmt.Errorf("the modules of %s have no reflection to make layouts from; give --format cache or dir", header.Profile.Name)
	}
	file, err := mapped.Map(cache)
	if err != nil {
		return header, 0, err
	}
	defer file.Close()
	archive := &fossilizedCache{ctx: ctx, header: header, variant: variant, data: file.Data, note: a.progress.note}
	err = durable.WriteFile(out, archive)
	return archive.header, archive.size, err
}

type fossilizedCache struct {
	ctx     context.Context
	header  wire.ExportHeader
	variant string // the start of its id; empty for the most used
	data    []byte
	size    int64
	note    func(format string, args ...any)
}

// WriteTo writes the pipelines in their order, and then the modules that none of them uses.
func (f *fossilizedCache) WriteTo(out io.Writer) (int64, error) {
	file, err := cachefile.Parse(f.data)
	if err != nil {
		return 0, err
	}
	buffered := bufio.NewWriter(out)
	w := fossilize.NewWriter(buffered)
	if captures, ok := capturecache.Open(file); ok {
		err = f.addCaptures(w, captures)
	} else {
		err = cmp.Or(f.addPipelines(w), f.addModules(w, file))
	}
	if err != nil {
		return 0, err
	}
	f.size, err = w.Finish()
	return f.size, cmp.Or(err, buffered.Flush())
}

// addCaptures takes one variant, since Fossilize replays a whole archive on one device.
func (f *fossilizedCache) addCaptures(w *fossilize.Writer, cache *capturecache.Cache) error {
	group, err := f.chooseGroup(cache.Groups())
	if err != nil {
		return err
	}
	variant, err := cache.Object(group.Variant)
	if err != nil {
		return err
	}
	for _, place := range group.Pipelines {
		pipeline, err := cache.Pipeline(place)
		if err = cmp.Or(err, f.ctx.Err()); err != nil {
			return err
		}
		if err := w.AddPipeline(variant, pipeline, cache); err != nil {
			return err
		}
	}
	f.header.Pipelines = len(group.Pipelines)
	if variants := len(cache.Groups()); variants > 1 {
		f.note("An archive holds one variant: this is %.8s, of the %d that `shadercache report` lists. --variant takes another.", group.Variant, variants)
	}
	return nil
}

func (f *fossilizedCache) chooseGroup(groups []capturecache.Group) (capturecache.Group, error) {
	if len(groups) == 0 {
		return capturecache.Group{}, fmt.Errorf("every captured pipeline of %q is blocked, or needs a module that is blocked or refused", f.header.Game)
	}
	for _, group := range groups {
		if strings.HasPrefix(group.Variant.String(), strings.ToLower(f.variant)) {
			return group, nil
		}
	}
	return capturecache.Group{}, fmt.Errorf("%q has no captured pipelines of a variant %q; `shadercache report` lists its variants", f.header.Game, f.variant)
}

func (f *fossilizedCache) addPipelines(w *fossilize.Writer) error {
	cache, err := client.OpenBytes(f.data, client.AnyDevice)
	if err != nil {
		return err
	}
	for p, err := range cache.Pipelines(0) {
		if err = cmp.Or(err, f.ctx.Err()); err != nil {
			return err
		}
		linked, err := cache.Link(p)
		if err != nil {
			return err
		}
		if err := w.Add(linked); err != nil {
			return err
		}
	}
	return nil
}

func (f *fossilizedCache) addModules(w *fossilize.Writer, cache *cachefile.Cache) error {
	var decoder cachefile.Decoder
	var spirv []byte
	for i := range cache.Len() {
		record, err := cache.Record(i)
		if err == nil {
			spirv, err = decoder.AppendModule(spirv[:0], record.Parts[cachefile.ModulePart])
		}
		if err = cmp.Or(err, f.ctx.Err()); err != nil {
			return err
		}
		w.AddModule(spirv)
	}
	return nil
}
