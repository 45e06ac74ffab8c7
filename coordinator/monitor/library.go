package monitor

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"time"

	"shadercache/coordinator/wire"
)

const (
	maxExamples = 5
	// restFactor keeps open pages from taking more than a twentieth of the coordinator's time:
	// a look at the library serves for this many times as long as it took.
	restFactor = 20
	// A look that is quicker than this costs too little to be worth showing stale.
	freeLook = 50 * time.Millisecond
	// patience is how long the page waits for a look, before it shows the last one instead.
	patience = 500 * time.Millisecond
)

// A survey keeps the report of each game, since making one walks all the game's shaders.
type survey struct {
	library Library

	mu         sync.Mutex
	reports    []wire.GameReport // by name
	freshUntil time.Time
	looking    chan struct{} // closed when the look under way ends; nil with none
}

func (s *survey) look() []wire.GameReport {
	if looking := s.begin(); looking != nil {
		select {
		case <-looking:
		case <-time.After(patience):
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reports
}

// begin returns the look under way, which it starts if the last is stale.
func (s *survey) begin() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.looking == nil && !time.Now().Before(s.freshUntil) {
		s.looking = make(chan struct{})
		go s.refresh(s.reports)
	}
	return s.looking
}

func (s *survey) refresh(last []wire.GameReport) {
	started := time.Now()
	var reports []wire.GameReport
	for _, game := range s.library.Games() {
		if i, ok := find(last, game.Name); ok && reflect.DeepEqual(last[i].Game, game) {
			reports = append(reports, last[i])
		} else if report, err := s.library.Report(game.Name, "", maxExamples); err == nil { // or it has just been removed
			reports = append(reports, report)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if took := time.Since(started); took > freeLook {
		s.freshUntil = time.Now().Add(restFactor * took)
	}
	s.reports = reports
	close(s.looking)
	s.looking = nil
}

func find(reports []wire.GameReport, game string) (int, bool) {
	return slices.BinarySearchFunc(reports, game, func(r wire.GameReport, name string) int { return cmp.Compare(r.Name, name) })
}

// A cause gathers the refusals of one reason from several games and profiles.
type cause struct {
	Kind, Instruction, Reason string
	// Count takes a game's shaders once, from the profile that refuses most of them.
	Count    int
	Games    int
	Profiles []string
	Examples []example
}

type example struct {
	Game string
	wire.Example
}

// gatherCauses puts the causes with the most shaders first.
func gatherCauses(reports []wire.GameReport) []*cause {
	var causes []*cause
	known := map[[3]string]*cause{}
	for _, report := range reports {
		counted := map[*cause]bool{}
		for _, c := range report.Causes { // the largest first
			key := [3]string{c.Kind, c.Instruction, c.Reason}
			all := known[key]
			if all == nil {
				all = &cause{Kind: c.Kind, Instruction: c.Instruction, Reason: c.Reason}
				known[key], causes = all, append(causes, all)
			}
			if !slices.Contains(all.Profiles, c.Profile) {
				all.Profiles = append(all.Profiles, c.Profile)
			}
			if counted[all] {
				continue
			}
			counted[all] = true
			all.Count += c.Count
			all.Games++
			for _, shader := range c.Shaders[:min(len(c.Shaders), maxExamples-len(all.Examples))] {
				all.Examples = append(all.Examples, example{report.Name, shader})
			}
		}
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return cmp.Compare(b.Count, a.Count) })
	return causes
}
