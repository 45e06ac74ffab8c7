package coordinator

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const recentJobs = 10

// Status returns a snapshot of the coordinator.
func (c *Coordinator) Status() wire.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := wire.Status{
		Version: c.config.Version, Started: c.started, Jobs: []wire.Job{}, Workers: []wire.Worker{},
		Library: c.describeLibrary(), Totals: c.totals, QueueTrouble: c.queue.trouble(),
	}
	s.Totals.StoreRequests, s.Totals.StoreErrors, s.StoreTrouble, _ = c.store.health()
	ended := 0
	for _, j := range slices.Backward(c.catalog.inOrder()) {
		if j.end != nil {
			if ended++; ended > recentJobs {
				continue
			}
		}
		s.Jobs = append(s.Jobs, c.describe(j))
	}
	held := map[string]int{}
	for _, sh := range c.schedule.out {
		held[sh.worker]++
	}
	s.ShardsQueued, s.ShardsRunning = held[""], len(c.schedule.out)-held[""]
	for _, w := range slices.Backward(c.newestWorkers()) {
		s.Workers = append(s.Workers, wire.Worker{
			ID: w.Worker, Host: w.Host, Version: w.Version, Fits: w.Slots[wire.BuiltinLane()] > 0, Threads: w.Threads,
			External: profileNames(w.External), Joined: w.joined, Shards: held[w.Worker], Results: w.results,
		})
	}
	return s
}

func (c *Coordinator) describeLibrary() wire.Library {
	l := wire.Library{Games: len(c.catalog.library()), LostObjects: len(c.unreadable)}
	l.Shaders, l.Modules, l.Results = c.index.Counts()
	for o := range c.index.Objects() {
		if !isSound(o) {
			l.LostObjects++
			continue
		}
		l.Objects++
		l.StoredBytes += o.Size
		switch o.Kind {
		case pack.Sources, pack.States:
			l.SourceBytes += o.Size
		case pack.Modules:
			l.ModuleBytes += o.Size
		}
	}
	return l
}

// Games lists the library by name. Only games that have changed cost a walk of their shaders.
func (c *Coordinator) Games() []wire.Game {
	c.mu.Lock()
	library := c.catalog.library()
	c.mu.Unlock()
	games := []wire.Game{}
	for _, g := range library {
		c.mu.Lock()
		if len(g.submissions()) > 0 {
			games = append(games, c.describeGame(g))
		}
		c.mu.Unlock()
	}
	return games
}

// A gameSummary holds until the game's jobs change, or the index does in a way that matters.
type gameSummary struct {
	profiles           []wire.GameProfile
	generation, losses uint64
}

func (s *gameSummary) holds(x *index.Index) bool {
	incomplete := func(p wire.GameProfile) bool { return p.Unbuilt+p.Failed > 0 }
	return s != nil && (s.generation == x.Generation() || s.losses == x.Losses() && !slices.ContainsFunc(s.profiles, incomplete))
}

func (c *Coordinator) describeGame(g *game) wire.Game {
	if !g.summary.holds(c.index) {
		g.summary = &gameSummary{generation: c.index.Generation(), losses: c.index.Losses()}
		for _, p := range g.profiles() {
			g.summary.profiles = append(g.summary.profiles, c.walk(g, g.submissions(), &p, func(*finding) {}))
		}
	}
	var guest, captured int // every profile for guest shaders counts the same ones
	for _, p := range g.summary.profiles {
		if shaders := p.Built + p.Refused + p.Failed + p.Unbuilt; p.Pipelines > 0 {
			captured = shaders
		} else {
			guest = shaders
		}
	}
	return wire.Game{
		Name: g.name, Shaders: guest + captured, Profiles: g.summary.profiles,
		Jobs: jobIDs(g.submissions()), Updated: g.jobs[len(g.jobs)-1].Created, Building: g.building(),
	}
}

// A finding is what the library has for one of a game's shaders in one profile.
type finding struct {
	*pack.Member
	result, module index.Place // with a nil Pack where there is none
	failure        string
}

// owed counts the unbuilt shaders that some job was asked to build. The others came in a dump
// that was submitted for other profiles, which is no fault.
func (c *Coordinator) owed(g *game, p *wire.Profile) int {
	var asked []*job
	rebuilt := false
	for _, j := range slices.Backward(g.jobs) {
		named := j.counts() && slices.Contains(profileNames(j.Profiles), p.Name)
		if rebuilt = rebuilt || named && j.List == ""; j.List != "" && j.counts() && (named || rebuilt) {
			asked = append(asked, j)
		}
	}
	return c.walk(g, asked, p, func(*finding) {}).Unbuilt
}

