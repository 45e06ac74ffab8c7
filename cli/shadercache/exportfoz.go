package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"shadercache/cli/node"
	"shadercache/client"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/internal/durable"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/fossilize"
)

// exportFossilize goes by way of a cache file, which can find a pipeline's modules without holding them all.
func exportFossilize(ctx context.Context, session *node.Session, what remote.Export, out string) (header wire.ExportHeader, size int64, err error) {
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
	archive := &fossilizedCache{ctx: ctx, data: file.Data}
	err = durable.WriteFile(out, archive)
	return header, archive.size, err
}

type fossilizedCache struct {
	ctx  context.Context
	data []byte
	size int64
}

// WriteTo writes the pipelines in their order, and then the modules that none of them uses.
func (f *fossilizedCache) WriteTo(out io.Writer) (_ int64, err error) {
	buffered := bufio.NewWriter(out)
	w := fossilize.NewWriter(buffered)
	if err := cmp.Or(f.addPipelines(w), f.addModules(w)); err != nil {
		return 0, err
	}
	f.size, err = w.Finish()
	return f.size, cmp.Or(err, buffered.Flush())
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

func (f *fossilizedCache) addModules(w *fossilize.Writer) error {
	cache, err := cachefile.Parse(f.data)
	if err != nil {
		return err
	}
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
