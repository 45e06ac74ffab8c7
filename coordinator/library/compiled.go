package library

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"shadercache/coordinator/scheduler"
	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// A compiledPipeline is what the library has for one pipeline of a compile job.
type compiledPipeline struct {
	*pack.Member
	key     contract.ID
	result  index.Place // with a nil Pack if there is none
	refusal *contract.Refusal
	entries []index.Place
}

// walkCompiled visits the pipelines of a compile job, and counts them.
func (s snapshot) walkCompiled(j *job, visit func(*compiledPipeline)) wire.Compiled {
	counts := wire.Compiled{Device: wire.NameDevice(j.Compile.Device), Job: j.id}
	list := s.index.Object(j.Compile.List)
	if list == nil {
		return counts
	}
	target, entries := wire.CompiledProfile(j.Compile.Device), rowSet{}
	for m := range pack.List(list.Data()).All() {
		p := s.findCompiled(m, &target)
		counts.Pipelines++
		switch {
		case p.result.Pack == nil:
			counts.Pending++
		case p.refusal == nil:
			counts.Compiled++
		case p.refusal.Kind == wire.SkippedPipeline:
			counts.Skipped++
		default:
			counts.Failed++
		}
		for _, at := range p.entries {
			if entries.add(at) > 0 {
				counts.Entries++
				counts.Bytes += int64(at.Pack.Listing().BlobSize(at.Row))
			}
		}
		visit(&p)
	}
	return counts
}

func (s snapshot) findCompiled(m *pack.Member, target *wire.Profile) compiledPipeline {
	p := compiledPipeline{Member: m, key: target.BuildKey(m)}
	result, done := s.index.Result(p.key)
	if !done {
		return p
	}
	p.result = result.Place
	listing := result.Pack.Listing()
	if listing.IsRefusal(result.Row) {
		p.refusal = new(listing.Refusal(result.Row))
	}
	for _, id := range listing.ResultEntries(result.Row) {
		at, _ := s.index.Module(id) // or the index would not have found the result
		p.entries = append(p.entries, at)
	}
	return p
}

// surveyCompile makes shards in the order of the input packs, which is the likeliest first. A pipeline
// with neither a result nor an input is left pending, for the next job.
func (s snapshot) surveyCompile(j *job, failed scheduler.Failures) *survey {
	found := &survey{failures: scheduler.Failures{}}
	lacking := map[contract.ID]contract.ID{} // the key of each
	all := s.walkCompiled(j, func(p *compiledPipeline) {
		o := reused
		switch {
		case p.result.Pack == nil && failed[p.key] != "":
			o, found.failures[p.key] = pending, failed[p.key]
		case p.result.Pack == nil:
			o, lacking[p.ID] = pending, p.key
		case p.refusal != nil:
			o = refused
		case p.result.Pack.Listing().Job() == j.id:
			o = translated
		}
		o.addTo(&found.Counts)
	})
	found.Counts.Failed, found.Counts.Modules = all.Failed, all.Entries

	target := new(wire.CompiledProfile(j.Compile.Device))
	for _, input := range s.inputsOf(j) {
		sh := &scheduler.Shard{Target: target, Source: input}
		for row := range input.Listing().Results() {
			id := input.Listing().ResultKey(row)
			if key, lacks := lacking[id]; lacks {
				sh.Add(&pack.Member{ID: id}, key)
			}
		}
		if sh.Size() > 0 {
			found.Shards = append(found.Shards, sh)
			found.tasks += sh.Size()
		}
	}
	return found
}

func (s snapshot) inputsOf(j *job) (inputs []*index.Object) {
	for _, key := range j.Compile.Inputs {
		if o := s.index.Object(key); o != nil && s.index.IsSound(o) {
			inputs = append(inputs, o)
		}
	}
	return inputs
}

// markCompiled marks a game's compiled caches, and the inputs of its unfinished compile jobs.
func (s snapshot) markCompiled(g *game, live liveRows) {
	for _, j := range g.liveCompileJobs() {
		s.walkCompiled(j, func(p *compiledPipeline) {
			if p.result.Pack != nil {
				live.results.add(p.result)
			}
			for _, at := range p.entries {
				live.blobs.add(at)
			}
		})
		if j.end != nil {
			continue
		}
		for _, input := range s.inputsOf(j) {
			for row := range input.Listing().Blobs() {
				live.blobs.add(index.Place{Pack: input, Row: row})
			}
			for row := range input.Listing().Results() {
				live.results.add(index.Place{Pack: input, Row: row})
			}
		}
	}
}