// walk visits the shaders of some of a game's submissions in the order of their ids, and counts them.
func (c *Coordinator) walk(g *game, submissions []*job, p *wire.Profile, visit func(*finding)) wire.GameProfile {
	known := failures{}
	for _, j := range g.jobs {
		if j.end != nil {
			for _, f := range j.end.Failures {
				known[f.Key] = f.Reason
			}
		}
	}
	counts, modules := wire.GameProfile{Profile: p.Name}, rowSet{}
	var f finding
	for m := range pack.Merge(c.lists(submissions...)) {
		if p.Captured && m.Captured().IsPipeline() {
			counts.Pipelines++
		}
		if !p.Builds(m) {
			continue
		}
		f = finding{Member: m}
		key := p.BuildKey(m)
		var done, built bool
		if f.result, done = c.index.Result(key); done {
			f.module, built = c.moduleOf(f.result)
		} else {
			f.failure = known[key]
		}
		switch {
		case built:
			counts.Built++
			counts.Modules += modules.add(f.module)
			counts.SPIRVBytes += int64(c.index.Listing(f.module.Pack).BlobSize(f.module.Row))
		case done:
			counts.Refused++
		case f.failure != "":
			counts.Failed++
		default:
			counts.Unbuilt++
		}
		visit(&f)
	}
	return counts
}

// Report groups a game's refusals by cause, with up to the given number of shaders for
// each. An empty profile means all that the game has.
func (c *Coordinator) Report(gameName, profile string, examples int) (wire.GameReport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	g, err := c.catalog.game(gameName)
	if err != nil {
		return wire.GameReport{}, err
	}
	report := wire.GameReport{Game: c.describeGame(g), Causes: []wire.Cause{}, Fixes: g.fixes.all()}
	if profile != "" {
		p, err := g.chooseProfile(profile)
		if err != nil {
			return report, err
		}
		report.Profiles = slices.DeleteFunc(slices.Clone(report.Profiles), func(other wire.GameProfile) bool { return other.Profile != p.Name })
	}
	for _, counts := range report.Profiles {
		if p, _ := g.profile(counts.Profile); counts.Refused+counts.Failed > 0 {
			report.Causes = append(report.Causes, c.causes(g, &p, examples)...)
		}
	}
	slices.SortStableFunc(report.Causes, func(a, b wire.Cause) int { return cmp.Compare(b.Count, a.Count) })
	return report, nil
}

// Sizes and offsets differ from one damaged shader to the next without changing the cause.
var numbers = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)

func (c *Coordinator) causes(g *game, p *wire.Profile, examples int) []wire.Cause {
	type group struct{ kind, instruction, reason string }
	var causes []wire.Cause
	numbered := map[group]int{}
	nameless := "(from a play log)"
	if p.Captured {
		nameless = "(from a capture)"
	}
	c.walk(g, g.submissions(), p, func(f *finding) {
		refusal, kind := contract.Refusal{Reason: f.failure}, wire.FailedKind
		if f.result.Pack != nil && f.module.Pack == nil {
			refusal = c.index.Listing(f.result.Pack).Refusal(f.result.Row)
			kind = refusal.Kind.String()
		} else if f.failure == "" {
			return
		}
		key := group{kind, refusal.Inst, refusal.Reason}
		if refusal.Kind != contract.Unsupported && refusal.Kind != contract.Blocked {
			key.reason = numbers.ReplaceAllString(key.reason, "")
		}
		if _, ok := numbered[key]; !ok {
			numbered[key] = len(causes)
			causes = append(causes, wire.Cause{Profile: p.Name, Kind: kind, Instruction: refusal.Inst, Reason: refusal.Reason})
		}
		cause := &causes[numbered[key]]
		if cause.Count++; cause.Count <= examples {
			example := wire.Example{ID: f.ID, Name: cmp.Or(string(f.Name), nameless), Offset: refusal.Offset}
			if refusal.Reason != cause.Reason {
				example.Reason = refusal.Reason
			}
			cause.Shaders = append(cause.Shaders, example)
		}
	})
	return causes
}

// chooseProfile takes an empty name for the game's only profile, or else the default one. Captures
// count only in a game that has nothing else.
func (g *game) chooseProfile(name string) (wire.Profile, error) {
	profiles := g.profiles()
	if translated := g.translatedProfiles(); name == "" && len(translated) == 1 {
		return translated[0], nil
	}
	if name == "" && len(profiles) == 1 {
		return profiles[0], nil
	}
	name = cmp.Or(strings.ToLower(name), contract.DefaultProfile)
	p, ok := g.profile(name)
	if !ok {
		return p, wire.Errorf(wire.NotFound, "%q is built for %s and not for %q; choose with --profile, or build it with `shadercache rebuild`",
			g.name, strings.Join(profileNames(profiles), ", "), name)
	}
	return p, nil
}
