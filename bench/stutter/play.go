package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"time"

	"shadercache/bench"
	"shadercache/capture"
	"shadercache/client"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/warm/builder"
)

// A script is what one run of the emulator does.
type script struct {
	Pairs  []pair
	Cache  string // empty to translate instead
	Device string
	Ahead  bool // build the cache's pipelines before playing, as an emulator's background threads would
}

// A timing is of one pair, from the hashing of its shaders to the end of its first draw.
type timing struct{ Lookup, Create, Draw, CPU time.Duration }

func (t timing) total() time.Duration { return t.Lookup + t.Create + t.Draw }

type outcome struct {
	Device  string
	Timings []timing
}

const (
	vertexBytes = 32 // four floats, then four integers
	targetSide  = 16
)

// An emulator has the resources of a game, which exist before the draws that use them.
type emulator struct {
	cache    *client.Cache
	device   *vulkan.Device
	loaded   *vulkan.Batch
	vertices *vulkan.Buffer
	bound    *vulkan.StandIns
	maker    *builder.Maker
	ahead    map[contract.ID]*vulkan.Use
}

func play(s *script) (o outcome, err error) {
	e := new(emulator)
	if s.Cache != "" {
		if e.cache, err = client.Open(s.Cache, client.AnyDevice); err != nil {
			return o, err
		}
	}
	instance, err := vulkan.Open(vulkan.Options{Device: s.Device, Version: contract.Vulkan13})
	if err != nil {
		return o, err
	}
	defer instance.Close()
	if e.device, err = instance.NewDevice(features(instance)); err != nil {
		return o, err
	}
	defer e.device.Close()
	e.maker = builder.NewMaker(e.device)
	defer e.maker.Close()
	e.loaded = e.device.NewBatch()
	defer e.loaded.Close()
	// With identity matrices for constants, triangles have a chance to reach their pixel shader.
	e.bound = e.loaded.NewStandIns(bytes.Repeat(floats(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), 1024))
	e.vertices = e.loaded.NewBuffer(floats(-1, -1, 0.5, 1, 0, 0, 0, 0, 0, 1, 0.5, 1, 0, 0, 0, 0, 1, -1, 0.5, 1, 0, 0, 0, 0))
	if s.Ahead {
		if err := e.buildAhead(); err != nil {
			return o, err
		}
	}
	for _, p := range s.Pairs {
		t, err := e.firstDraw(p)
		if err != nil {
			return o, fmt.Errorf("%v: %w", p.Paths, err)
		}
		o.Timings = append(o.Timings, t)
	}
	o.Device = instance.Name
	return o, nil
}

// features are all that our modules can use and the device has, but for robustness.
func features(in *vulkan.Instance) []string {
	names := contract.EveryFeature().Without(contract.RobustBufferAccess2 | contract.RobustImageAccess2).Names()
	return slices.DeleteFunc(append(names, "dynamicRendering"), func(name string) bool { return !in.Has(name) })
}

func (e *emulator) build(batch *vulkan.Batch, linked *pipeline.Linked) (*vulkan.Use, error) {
	record, err := capture.FromRecord(linked)
	if err != nil {
		return nil, err
	}
	return e.maker.Pipeline(batch, record.Pipeline, record.Objects)
}

func (e *emulator) buildAhead() error {
	e.ahead = map[contract.ID]*vulkan.Use{}
	for p, err := range e.cache.Pipelines(0) {
		if err != nil {
			return err
		}
		linked, err := e.cache.Link(p)
		if err != nil {
			return err
		}
		if e.ahead[p.ID()], err = e.build(e.loaded, linked); err != nil {
			return err
		}
	}
	return nil
}

func floats(values ...float32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for a type with no fixed size
	return data
}

func (e *emulator) module(code []byte) (*contract.Reflection, []byte, error) {
	id := contract.Sum(code)
	if e.cache == nil {
		result, err := translate(code)
		if err != nil {
			return nil, nil, err
		}
		return &result.Reflection, result.SPIRV, nil
	}
	entry, err := e.cache.Lookup(client.Query{Shader: id})
	if err != nil {
		return nil, nil, err
	}
	spirv, err := entry.SPIRV(nil)
	return &entry.Reflection, spirv, err
}

func (e *emulator) firstDraw(p pair) (t timing, err error) {
	timed := func(part *time.Duration, do func()) {
		started, cpu := time.Now(), bench.CPUTime()
		do()
		*part, t.CPU = time.Since(started), t.CPU+bench.CPUTime()-cpu
	}
	var codes, modules [2][]byte
	var entries [2]*contract.Reflection
	for i, path := range p.Paths {
		if codes[i], err = os.ReadFile(path); err != nil {
			return t, err
		}
	}
	var linked *pipeline.Linked
	timed(&t.Lookup, func() {
		for i := 0; i < len(codes) && err == nil; i++ {
			entries[i], modules[i], err = e.module(codes[i])
		}
		if err == nil {
			linked, err = pipeline.Link(p.Pipeline, entries[:], modules[:])
		}
	})
	if err != nil {
		return t, err
	}
	batch := e.device.NewBatch()
	defer batch.Close()
	var built *vulkan.Use
	timed(&t.Create, func() {
		if built = e.ahead[p.Pipeline.ID()]; built == nil {
			built, err = e.build(batch, linked)
		}
	})
	if err != nil {
		return t, err
	}
	sets := e.bound.Fill(batch, built, linked.Entries, linked.Layout.Unbounded)
	targets := batch.NewTargets(built, targetSide)
	if err := e.loaded.Submit(time.Minute); err != nil {
		return t, err
	}
	timed(&t.Draw, func() {
		batch.DrawWith(built, sets, targets, e.vertices, 3)
		err = batch.Submit(time.Minute)
	})
	return t, err
}
