package library

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// A captureExport is what an export of a game's captures can draw on. It lacks whatever is
// blocked, refused or unbuilt, and a pipeline that needs any of that is left out.
type captureExport struct {
	modules map[contract.ID]index.Place
	states  map[contract.ID]storedState
	lost    int // states that the store no longer has

	objects capture.Objects               // the states that have been read
	needs   map[contract.ID][]contract.ID // what each checked object refers to
	checked map[capture.Reference]bool
}

type storedState struct {
	index.Place
	size int
}

// planCaptures finds the objects of a game's captures.
func (s snapshot) planCaptures(g *game, p *wire.Profile) (*captureExport, wire.GameProfile) {
	e := &captureExport{
		modules: map[contract.ID]index.Place{}, states: map[contract.ID]storedState{},
		objects: capture.Objects{}, needs: map[contract.ID][]contract.ID{}, checked: map[capture.Reference]bool{},
	}
	counts := s.walk(g, g.submissions(), p, func(f *finding) {
		if f.module.Pack != nil {
			e.modules[f.ID] = f.module
		}
	})
	for m := range s.members(g.captures()) {
		if m.IsShader() || p.Treatments.Of(m.ID).Blocked != "" {
			continue
		}
		at, stored := s.index.Source(m.ID)
		if stored {
			e.states[m.ID] = storedState{at, at.Pack.Listing().BlobSize(at.Row)}
		} else {
			e.lost++
		}
	}
	return e, counts
}

// writeCaptures writes the frames between an export's header and its end.
func (e *Export) writeCaptures(ctx context.Context, w io.Writer) error {
	ranked, err := e.rankCaptures(ctx)
	if err != nil {
		return err
	}
	if err := e.captures.readStates(ctx, e.store); err != nil {
		return err
	}
	ranked = slices.DeleteFunc(ranked, func(names plays.Captured) bool { return !e.captures.canBuild(names) })

	for id := range e.captures.referents(ranked) {
		if at, isModule := e.captures.modules[id]; isModule {
			e.modules.add(at)
		} else if err := wire.WriteFrame(w, wire.ObjectFrame, e.captures.objects[id]); err != nil {
			return err
		}
	}
	if err := e.writeModules(ctx, w); err != nil {
		return err
	}
	for _, names := range ranked {
		if err := wire.WriteFrame(w, wire.PipelineFrame, slices.Concat(names.Variant[:], e.captures.objects[names.Pipeline])); err != nil {
			return err
		}
	}
	return nil
}

// rankCaptures orders pipelines by variant, and then by rank. It drops the lowest ranks that
// pass maxPipelineBytes, so that they are never read.
func (e *Export) rankCaptures(ctx context.Context) ([]plays.Captured, error) {
	var tally plays.Tally
	usage := newUsage()
	err := e.eachPlays(ctx, func(p *plays.Plays) error {
		tally.Add(p)
		usage.add(p)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var ranked []plays.Captured
	kept, size := map[contract.ID]bool{}, 0
	for _, description := range tally.Rank(strings.Compare) {
		names, _ := plays.ParseCaptured(description) // checked when it was submitted
		size += e.captures.states[names.Pipeline].size
		if size <= maxPipelineBytes {
			ranked = append(ranked, names)
			kept[names.Pipeline] = true
		} else if !kept[names.Pipeline] {
			delete(e.captures.states, names.Pipeline)
		}
	}
	places := map[contract.ID]int{}
	for place, variant := range usage.rankedVariants() {
		places[variant] = place
	}
	slices.SortStableFunc(ranked, func(a, b plays.Captured) int { return cmp.Compare(places[a.Variant], places[b.Variant]) })
	return ranked, nil
}

func (e *captureExport) readStates(ctx context.Context, store blob.Store) error {
	wanted := rowSet{}
	for _, state := range e.states {
		wanted.add(state.Place)
	}
	for o := range wanted {
		err := withPack(ctx, store, o, func(r *pack.Reader) error {
			for row := range wanted.rows(o) {
				object, err := r.Blob(row)
				if err != nil {
					return err
				}
				e.objects[r.BlobID(row)] = bytes.Clone(object)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *captureExport) canBuild(names plays.Captured) bool {
	kind := e.objects[names.Pipeline].Kind()
	return kind.IsPipeline() && e.has(capture.Reference{Kind: kind, ID: names.Pipeline}) &&
		e.has(capture.Reference{Kind: capture.VariantKind, ID: names.Variant})
}

// has reports whether an object is there and sound, with all that it refers to. Names are hashes,
// so references cannot form a cycle.
func (e *captureExport) has(wanted capture.Reference) bool {
	if wanted.Kind == capture.ModuleKind {
		return e.modules[wanted.ID].Pack != nil
	}
	whole, checked := e.checked[wanted]
	if checked {
		return whole
	}
	object := e.objects[wanted.ID]
	references, err := object.References()
	whole = err == nil && object.Kind() == wanted.Kind
	var needs []contract.ID
	for _, reference := range references {
		whole = whole && e.has(reference)
		needs = append(needs, reference.ID)
	}
	e.checked[wanted] = whole
	e.needs[wanted.ID] = needs
	return whole
}

// referents returns the variants of some pipelines, and all that the pipelines refer to.
func (e *captureExport) referents(pipelines []plays.Captured) map[contract.ID]bool {
	found := map[contract.ID]bool{}
	var follow func(from contract.ID)
	follow = func(from contract.ID) {
		for _, id := range e.needs[from] {
			if !found[id] {
				found[id] = true
				follow(id)
			}
		}
	}
	for _, names := range pipelines {
		found[names.Variant] = true
		follow(names.Pipeline)
	}
	return found
}
