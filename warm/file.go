package warm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/client"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A File is a cache of records, a cache of captures, or a Fossilize archive.
type File struct {
	Title    string // the game, or else the file's name
	Count    int
	Variants []Variant // of captures
	Notes    []string  // on what could not be read
	// Pipelines yields the likeliest first. One that cannot be read has an error, and only its Name.
	Pipelines iter.Seq2[*Pipeline, error]

	io.Closer
}

// A Variant is a program and the device that it made, with the number of its pipelines in a file.
type Variant struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Pipelines int    `json:"pipelines"`
}

// head returns the first bytes of a file, which tell its kind.
func head(path string) ([]byte, os.FileInfo, error) {
	const size = 4096
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, statErr := file.Stat()
	data, err := io.ReadAll(io.LimitReader(file, size))
	return data, info, cmp.Or(statErr, err)
}

// stampFile returns a name for a file's variant, and a text that changes when the file does.
func stampFile(path, variant string) (name, stamp string, err error) {
	data, info, err := head(path)
	if err != nil {
		return "", "", err
	}
	name, err = filepath.Abs(path)
	return name + "\x00" + variant, fmt.Sprint(info.Size(), info.ModTime().UnixNano(), contract.Sum(data)), err
}

// OpenFile opens a file of any of the three kinds. If variant is not empty, it keeps only the
// captures of the variant whose ID starts with those hex digits.
func OpenFile(path, variant string) (*File, error) {
	data, _, err := head(path)
	if err != nil {
		return nil, err
	}
	if fossilize.IsArchive(data) {
		return openArchive(path, variant)
	}
	mapping, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	f, err := OpenCache(mapping, variant)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// OpenCache is OpenFile for a cache that is mapped already. It takes over the mapping, even if it fails.
func OpenCache(mapping *mapped.File, variant string) (*File, error) {
	if cache, err := cachefile.Parse(mapping.Data); err == nil {
		if captures, ok := capturecache.Open(cache); ok {
			return openCaptures(&File{Title: cache.Info.Game, Closer: mapping}, captures, variant)
		}
	}
	cache, err := client.OpenBytes(mapping.Data, client.AnyDevice)
	if err == nil && variant != "" {
		err = errors.New("it has translated shaders, and only captures have variants")
	}
	if err != nil {
		return nil, cmp.Or(mapping.Close(), err)
	}
	pipelines := func(yield func(*Pipeline, error) bool) {
		rank := 0
		for record, err := range cache.Pipelines(0) {
			rank++
			p := &Pipeline{Name: recordName(rank, record)}
			if err == nil {
				err = p.link(cache, record)
			}
			if !yield(p, err) {
				return
			}
		}
	}
	return &File{Title: cache.Info().Game, Count: cache.PipelineCount(), Pipelines: pipelines, Closer: mapping}, nil
}

func (p *Pipeline) link(cache *client.Cache, record *pipeline.Pipeline) error {
	linked, err := cache.Link(record)
	if err != nil {
		return err
	}
	return p.SetRecord(linked)
}

// SetRecord fills in all but the name from one of our own records.
func (p *Pipeline) SetRecord(linked *pipeline.Linked) error {
	r, err := capture.FromRecord(linked)
	if err != nil {
		return err
	}
	p.Variant, p.Object, p.Objects = r.Variant.Object(), r.Pipeline, r.Objects
	p.Needs = contract.Needs(linked.Layout.Unbounded, linked.Entries...)
	return nil
}

func recordName(rank int, p *pipeline.Pipeline) string {
	if p == nil {
		return fmt.Sprint("pipeline ", rank)
	}
	var stages []string
	for _, s := range p.Stages {
		stages = append(stages, fmt.Sprintf("%v %.12s", s.Stage, s.Shader))
	}
	return fmt.Sprintf("pipeline %d (%s)", rank, strings.Join(stages, ", "))
}

// captures are pipelines in groups by variant: a capturecache.Cache, or an archive made like one.
type captures interface {
	capture.Source
	Groups() []capturecache.Group
	Pipeline(place int) (capture.Object, error)
}

func openCaptures(f *File, from captures, variant string) (*File, error) {
	groups, err := chooseGroups(from, variant)
	if err != nil {
		return nil, cmp.Or(f.Close(), err)
	}
	for _, g := range groups {
		f.Count += len(g.Pipelines)
		f.Variants = append(f.Variants, describe(from, g))
	}
	f.Pipelines = func(yield func(*Pipeline, error) bool) {
		for n, g := range groups {
			variant, variantErr := from.Object(g.Variant)
			for rank, place := range g.Pipelines {
				object, err := from.Pipeline(place)
				name := fmt.Sprintf("pipeline %d of %s", rank+1, f.Variants[n].Name)
				if !yield(&Pipeline{Name: name, Variant: variant, Object: object, Objects: from}, cmp.Or(variantErr, err)) {
					return
				}
			}
		}
	}
	return f, nil
}

func describe(from captures, g capturecache.Group) Variant {
	described := Variant{g.Variant.String(), fmt.Sprintf("a damaged variant (%.8s)", g.Variant), len(g.Pipelines)}
	if object, err := from.Object(g.Variant); err == nil {
		if v, err := object.Variant(); err == nil {
			described.Name = v.String()
		}
	}
	return described
}

func chooseGroups(from captures, variant string) ([]capturecache.Group, error) {
	all := from.Groups()
	chosen := slices.DeleteFunc(slices.Clone(all), func(g capturecache.Group) bool {
		return !strings.HasPrefix(g.Variant.String(), strings.ToLower(variant))
	})
	if variant == "" || len(chosen) == 1 {
		return chosen, nil
	}
	var names []string
	for _, g := range all {
		names = append(names, describe(from, g).Name)
	}
	return nil, fmt.Errorf("%d variants have an ID that starts with %q; the file has %q", len(chosen), variant, names)
}
