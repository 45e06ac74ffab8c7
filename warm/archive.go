package warm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"shadercache/capture"
	"shadercache/storage/capturecache"
	"shadercache/storage/fossilize"
	"shadercache/translator/contract"
)

// An archive keeps the objects of a Fossilize archive in a temporary file, since its modules can
// take gigabytes.
type archive struct {
	file      *os.File
	size      int64
	places    map[contract.ID]extent
	pipelines []contract.ID
	groups    []capturecache.Group
}

type extent struct{ offset, size int64 }

func openArchive(path, variant string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	a := &archive{places: map[contract.ID]extent{}}
	a.file, err = os.CreateTemp("", "shadercache-warm-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(a.file.Name()) // where an open file can lose its name, even a kill leaves nothing
	summary, err := fossilize.Read(in, info.Size(), a.add)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), a.Close())
	}
	a.group(summary.Runs)
	return openCaptures(&File{Title: filepath.Base(path), Notes: summary.Notes(), Closer: a}, a, variant)
}

func (a *archive) add(id contract.ID, o capture.Object) error {
	a.places[id] = extent{a.size, int64(len(o))}
	a.size += int64(len(o))
	_, err := a.file.Write(o)
	return err
}

// group lists each variant's pipelines in order of first creation, and the largest variant first.
func (a *archive) group(runs []capture.Run) {
	groupOf, listed := map[contract.ID]int{}, map[[2]contract.ID]bool{}
	for _, run := range runs {
		if _, known := groupOf[run.Variant]; !known {
			groupOf[run.Variant] = len(a.groups)
			a.groups = append(a.groups, capturecache.Group{Variant: run.Variant})
		}
		g := &a.groups[groupOf[run.Variant]]
		for _, id := range run.Pipelines {
			if key := [2]contract.ID{run.Variant, id}; !listed[key] {
				listed[key] = true
				g.Pipelines = append(g.Pipelines, len(a.pipelines))
				a.pipelines = append(a.pipelines, id)
			}
		}
	}
	slices.SortStableFunc(a.groups, func(x, y capturecache.Group) int { return cmp.Compare(len(y.Pipelines), len(x.Pipelines)) })
}

func (a *archive) Groups() []capturecache.Group { return a.groups }

func (a *archive) Pipeline(place int) (capture.Object, error) { return a.Object(a.pipelines[place]) }

func (a *archive) Object(id contract.ID) (capture.Object, error) {
	place, ok := a.places[id]
	if !ok {
		return nil, fmt.Errorf("the object %v is missing", id)
	}
	o := make(capture.Object, place.size)
	_, err := a.file.ReadAt(o, place.offset)
	return o, err
}

func (a *archive) Close() error {
	err := a.file.Close()
	_ = os.Remove(a.file.Name()) // on Windows it is still there
	return err
}
