package library

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/storage/playlog"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// Captures come in jobs of their own. Such a job's list names every object that its runs need, its
// plays say which run used which pipeline, and its one profile is wire.CapturedProfile. So whatever
// keeps, checks or removes a dump does the same for a capture.

func (j *job) isCapture() bool { return j.Captured != wire.Captured{} }

// submissionsFor returns the game's captures for the captured profile, and its dumps for any other.
func (g *game) submissionsFor(p *wire.Profile) []*job {
	return slices.DeleteFunc(g.submissions(), func(j *job) bool { return j.isCapture() != p.Captured })
}

func (g *game) captures() []*job { return g.submissionsFor(&wire.CapturedProfile) }

// checkCaptures counts what a submission of captures holds, once its runs fit its list.
func checkCaptures(list pack.List, p *plays.Plays) (wire.Captured, error) {
	kinds := map[contract.ID]capture.Kind{}
	for m := range list.All() {
		if m.Captured() == 0 {
			return wire.Captured{}, wire.Errorf(wire.Invalid, "a job has either shaders or captures")
		}
		kinds[m.ID] = m.Captured()
	}
	for _, description := range p.Descriptions {
		used, ok := plays.ParseCaptured(description)
		if !ok || kinds[used.Variant] != capture.VariantKind || !kinds[used.Pipeline].IsPipeline() {
			return wire.Captured{}, wire.Errorf(wire.Invalid, "a run names a variant or a pipeline that its job lacks")
		}
	}
	captured := newUsage().add(p)
	if captured.Pipelines == 0 || len(p.Misses) > 0 {
		return captured, wire.Errorf(wire.Invalid, "a job of captures needs a run that used a pipeline, and has no misses")
	}
	return captured, nil
}

// A usage is what the runs of some captures have used.
type usage struct {
	all      used
	variants map[contract.ID]used
}

type used struct {
	runs      map[playlog.Run]bool
	pipelines map[contract.ID]bool
}

func newUsed() used { return used{map[playlog.Run]bool{}, map[contract.ID]bool{}} }

func (u used) counts() wire.Captured {
	return wire.Captured{Runs: len(u.runs), Pipelines: len(u.pipelines)}
}

func newUsage() *usage { return &usage{newUsed(), map[contract.ID]used{}} }

// add returns how much of p is new.
func (u *usage) add(p *plays.Plays) wire.Captured {
	before := u.all.counts()
	for _, run := range p.Runs {
		for _, use := range run.Uses {
			names, _ := plays.ParseCaptured(p.Descriptions[use.Pipeline]) // checked when it was submitted
			variant, known := u.variants[names.Variant]
			if !known {
				variant = newUsed()
				u.variants[names.Variant] = variant
			}
			for _, set := range []used{u.all, variant} {
				set.runs[run.ID] = true
				set.pipelines[names.Pipeline] = true
			}
		}
	}
	after := u.all.counts()
	return wire.Captured{Runs: after.Runs - before.Runs, Pipelines: after.Pipelines - before.Pipelines}
}

// rankedVariants puts the variant with the most runs first.
func (u *usage) rankedVariants() []contract.ID {
	return slices.SortedFunc(maps.Keys(u.variants), func(a, b contract.ID) int {
		x, y := u.variants[a].counts(), u.variants[b].counts()
		return cmp.Or(cmp.Compare(y.Runs, x.Runs), cmp.Compare(y.Pipelines, x.Pipelines), bytes.Compare(a[:], b[:]))
	})
}

// describeVariants names the variants of a game's captures.
func (s snapshot) describeVariants(g *game, u *usage) (variants []wire.Variant) {
	names := map[contract.ID]string{}
	for m := range s.members(g.captures()) {
		if m.Captured() == capture.VariantKind {
			names[m.ID] = string(m.Name)
		}
	}
	for _, id := range u.rankedVariants() {
		variants = append(variants, wire.Variant{ID: id, Name: names[id], Captured: u.variants[id].counts()})
	}
	return variants
}
