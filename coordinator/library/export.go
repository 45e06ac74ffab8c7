package library

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/compiledcache"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// An Export is a game as it stood at one moment. gc deletes none of its packs until Close.
type Export struct {
	store    blob.Store
	tempDir  string
	header   wire.ExportHeader
	entries  map[*index.Object]*packEntries // by the pack that has the result
	modules  rowSet
	plays    []*index.Object
	captures *captureExport  // in place of entries
	compiled *compiledExport // likewise
	done     func()
}

type packEntries struct {
	planned []exportEntry
	names   []string // of each, for another translator's modules
}

type exportEntry struct {
	shader   contract.ID
	row      uint32
	rank     uint32
	supplied bool // the shader came with state
}

// A Demand says which of a game's shaders must have a module or a refusal for it to be exported.
type Demand uint8

// The values of Demand.
const (
	BuiltShaders Demand = iota // whichever have one now
	AskedShaders               // those that were submitted for the profile, unless they failed
	AllShaders
)

// exports lets gc wait for those that may still read what it has dropped.
type exports struct {
	mu     sync.Mutex
	recent *sync.WaitGroup // those that began since the last call of ended
}

func (all *exports) begin() (done func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.recent.Add(1)
	return all.recent.Done
}

// ended returns a channel that is closed once every export that has begun has ended.
func (all *exports) ended() <-chan struct{} {
	all.mu.Lock()
	defer all.mu.Unlock()
	earlier := all.recent
	all.recent = new(sync.WaitGroup)
	ended := make(chan struct{})
	all.recent.Go(func() { // if this gc gives up, the next must still wait for the same exports
		earlier.Wait()
		close(ended)
	})
	return ended
}

// PlanExport returns an export that the caller must close.
func (l *Library) PlanExport(ctx context.Context, gameName, profile string, demand Demand) (*Export, error) {
	done := l.exports.begin() // before the snapshot, whose packs gc could otherwise delete
	e, err := l.planExport(ctx, gameName, profile, demand)
	if err != nil {
		done()
		return nil, err
	}
	e.store = l.store
	e.tempDir = l.config.TempDir
	e.done = done
	return e, nil
}

// Close lets gc delete what the export was reading.
func (e *Export) Close() { e.done() }

func (l *Library) planExport(ctx context.Context, gameName, profile string, demand Demand) (*Export, error) {
	s := l.snapshot()
	g, err := s.catalog.game(gameName)
	if err != nil {
		return nil, err
	}
	if compiledcache.IsProfile(profile) {
		return l.planCompiledExport(ctx, s, g, profile, demand)
	}
	p, err := g.chooseProfile(profile)
	if err != nil {
		return nil, err
	}
	if g.fixes.lost() {
		return nil, wire.Errorf(wire.Conflict, "%q cannot be exported: %s", g.name, lostFixesAdvice)
	}
	if g.building() && demand > BuiltShaders {
		return nil, wire.Errorf(wire.StillBuilding, "the build of %q to end", g.name)
	}
	e := &Export{entries: map[*index.Object]*packEntries{}, modules: rowSet{}, plays: s.playsOf(g.submissionsFor(&p))}
	var counts wire.GameProfile
	if p.Captured {
		e.captures, counts = s.planCaptures(g, &p)
		if e.captures.lost > 0 && demand > BuiltShaders {
			return nil, wire.Errorf(wire.Conflict, "the store has lost %d captured objects of %q; submit its captures again, and --partial takes the rest", e.captures.lost, g.name)
		}
	} else {
		counts = s.planEntries(e, g, &p)
	}
	if err := s.checkDemand(g, &p, counts, demand); err != nil {
		return nil, err
	}
	if len(e.entries) == 0 && !p.Captured {
		return nil, wire.Errorf(wire.NoModule, "%q has no module for %s; `shadercache report` says why", g.name, p.Name)
	}
	e.header = wire.ExportHeader{Game: g.name, Profile: p, Counts: counts}
	return e, nil
}

func (s snapshot) planEntries(e *Export, g *game, p *wire.Profile) wire.GameProfile {
	var variants []variant // of the shader that the walk is at
	counts := s.walk(g, g.submissions(), p, func(f *finding) {
		if len(variants) > 0 && variants[0].ID != f.ID {
			e.addShader(variants, p.External != nil)
			variants = variants[:0]
		}
		variants = append(variants, variant{*f.Member, f.result, f.module})
	})
	e.addShader(variants, p.External != nil)
	return counts
}

func (e *Export) addShader(variants []variant, foreign bool) {
	chosen := exportable(variants, foreign)
	for i, v := range chosen {
		entry := exportEntry{shader: v.ID, row: uint32(v.result.Row), supplied: len(v.State) > 0}
		if len(chosen) > 1 {
			entry.rank = uint32(i + 1)
		}
		entries := e.entries[v.result.Pack]
		if entries == nil {
			entries = new(packEntries)
			e.entries[v.result.Pack] = entries
		}
		entries.planned = append(entries.planned, entry)
		if foreign {
			entries.names = append(entries.names, cmp.Or(string(v.Name), v.ID.String()))
		}
		e.modules.add(v.module)
	}
}

