package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"

	"shadercache/coordinator/wire"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// An export is a game as it stood at one moment. gc deletes none of its packs until done is called.
type export struct {
	header   wire.ExportHeader
	entries  map[*index.Object][]exportEntry // by the pack that has the result
	modules  rowSet
	plays    []*index.Object
	captures *captureExport // in place of entries
	done     func()
}

type exportEntry struct {
	shader   contract.ID
	row      uint32
	rank     uint32
	name     string
	supplied bool // the shader came with state
}

// A demand says which of a game's shaders must have a module or a refusal for it to be exported.
type demand uint8

const (
	builtShaders demand = iota // whichever have one now
	askedShaders               // those that were submitted for the profile, unless they failed
	allShaders
)

func (c *Coordinator) planExport(gameName, profile string, demand demand) (*export, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	g, err := c.catalog.game(gameName)
	if err != nil {
		return nil, err
	}
	p, err := g.chooseProfile(profile)
	if err != nil {
		return nil, err
	}
	if g.fixes.lost() {
		return nil, wire.Errorf(wire.Conflict, "%q cannot be exported: %s", g.name, lostFixesAdvice)
	}
	if g.building() && demand > builtShaders {
		return nil, wire.Errorf(wire.StillBuilding, "the build of %q to end", g.name)
	}
	e := &export{entries: map[*index.Object][]exportEntry{}, modules: rowSet{}, plays: c.playsOf(g.submissionsFor(&p))}
	var counts wire.GameProfile
	if p.Captured {
		e.captures, counts = c.planCaptures(g, &p)
		if e.captures.lost > 0 && demand > builtShaders {
			return nil, wire.Errorf(wire.Conflict, "the store has lost %d captured objects of %q; submit its captures again, and --partial takes the rest", e.captures.lost, g.name)
		}
	} else {
		counts = c.planEntries(e, g, &p)
	}
	if err := c.checkDemand(g, &p, counts, demand); err != nil {
		return nil, err
	}
	if len(e.entries) == 0 && !p.Captured {
		return nil, wire.Errorf(wire.Conflict, "%q has no module for %s; `shadercache report` says why", g.name, p.Name)
	}
	e.header = wire.ExportHeader{Game: g.name, Profile: p, Counts: counts}
	c.readers.Add(1)
	e.done = c.readers.Done
	return e, nil
}

func (c *Coordinator) planEntries(e *export, g *game, p *wire.Profile) wire.GameProfile {
	var variants []variant // of the shader that the walk is at
	counts := c.walk(g, g.submissions(), p, func(f *finding) {
		if len(variants) > 0 && variants[0].ID != f.ID {
			e.addShader(variants, p.External != nil)
			variants = variants[:0]
		}
		variants = append(variants, variant{*f.Member, f.result, f.module})
	})
	e.addShader(variants, p.External != nil)
	return counts
}

func (e *export) addShader(variants []variant, foreign bool) {
	chosen := exportable(variants, foreign)
	for i, v := range chosen {
		entry := exportEntry{shader: v.ID, row: uint32(v.result.Row), supplied: len(v.State) > 0}
		if foreign {
			entry.name = cmp.Or(string(v.Name), v.ID.String())
		}
		if len(chosen) > 1 {
			entry.rank = uint32(i + 1)
		}
		e.entries[v.result.Pack] = append(e.entries[v.result.Pack], entry)
		e.modules.add(v.module)
	}
}

func (c *Coordinator) checkDemand(g *game, p *wire.Profile, counts wire.GameProfile, demand demand) error {
	const orElse = ", and --partial takes the rest"
	ofGame := func(j *job) bool { return j.Game == g.name }
	switch {
	case demand == builtShaders:
	case slices.ContainsFunc(c.listlessJobs(), ofGame) || slices.ContainsFunc(c.jobsWithLostPlays(), ofGame):
		return wire.Errorf(wire.Conflict, "the store has lost part of a dump of %q; `shadercache verify` says which"+orElse, g.name)
	case counts.Unbuilt > 0 && (demand == allShaders || c.owed(g, p) > 0):
		return wire.Errorf(wire.Conflict, "%d shaders of %q are not built for %s; `shadercache rebuild` builds them"+orElse,
			counts.Unbuilt, g.name, p.Name)
	case demand < allShaders:
	case counts.Failed > 0:
		return wire.Errorf(wire.Conflict, "%d shaders of %q failed to build for %s; `shadercache report` says why, `shadercache rebuild` tries them again"+orElse,
			counts.Failed, g.name, p.Name)
	case len(c.lostJobs()) > 0:
		return wire.Errorf(wire.Conflict, "the store has lost a job, which may be of %q; `shadercache verify` says which"+orElse, g.name)
	}
	return nil
}

// writeExport streams the frames of an export, holding one pack at a time.
func (c *Coordinator) writeExport(ctx context.Context, e *export, w io.Writer) error {
	payload, err := json.Marshal(e.header)
	if err == nil {
		err = wire.WriteFrame(w, wire.HeaderFrame, payload)
	}
	if err != nil {
		return err
	}
	if e.captures != nil {
		err = c.writeCaptures(ctx, e, w)
	} else {
		err = c.writeShaders(ctx, e, w)
	}
	if err != nil {
		return err
	}
	return wire.WriteFrame(w, wire.EndFrame, nil)
}

func (c *Coordinator) writeShaders(ctx context.Context, e *export, w io.Writer) error {
	var payload []byte
	pipelines, err := c.newRanker(ctx, e.plays, e.header.Profile.External != nil)
	if err != nil {
		return err
	}
	for o, entries := range e.entries {
		err := c.withPack(ctx, o, func(r *pack.Reader) error {
			for _, planned := range entries {
				entry := wire.Entry{Shader: planned.shader, Rank: planned.rank, Name: []byte(planned.name)}
				entry.Module, _ = r.ResultModule(int(planned.row))
				if entry.Detail, err = r.Detail(int(planned.row)); err != nil {
					return err
				}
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
	if err := c.writeModules(ctx, e.modules, w); err != nil {
		return err
	}
	for _, description := range pipelines.rank() {
		if err := wire.WriteFrame(w, wire.PipelineFrame, append(payload[:0], description...)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Coordinator) writeModules(ctx context.Context, modules rowSet, w io.Writer) error {
	var payload []byte
	for o := range modules {
		err := c.withPack(ctx, o, func(r *pack.Reader) error {
			for row := range modules.rows(o) {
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
func (c *Coordinator) withPack(ctx context.Context, o *index.Object, use func(*pack.Reader) error) error {
	data, err := c.fetchObject(ctx, o)
	var r *pack.Reader
	if err == nil {
		r, err = pack.NewReader(data)
	}
	if err == nil {
		defer r.Close()
		err = use(r)
	}
	if pack.IsLost(err) {
		return wire.Errorf(wire.Broken, "%s: %v; run `shadercache verify --repair`", o.Key, err)
	}
	return err
}
