package library

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// Games lists the library by name. Only games that have changed cost a walk of their shaders.
func (l *Library) Games() []wire.Game {
	s := l.snapshot()
	games := []wire.Game{}
	for _, g := range s.catalog.library() {
		games = append(games, s.describeGame(g))
	}
	return games
}

// A gameSummary holds until the game's jobs change, or the index does in a way that matters.
type gameSummary struct {
	profiles           []wire.GameProfile
	compiled           []wire.Compiled
	generation, losses uint64
}

func (s *gameSummary) holds(x *index.View) bool {
	incomplete := func(p wire.GameProfile) bool { return p.Unbuilt+p.Failed > 0 }
	pending := func(c wire.Compiled) bool { return c.Pending > 0 }
	return s != nil && (s.generation == x.Generation() ||
		s.losses == x.Losses() && !slices.ContainsFunc(s.profiles, incomplete) && !slices.ContainsFunc(s.compiled, pending))
}

func (s snapshot) describeGame(g *game) wire.Game {
	summary := g.summary.Load()
	if !summary.holds(s.index) {
		summary = &gameSummary{generation: s.index.Generation(), losses: s.index.Losses()}
		for _, p := range g.profiles() {
			summary.profiles = append(summary.profiles, s.walk(g, g.submissions(), &p, func(*finding) {}))
		}
		for _, j := range g.currentCompileJobs() {
			compiled := s.walkCompiled(j, func(*compiledPipeline) {})
			compiled.Outdated = slices.ContainsFunc(g.submissions(), func(other *job) bool { return other.Number > j.Number && other.Plays != "" })
			summary.compiled = append(summary.compiled, compiled)
		}
		g.summary.Store(summary)
	}
	var guest, captured int // every profile for guest shaders counts the same ones
	for _, p := range summary.profiles {
		if shaders := p.Built + p.Refused + p.Failed + p.Unbuilt; p.Pipelines > 0 {
			captured = shaders
		} else {
			guest = shaders
		}
	}
	return wire.Game{
		Name: g.name, Shaders: guest + captured, Profiles: summary.profiles, Compiled: summary.compiled,
		Jobs: jobIDs(g.submissions()), Updated: g.jobs[len(g.jobs)-1].Created, Building: g.building(),
	}
}

// A finding is what the library has for one of a game's shaders in one profile.
type finding struct {
	*pack.Member
	result, module index.Place // with a nil Pack where there is none
	failure        string
}

// consoleStage returns the stage where the code does not decide it.
func (f *finding) consoleStage() (stage contract.Stage) {
	if f.ISA.IsConsole() {
		return f.Stage
	}
	return stage
}

// owed counts the unbuilt shaders that some job was asked to build. The others came in a dump
// that was submitted for other profiles, which is no fault.
func (s snapshot) owed(g *game, p *wire.Profile) int {
	var asked []*job
	rebuilt := false
	for _, j := range slices.Backward(g.jobs) {
		named := j.counts() && slices.Contains(wire.ProfileNames(j.Profiles), p.Name)
		if rebuilt = rebuilt || named && j.List == ""; j.List != "" && j.counts() && (named || rebuilt) {
			asked = append(asked, j)
		}
	}
	return s.walk(g, asked, p, func(*finding) {}).Unbuilt
}

// walk visits the shaders of some of a game's submissions in the order of their ids, and counts them.
func (s snapshot) walk(g *game, submissions []*job, p *wire.Profile, visit func(*finding)) wire.GameProfile {
	known := scheduler.Failures{}
	for _, j := range g.jobs {
		if j.end != nil {
			for _, f := range j.end.Failures {
				known[f.Key] = f.Reason
			}
		}
	}
	counts, modules := wire.GameProfile{Profile: p.Name}, rowSet{}
	var f finding
	for m := range s.members(submissions) {
		if p.Captured && m.Captured().IsPipeline() {
			counts.Pipelines++
			if p.Treatments.Of(m.ID).Blocked != "" {
				counts.BlockedPipelines++
			}
		}
		if !p.Builds(m) {
			continue
		}
		f = finding{Member: m}
		key := p.BuildKey(m)
		result, done := s.index.Result(key)
		f.result, f.module = result.Place, result.Module
		if !done {
			f.failure = known[key]
		}
		switch {
		case f.module.Pack != nil:
			counts.Built++
			counts.Modules += modules.add(f.module)
			counts.SPIRVBytes += int64(f.module.Pack.Listing().BlobSize(f.module.Row))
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
func (l *Library) Report(gameName, profile string, examples int) (wire.GameReport, error) {
	return l.snapshot().report(gameName, profile, examples)
}

func (s snapshot) report(gameName, profile string, examples int) (wire.GameReport, error) {
	g, err := s.catalog.game(gameName)
	if err != nil {
		return wire.GameReport{}, err
	}
	report := wire.GameReport{Game: s.describeGame(g), Causes: []wire.Cause{}, Fixes: g.fixes.all(), LeftOut: g.leftOut()}
	if profile == "" {
		report.DriverCauses = s.driverCauses(g, examples)
	} else {
		report.Compiled = nil
		p, err := g.chooseProfile(profile)
		if err != nil {
			return report, err
		}
		report.Profiles = slices.DeleteFunc(slices.Clone(report.Profiles), func(other wire.GameProfile) bool { return other.Profile != p.Name })
	}
	for _, counts := range report.Profiles {
		if p, _ := g.profile(counts.Profile); counts.Refused+counts.Failed > 0 {
			report.Causes = append(report.Causes, s.causes(g, &p, examples)...)
		}
	}
	slices.SortStableFunc(report.Causes, func(a, b wire.Cause) int { return cmp.Compare(b.Count, a.Count) })
	return report, nil
}

// Sizes and offsets differ from one damaged shader to the next without changing the cause.
var numbers = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)

// fromPlayLog stands for the name of a shader that no dump had.
const fromPlayLog = "(from a play log)"

func (s snapshot) causes(g *game, p *wire.Profile, examples int) []wire.Cause {
	type group struct{ kind, instruction, reason string }
	var causes []wire.Cause
	numbered := map[group]int{}
	nameless := fromPlayLog
	if p.Captured {
		nameless = "(from a capture)"
	}
	s.walk(g, g.submissions(), p, func(f *finding) {
		refusal, kind := contract.Refusal{Reason: f.failure}, wire.FailedKind
		if f.result.Pack != nil && f.module.Pack == nil {
			refusal = f.result.Pack.Listing().Refusal(f.result.Row)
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
			example := wire.Example{ID: f.ID, Name: cmp.Or(string(f.Name), nameless), Stage: f.consoleStage(), Offset: refusal.Offset}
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
			g.name, strings.Join(wire.ProfileNames(profiles), ", "), name)
	}
	return p, nil
}