func (s snapshot) checkDemand(g *game, p *wire.Profile, counts wire.GameProfile, demand Demand) error {
	const orElse = ", and --partial takes the rest"
	ofGame := func(j *job) bool { return j.Game == g.name }
	switch {
	case demand == BuiltShaders:
	case slices.ContainsFunc(s.listlessJobs(), ofGame) || slices.ContainsFunc(s.jobsWithLostPlays(), ofGame):
		return wire.Errorf(wire.Conflict, "the store has lost part of a dump of %q; `shadercache verify` says which"+orElse, g.name)
	case counts.Unbuilt > 0 && (demand == AllShaders || s.owed(g, p) > 0):
		return wire.Errorf(wire.Conflict, "%d shaders of %q are not built for %s; `shadercache rebuild` builds them"+orElse,
			counts.Unbuilt, g.name, p.Name)
	case demand < AllShaders:
	case counts.Failed > 0:
		return wire.Errorf(wire.Conflict, "%d shaders of %q failed to build for %s; `shadercache report` says why, `shadercache rebuild` tries them again"+orElse,
			counts.Failed, g.name, p.Name)
	case len(s.lostJobs()) > 0:
		return wire.Errorf(wire.Conflict, "the store has lost a job, which may be of %q; `shadercache verify` says which"+orElse, g.name)
	}
	return nil
}

// Write streams the frames of an export, holding one pack at a time.
func (e *Export) Write(ctx context.Context, w io.Writer) error {
	payload, err := json.Marshal(e.header)
	if err == nil {
		err = wire.WriteFrame(w, wire.HeaderFrame, payload)
	}
	if err != nil {
		return err
	}
	switch {
	case e.captures != nil:
		err = e.writeCaptures(ctx, w)
	case e.compiled != nil:
		err = e.compiled.write(ctx, e.store, w)
	default:
		err = e.writeShaders(ctx, w)
	}
	if err != nil {
		return err
	}
	return wire.WriteFrame(w, wire.EndFrame, nil)
}

func (e *Export) writeShaders(ctx context.Context, w io.Writer) error {
	var payload []byte
	pipelines := newRanker(e.tempDir, e.header.Profile.External != nil)
	defer pipelines.close()
	if err := e.eachPlays(ctx, pipelines.expect); err != nil {
		return err
	}
	for o, entries := range e.entries {
		delete(e.entries, o) // to free it
		err := withPack(ctx, e.store, o, func(r *pack.Reader) error {
			for i, planned := range entries.planned {
				entry := wire.Entry{Shader: planned.shader, Rank: planned.rank}
				if entries.names != nil {
					entry.Name = []byte(entries.names[i])
				}
				entry.Module, _ = r.ResultModule(int(planned.row))
				detail, err := r.Detail(int(planned.row))
				if err != nil {
					return err
				}
				entry.Detail = detail
				if err := pipelines.note(&entry, planned.supplied); err != nil {
					return err
				}
				payload = entry.AppendTo(payload[:0])
				if err := wire.WriteFrame(w, wire.EntryFrame, payload); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if err := e.writeModules(ctx, w); err != nil {
		return err
	}
	pipelines.settle()
	if err := e.eachPlays(ctx, pipelines.add); err != nil {
		return err
	}
	return pipelines.rank(func(description []byte) error { return wire.WriteFrame(w, wire.PipelineFrame, description) })
}

// eachPlays reads one submission's plays at a time. They come from the store, which keeps them for an
// export even after gc has dropped them from the index.
func (e *Export) eachPlays(ctx context.Context, use func(*plays.Plays) error) error {
	for _, o := range e.plays {
		data, err := o.Fetch(ctx, e.store)
		if err != nil {
			return explainLoss(o, err)
		}
		p, err := plays.Parse(data[:len(data)-pack.TrailerSize])
		if err != nil {
			return err
		}
		if err := use(p); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) writeModules(ctx context.Context, w io.Writer) error {
	var payload []byte
	for o := range e.modules {
		err := withPack(ctx, e.store, o, func(r *pack.Reader) error {
			for row := range e.modules.rows(o) {
				id := r.BlobID(row)
				packed, err := r.Blob(row)
				if err != nil {
					return err
				}
				payload = append(append(payload[:0], id[:]...), packed...)
				if err := wire.WriteFrame(w, wire.ModuleFrame, payload); err != nil {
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

// withPack fetches a pack whose rows are those of the index, and explains its loss.
func withPack(ctx context.Context, store blob.Store, o *index.Object, use func(*pack.Reader) error) error {
	data, err := o.Fetch(ctx, store)
	var r *pack.Reader
	if err == nil {
		r, err = pack.NewReader(data)
	}
	if err == nil {
		defer r.Close()
		err = use(r)
	}
	return explainLoss(o, err)
}

func explainLoss(o *index.Object, err error) error {
	if pack.IsLost(err) {
		return wire.Errorf(wire.Broken, "%s: %v; run `shadercache verify --repair`", o.Key, err)
	}
	return err
}
