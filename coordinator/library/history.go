package library

import (
	"cmp"
	"context"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/storage/playlog"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// checkPlays checks all of a submitter's plays, and counts them as those of logs or of captures.
func checkPlays(list pack.List, data []byte) (logged wire.Logged, captured wire.Captured, err error) {
	p, err := plays.Parse(data)
	if err != nil {
		return logged, captured, wire.Errorf(wire.Invalid, "the job's plays: %v", err)
	}
	for m := range list.All() {
		if m.Captured() != 0 {
			captured, err = checkCaptures(list, p)
			return logged, captured, err
		}
	}
	if err := p.Check(); err != nil {
		return logged, captured, wire.Errorf(wire.Invalid, "the job's plays: %v", err)
	}
	return newHistory().add(p), captured, nil
}

// indexedPlays returns a job's plays from the index, or none if they are lost.
func (l *Library) indexedPlays(j *job) (*plays.Plays, error) {
	o := l.index.View().Object(j.Plays)
	if o == nil {
		return plays.Parse(nil)
	}
	data, err := l.index.Read(o)
	if err != nil {
		return nil, err
	}
	return plays.Parse(data)
}

// playsOf returns the distinct plays of some submissions.
func (s snapshot) playsOf(submissions []*job) (objects []*index.Object) {
	seen := map[string]bool{}
	for _, j := range submissions {
		if o := s.index.Object(j.Plays); o != nil && !seen[j.Plays] {
			objects, seen[j.Plays] = append(objects, o), true
		}
	}
	return objects
}

// jobsWithLostPlays returns the submissions whose plays are in neither the store nor the index.
func (s snapshot) jobsWithLostPlays() []*job {
	return slices.DeleteFunc(s.catalog.inOrder(), func(j *job) bool {
		return j.Plays == "" || !j.counts() || s.index.Object(j.Plays) != nil
	})
}

// A history is what a game's logs have held so far.
type history struct {
	descriptions map[contract.ID]bool
	pipelines    map[contract.ID]bool // whichever entries of its shaders each used
	runs         map[playlog.Run]bool
	misses       map[plays.Miss]bool
}

func newHistory() *history {
	return &history{map[contract.ID]bool{}, map[contract.ID]bool{}, map[playlog.Run]bool{}, map[plays.Miss]bool{}}
}

// FullReport is Report, and also says what each submission added, what was guessed, and why shaders missed.
func (l *Library) FullReport(ctx context.Context, gameName, profile string, examples int) (wire.GameReport, error) {
	defer l.exports.begin()() // before the snapshot, whose packs gc could otherwise delete
	s := l.snapshot()
	report, err := s.report(gameName, profile, examples)
	if err != nil {
		return report, err
	}
	g := s.catalog.games[report.Name]
	for _, counts := range report.Profiles {
		p, _ := g.profile(counts.Profile)
		shaders, err := s.guesses(ctx, l.store, g, &p)
		if err != nil {
			return report, err
		}
		report.Guessed = append(report.Guessed, groupGuesses(p.Name, shaders, examples)...)
	}
	submissions := g.submissions()
	report.Submissions = s.addedShaders(submissions)
	h, usage := newHistory(), newUsage()
	for i, j := range submissions {
		p, err := l.indexedPlays(j)
		if err != nil {
			return report, err
		}
		if j.isCapture() {
			added := usage.add(p)
			report.Submissions[i].Logged = wire.Logged{Runs: added.Runs, Pipelines: added.Pipelines}
		} else {
			report.Submissions[i].Logged = h.add(p)
		}
	}
	report.Logged = wire.Logged{Runs: len(h.runs), Pipelines: len(h.pipelines), Misses: len(h.misses)}
	report.Captured, report.Variants = usage.all.counts(), s.describeVariants(g, usage)
	translated := slices.DeleteFunc(slices.Clone(report.Profiles), func(p wire.GameProfile) bool { return p.Pipelines > 0 })
	report.MissGroups = s.groupMisses(g, translated, h.misses)
	return report, nil
}

// addedShaders credits each shader, and each further state of it, to the first job that had it.
func (s snapshot) addedShaders(submissions []*job) []wire.Added {
	added, lists := make([]wire.Added, len(submissions)), make([]pack.List, len(submissions))
	for i, j := range submissions {
		added[i] = wire.Added{Job: j.id, Created: j.Created}
		if o := s.index.Object(j.List); o != nil {
			lists[i] = o.Data()
		}
	}
	var shader contract.ID
	first := -1 // the earliest job with any state of that shader
	settle := func() {
		if first >= 0 {
			added[first].Shaders++
			added[first].States--
		}
	}
	for m, list := range pack.MergeSources(lists) {
		if !m.IsShader() {
			continue
		}
		if first < 0 || m.ID != shader {
			settle()
			shader, first = m.ID, list
		}
		first = min(first, list)
		added[list].States++
	}
	settle()
	return added
}

// add returns how much of p is new.
func (h *history) add(p *plays.Plays) wire.Logged {
	runs, pipelines, misses := len(h.runs), len(h.pipelines), len(h.misses)
	for _, description := range p.Descriptions {
		var parsed pipeline.Pipeline
		if id := contract.Sum(description); !h.descriptions[id] && parsed.UnmarshalBinary(description) == nil {
			// A pipeline is logged with other state once its shader no longer misses.
			for i := range parsed.Stages {
				parsed.Stages[i].State = nil
			}
			h.descriptions[id], h.pipelines[parsed.ID()] = true, true
		}
	}
	for _, run := range p.Runs {
		h.runs[run.ID] = true
	}
	for _, m := range p.Misses {
		h.misses[m] = true
	}
	return wire.Logged{Runs: len(h.runs) - runs, Pipelines: len(h.pipelines) - pipelines, Misses: len(h.misses) - misses}
}

// groupMisses groups misses by reason and guard, most first.
func (s snapshot) groupMisses(g *game, profiles []wire.GameProfile, misses map[plays.Miss]bool) []wire.MissGroup {
	groups := []wire.MissGroup{}
	if len(misses) == 0 {
		return groups
	}
	missed, builds := map[contract.ID]bool{}, map[plays.Need]int{}
	for m := range misses {
		missed[m.Shader] = true
	}
	for _, counts := range profiles {
		p, _ := g.profile(counts.Profile)
		s.walk(g, g.submissions(), &p, func(f *finding) {
			if missed[f.ID] && f.module.Pack != nil {
				builds[plays.NeedOf(f.ID, &contract.Shader{ISA: f.ISA, Stage: f.Stage, State: f.State})]++
			}
		})
	}
	type cause struct{ reason, guard string }
	numbers, shaders := map[cause]int{}, []map[contract.ID]bool{}
	for m := range misses {
		key := cause{m.Reason.String(), m.Guard()}
		n, known := numbers[key]
		if !known {
			n, numbers[key] = len(groups), len(groups)
			groups, shaders = append(groups, wire.MissGroup{Reason: key.reason, Guard: key.guard}), append(shaders, map[contract.ID]bool{})
		}
		shaders[n][m.Shader] = true
		groups[n].Misses, groups[n].Shaders = groups[n].Misses+1, len(shaders[n])
		if builds[m.Need] == len(profiles) && m.Reason != playlog.StateUnknown {
			groups[n].Built++
		}
	}
	slices.SortFunc(groups, func(a, b wire.MissGroup) int {
		return cmp.Or(cmp.Compare(b.Misses, a.Misses), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Guard, b.Guard))
	})
	return groups
}
