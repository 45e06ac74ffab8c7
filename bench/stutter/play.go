package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"time"

	"shadercache/bench"
	"shadercache/client"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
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
	ahead    map[contract.ID]*vulkan.Pipeline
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
	if e.device, err = instance.NewGeneralDevice(0); err != nil {
		return o, err
	}
	defer e.device.Close()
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

func (e *emulator) buildAhead() error {
	e.ahead = map[contract.ID]*vulkan.Pipeline{}
	for p, err := range e.cache.Pipelines(0) {
		if err != nil {
			return err
		}
		linked, err := e.cache.Link(p)
		if err != nil {
			return err
		}
		e.ahead[p.ID()] = e.loaded.Build(linked)
	}
	return e.loaded.Err()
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
	var built *vulkan.Pipeline
	timed(&t.Create, func() {
		if built = e.ahead[p.Pipeline.ID()]; built == nil {
			built = batch.Build(linked)
		}
	})
	batch.Supply(built, linked, e.bound.For)
	targets := batch.NewTargets(built, targetSide)
	if err := e.loaded.Submit(time.Minute); err != nil {
		return t, err
	}
	timed(&t.Draw, func() {
		batch.DrawRecorded(built, targets, e.vertices, 3)
		err = batch.Submit(time.Minute)
	})
	return t, err
}