// compileGaps says what a game's compiled caches have lost. No repair mends that, since it takes a device.
func (s snapshot) compileGaps(g *game) (gaps []string) {
	const advice = "; run `shadercache compile` again, or retire the device"
	for _, j := range g.currentCompileJobs() {
		counts := s.walkCompiled(j, func(*compiledPipeline) {})
		switch {
		case counts.Pipelines == 0:
			gaps = append(gaps, fmt.Sprintf("the list of pipelines for %s is lost"+advice, counts.Profile))
		case j.end != nil && counts.Pending > len(j.end.Failures):
			gaps = append(gaps, fmt.Sprintf("%d pipelines have lost their results for %s"+advice, counts.Pending-len(j.end.Failures), counts.Profile))
		}
	}
	return gaps
}

// driverCauses groups the pipelines that are not compiled by device and reason, most first.
func (s snapshot) driverCauses(g *game, examples int) (causes []wire.Cause) {
	const untriedKind = "untried"
	for _, j := range g.currentCompileJobs() {
		untried := scheduler.Failures{}
		if j.end != nil {
			for _, f := range j.end.Failures {
				untried[f.Key] = f.Reason
			}
		}
		numbered := map[[2]string]int{}
		s.walkCompiled(j, func(p *compiledPipeline) {
			var kind, reason string
			switch {
			case p.result.Pack == nil && untried[p.key] != "":
				kind, reason = untriedKind, untried[p.key]
			case p.refusal == nil:
				return
			case p.refusal.Kind == wire.SkippedPipeline:
				kind, reason = wire.SkippedKind, p.refusal.Reason
			default:
				kind, reason = wire.FailedKind, p.refusal.Reason
			}
			group := [2]string{kind, numbers.ReplaceAllString(reason, "")}
			if _, seen := numbered[group]; !seen {
				numbered[group] = len(causes)
				causes = append(causes, wire.Cause{Profile: j.Compile.Device.Profile(), Kind: kind, Reason: reason})
			}
			cause := &causes[numbered[group]]
			cause.Count++
			if cause.Count <= examples {
				cause.Shaders = append(cause.Shaders, wire.Example{ID: p.ID, Name: string(p.Name)})
			}
		})
	}
	slices.SortStableFunc(causes, func(a, b wire.Cause) int { return cmp.Compare(b.Count, a.Count) })
	return causes
}

// A compiledExport is a game's compiled cache for one device. It may lack any pipeline, since players
// warm those themselves. So it leaves out those for which the driver gave no entry, and those that
// were blocked, pruned or removed since the job.
type compiledExport struct {
	outcomes [][]byte // the payloads of their frames
	entries  rowSet
}

func (l *Library) planCompiledExport(ctx context.Context, s snapshot, g *game, profile string, demand Demand) (*Export, error) {
	jobs := g.currentCompileJobs()
	i := slices.IndexFunc(jobs, func(j *job) bool { return j.Compile.Device.Profile() == profile })
	if i < 0 {
		return nil, wire.Errorf(wire.NotFound, "%q has no compiled cache %s; `shadercache games` lists them", g.name, profile)
	}
	device := jobs[i].Compile.Device
	if g.building() && demand > BuiltShaders {
		return nil, wire.Errorf(wire.StillBuilding, "the build of %q to end", g.name)
	}
	// A job may wait for ever for its device, and must not keep the game's fixes from its players.
	if status := s.describe(jobs[i]); status.State == wire.Running && (status.Waiting == "" || status.Slow) && demand > BuiltShaders {
		return nil, wire.Errorf(wire.StillBuilding, "%q to be compiled for %s", g.name, device.Description())
	}
	present := map[contract.ID]bool{}
	err := l.eachPipeline(ctx, g, func(p *warm.Pipeline, _ *wire.Profile) error {
		present[p.ID()] = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	e := &compiledExport{entries: rowSet{}}
	s.walkCompiled(jobs[i], func(p *compiledPipeline) {
		if !present[p.ID] {
			return
		}
		if p.refusal != nil && p.refusal.Kind == wire.FailedPipeline {
			e.outcomes = append(e.outcomes, slices.Concat(p.ID[:], []byte(cmp.Or(p.refusal.Reason, "it failed"))))
		} else if len(p.entries) > 0 {
			e.outcomes = append(e.outcomes, slices.Clone(p.ID[:]))
		}
		for _, at := range p.entries {
			e.entries.add(at)
		}
	})
	header := wire.ExportHeader{Game: g.name, Profile: wire.CompiledProfile(device), Counts: wire.GameProfile{Profile: profile}}
	return &Export{header: header, compiled: e}, nil
}

func (e *compiledExport) write(ctx context.Context, store blob.Store, w io.Writer) error {
	for _, payload := range e.outcomes {
		if err := wire.WriteFrame(w, wire.OutcomeFrame, payload); err != nil {
			return err
		}
	}
	for o := range e.entries {
		err := withPack(ctx, store, o, func(r *pack.Reader) error {
			for row := range e.entries.rows(o) {
				entry, err := r.Blob(row)
				if err == nil {
					err = wire.WriteFrame(w, wire.DriverFrame, entry)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
