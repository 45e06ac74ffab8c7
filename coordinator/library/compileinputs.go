package library

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/internal/mapped"
	"shadercache/internal/scratch"
	"shadercache/storage/index"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// The pipelines to compile are read from the game's caches, by the code that reads them for a player.
// So both give the driver the same thing under the same id, and nothing that is blocked.

// inputsPerPack keeps the pack that each shard fetches small beside the time that the shard takes.
const inputsPerPack = 256

// A staging gathers one game's pipelines for some devices.
type staging struct {
	library *Library
	targets []wire.Profile
	names   map[contract.ID]string // of every pipeline

	list   pack.List
	inputs []string // the keys of the packs so far

	filling   pack.Builder
	objects   map[contract.ID]bool // that it has
	pipelines int
}

// stagePipelines lists a game's pipelines, and stores those that some device lacks in input packs.
// The caller holds l.upkeep.
func (l *Library) stagePipelines(ctx context.Context, g *game, devices []wire.Device) (*staging, error) {
	s := &staging{library: l, names: map[contract.ID]string{}, objects: map[contract.ID]bool{}}
	for _, d := range devices {
		s.targets = append(s.targets, wire.CompiledProfile(d.Device))
	}
	err := l.eachPipeline(ctx, g, func(p *warm.Pipeline, profile *wire.Profile) error { return s.add(ctx, p, profile) })
	if err != nil {
		return nil, err
	}
	byID := func(a, b contract.ID) int { return slices.Compare(a[:], b[:]) }
	for _, id := range slices.SortedFunc(maps.Keys(s.names), byID) {
		name := s.names[id]
		s.list = s.list.Append(&pack.Member{ID: id, Name: []byte(strings.ToValidUTF8(name[:min(len(name), pack.MaxNameSize)], ""))})
	}
	return s, s.flush(ctx)
}

func (s *staging) add(ctx context.Context, p *warm.Pipeline, profile *wire.Profile) error {
	id := p.ID()
	if _, seen := s.names[id]; seen {
		return nil
	}
	s.names[id] = p.Name + " for " + profile.Name
	if profile.Captured { // by the id that a fix can block
		s.names[id] = p.Name + ", " + p.Object.ID().String()
	}
	if !s.isLacking(id) {
		return nil
	}
	return s.addInput(ctx, p)
}

// eachPipeline visits the pipelines that a player would find in a game's caches.
func (l *Library) eachPipeline(ctx context.Context, g *game, visit func(*warm.Pipeline, *wire.Profile) error) error {
	for _, counts := range l.snapshot().describeGame(g).Profiles {
		// Only its emulator knows how to bind another translator's modules.
		if p, _ := g.profile(counts.Profile); p.External == nil && counts.Built > 0 {
			if err := l.eachPipelineOf(ctx, g.name, &p, visit); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Library) eachPipelineOf(ctx context.Context, game string, profile *wire.Profile, visit func(*warm.Pipeline, *wire.Profile) error) error {
	file, err := l.openCache(ctx, game, profile.Name)
	if err != nil {
		return err
	}
	defer file.Close()
	for p, unreadable := range file.Pipelines {
		if unreadable != nil { // and so for a player too
			l.log.Warn("a pipeline cannot be compiled", "game", game, "pipeline", p.Name, "error", unreadable)
			continue
		}
		if err := visit(p, profile); err != nil {
			return err
		}
	}
	return nil
}

// openCache exports one of a game's caches into a temporary file.
func (l *Library) openCache(ctx context.Context, game, profile string) (*warm.File, error) {
	e, err := l.PlanExport(ctx, game, profile, BuiltShaders)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	frames, out := io.Pipe()
	defer frames.Close()
	go func() { out.CloseWithError(e.Write(ctx, out)) }()
	cache, _, err := remote.Gather(l.config.TempDir, func(sink remote.Sink) (wire.ExportHeader, error) { return remote.ReadExport(frames, sink) })
	if err != nil {
		return nil, err
	}
	defer cache.Close()
	file, err := scratch.Write(l.config.TempDir, cache)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapping, err := mapped.Map(file)
	if err != nil {
		return nil, err
	}
	return warm.OpenCache(mapping, "")
}

func (s *staging) isLacking(pipeline contract.ID) bool {
	view := s.library.index.View()
	return slices.ContainsFunc(s.targets, func(target wire.Profile) bool {
		_, done := view.Result(target.BuildKey(&pack.Member{ID: pipeline}))
		return !done
	})
}

func (s *staging) addInput(ctx context.Context, p *warm.Pipeline) error {
	for _, o := range []capture.Object{p.Variant, p.Object} {
		if err := s.addObject(o, p.Objects); err != nil {
			return err
		}
	}
	detail, err := json.Marshal(wire.Input{Variant: p.Variant.ID(), Needs: p.Needs})
	if err != nil {
		return err
	}
	s.filling.AddResult(p.ID(), p.Object.ID(), detail)
	s.pipelines++
	if s.pipelines < inputsPerPack && s.filling.Size() < wire.MaxShardBytes {
		return nil
	}
	return s.flush(ctx)
}

// addObject adds an object and all that it refers to, unless the pack has them.
func (s *staging) addObject(o capture.Object, from capture.Source) error {
	id := o.ID()
	if s.objects[id] {
		return nil
	}
	s.objects[id] = true
	s.filling.AddBlob(id, o, len(o))
	references, err := o.References()
	if err != nil {
		return err
	}
	for _, r := range references {
		if s.objects[r.ID] {
			continue
		}
		inner, err := capture.Fetch(from, r)
		if err == nil {
			err = s.addObject(inner, from)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *staging) flush(ctx context.Context) error {
	if s.pipelines == 0 {
		return nil
	}
	clear(s.objects)
	s.pipelines = 0
	added, err := s.library.storePack(ctx, pack.Inputs, &s.filling, "")
	if err != nil {
		return err
	}
	s.inputs = append(s.inputs, added.Key)
	return s.library.index.Apply(index.Change{Add: []index.Record{*added}})
}
