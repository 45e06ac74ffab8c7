package library

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/internal/scratch"
	"shadercache/storage/index"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// A captureExport is what an export of a game's captures can draw on. It lacks whatever is
// blocked, refused or unbuilt, and a pipeline that needs any of that is left out.
type captureExport struct {
	index   *index.View
	modules map[contract.ID]index.Place
	states  rowSet
	lost    int // states that the store no longer has

	copies  *stateCopies
	needs   map[contract.ID][]capture.Reference // of each checked state
	checked map[capture.Reference]bool
	kept    rowSet // the states that the exported pipelines refer to
}

// planCaptures finds the objects of a game's captures.
func (s snapshot) planCaptures(g *game, p *wire.Profile) (*captureExport, wire.GameProfile) {
	e := &captureExport{
		index: s.index, modules: map[contract.ID]index.Place{}, states: rowSet{},
		needs: map[contract.ID][]capture.Reference{}, checked: map[capture.Reference]bool{}, kept: rowSet{},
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
			e.states.add(at)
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
	file, err := scratch.Create(e.tempDir)
	if err != nil {
		return err
	}
	defer file.Close()
	c := e.captures
	if c.copies, err = copyStates(ctx, e.store, c.states, file); err != nil {
		return err
	}
	ranked = slices.DeleteFunc(ranked, func(names plays.Captured) bool { return !c.take(names, e.modules) })
	writeState := func(kind wire.FrameKind, payload []byte) error {
		if c.copies.err != nil {
			return c.copies.err
		}
		return wire.WriteFrame(w, kind, payload)
	}

	for o := range c.kept {
		for row := range c.kept.rows(o) {
			if err := writeState(wire.ObjectFrame, c.copies.read(index.Place{Pack: o, Row: row})); err != nil {
				return err
			}
		}
	}
	if err := e.writeModules(ctx, w); err != nil {
		return err
	}
	for _, names := range ranked {
		if err := writeState(wire.PipelineFrame, slices.Concat(names.Variant[:], c.state(names.Pipeline))); err != nil {
			return err
		}
	}
	return c.copies.err
}

// rankCaptures orders pipelines by variant, and then by rank. It drops the lowest ranks that
// pass maxPipelineBytes.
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
	descriptions, size := tally.Rank(strings.Compare), 0
	ranked := make([]plays.Captured, 0, len(descriptions))
	for _, description := range descriptions {
		names, _ := plays.ParseCaptured(description) // checked when it was submitted
		if at, ok := e.captures.find(names.Pipeline); ok {
			size += at.Pack.Listing().BlobSize(at.Row)
		}
		if size > maxPipelineBytes {
			break
		}
		ranked = append(ranked, names)
	}
	places := map[contract.ID]int{}
	for place, variant := range usage.rankedVariants() {
		places[variant] = place
	}
	slices.SortStableFunc(ranked, func(a, b plays.Captured) int { return cmp.Compare(places[a.Variant], places[b.Variant]) })
	return ranked, nil
}

func (e *captureExport) find(state contract.ID) (index.Place, bool) {
	at, stored := e.index.Source(state)
	return at, stored && e.states.has(at)
}

// state returns nil for one that the export lacks.
func (e *captureExport) state(id contract.ID) capture.Object {
	if at, ok := e.find(id); ok {
		return e.copies.read(at)
	}
	return nil
}

// take reports whether a pipeline can be built, and if so keeps all that it needs. It remembers
// nothing of the pipeline itself, since most objects are pipelines that nothing refers to.
func (e *captureExport) take(names plays.Captured, modules rowSet) bool {
	pipeline := e.state(names.Pipeline)
	needs, err := pipeline.References()
	needs = append(needs, capture.Reference{Kind: capture.VariantKind, ID: names.Variant})
	if err != nil || !pipeline.Kind().IsPipeline() || !e.hasAll(needs) {
		return false
	}
	e.keep(needs, modules)
	return true
}

func (e *captureExport) hasAll(wanted []capture.Reference) bool {
	return !slices.ContainsFunc(wanted, func(r capture.Reference) bool { return !e.has(r) })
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
	object := e.state(wanted.ID)
	needs, err := object.References()
	whole = err == nil && object.Kind() == wanted.Kind && e.hasAll(needs)
	e.checked[wanted] = whole
	e.needs[wanted.ID] = needs
	return whole
}

// keep notes some objects that it has, and all that they refer to.
func (e *captureExport) keep(objects []capture.Reference, modules rowSet) {
	for _, r := range objects {
		if r.Kind == capture.ModuleKind {
			modules.add(e.modules[r.ID])
		} else if at, _ := e.find(r.ID); e.kept.add(at) > 0 {
			e.keep(e.needs[r.ID], modules)
		}
	}
}
