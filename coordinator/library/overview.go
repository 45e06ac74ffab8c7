package library

import (
	"math"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
)

// An Overview is the whole library at one moment, so its jobs, games and sizes agree.
type Overview struct {
	Status wire.Status // with every job
	Games  []*GameOverview
	// UsedModuleBytes is the part of the store that the games' modules take. It leaves out what only awaits gc.
	UsedModuleBytes int64
}

// A GameOverview never changes. Its causes list all their shaders and pipelines.
type GameOverview struct {
	wire.Game
	Causes, DriverCauses []wire.Cause
	Captured             wire.Captured
	Variants             []wire.Variant // the most used first

	modules rowSet
	summary *gameSummary // it holds for as long as this does
}

// Overview adds the library to a status. Only games that have changed cost a walk of their shaders.
func (l *Library) Overview(status wire.Status) (*Overview, error) {
	l.overviewing.Lock()
	defer l.overviewing.Unlock()
	s := l.snapshot()
	all := &Overview{Status: status}
	l.describe(s, &all.Status, math.MaxInt)
	used := rowSet{}
	for _, g := range s.catalog.library() {
		overview, err := l.overviewOf(s, g)
		if err != nil {
			return nil, err
		}
		all.Games = append(all.Games, overview)
		used.addAll(overview.modules)
	}
	for o := range used {
		all.UsedModuleBytes += usedBytes(o, used)
	}
	return all, nil
}

func (l *Library) overviewOf(s snapshot, g *game) (*GameOverview, error) {
	last := g.overview.Load()
	if last != nil && last.summary.holds(s.index) {
		return last, nil
	}
	overview := &GameOverview{Game: s.describeGame(g)}
	overview.summary = &gameSummary{
		profiles: overview.Profiles, compiled: overview.Compiled, generation: s.index.Generation(), losses: s.index.Losses(),
	}
	if last != nil && last.summary.hasSameResults(overview.summary) {
		overview.modules, overview.Causes, overview.DriverCauses = last.modules, last.Causes, last.DriverCauses
	} else {
		s.gatherResults(g, overview)
	}
	if last != nil { // captures change only with the game's jobs
		overview.Captured, overview.Variants = last.Captured, last.Variants
	} else {
		usage, err := l.usageOf(g)
		if err != nil {
			return nil, err
		}
		overview.Captured, overview.Variants = usage.all.counts(), s.describeVariants(g, usage)
	}
	g.overview.Store(overview)
	return overview, nil
}

// hasSameResults relies on results only being added between losses, so that any new one shows in a count.
func (s *gameSummary) hasSameResults(other *gameSummary) bool {
	return s.losses == other.losses && slices.Equal(s.profiles, other.profiles) && slices.Equal(s.compiled, other.compiled)
}

func (s snapshot) gatherResults(g *game, overview *GameOverview) {
	overview.modules = rowSet{}
	overview.DriverCauses = s.driverCauses(g, math.MaxInt)
	for _, p := range g.profiles() {
		counts := s.walk(g, g.submissions(), &p, func(f *finding) {
			if f.module.Pack != nil {
				overview.modules.add(f.module)
			}
		})
		if counts.Refused+counts.Failed > 0 {
			overview.Causes = append(overview.Causes, s.causes(g, &p, math.MaxInt)...)
		}
	}
}

func (l *Library) usageOf(g *game) (*usage, error) {
	u := newUsage()
	for _, j := range g.captures() {
		p, err := l.indexedPlays(j)
		if err != nil {
			return nil, err
		}
		u.add(p)
	}
	return u, nil
}

// usedBytes shares out a pack's size by the plain sizes of its modules, which are compressed together.
func usedBytes(o *index.Object, used rowSet) int64 {
	var part, whole float64
	listing := o.Listing()
	for row := range listing.Blobs() {
		whole += float64(listing.BlobSize(row))
	}
	for row := range used.rows(o) {
		part += float64(listing.BlobSize(row))
	}
	return int64(float64(o.Size) * part / max(whole, 1))
}
