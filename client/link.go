package client

import (
	"errors"

	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

var errForeign = errors.New("another translator's modules have no reflection to link them or make a layout from")

// SPIRVAfter is SPIRV for a stage that follows another in a pipeline: what it reads and that stage
// lacks becomes zero. An error is a *Miss, unless the modules are another translator's.
func (e *Entry) SPIRVAfter(dst []byte, before *Entry) ([]byte, error) {
	if before.Reflection.Stage == contract.StageUnknown {
		return nil, errForeign
	}
	whole, err := e.SPIRV(dst)
	if err != nil {
		return nil, err
	}
	linked, err := pipeline.LinkStage(&before.Reflection, &e.Reflection, whole[len(dst):])
	if err != nil {
		return nil, &Miss{Reason: Damaged, Err: err}
	}
	return append(whole[:len(dst)], linked...), nil
}

// Link finds and decodes the modules of a listed pipeline. An error is a *Miss, unless the cache
// holds another translator's modules, whose layouts only their emulator knows.
func (c *Cache) Link(p *pipeline.Pipeline) (*pipeline.Linked, error) {
	if c.device.Translator != "" {
		return nil, errForeign
	}
	entries, modules := make([]*contract.Reflection, len(p.Stages)), make([][]byte, len(p.Stages))
	for i := range p.Stages {
		entry, err := c.Stage(&p.Stages[i])
		if err == nil {
			modules[i], err = entry.SPIRV(nil)
		}
		if err != nil {
			return nil, err
		}
		entries[i] = &entry.Reflection
	}
	linked, err := pipeline.Link(p, entries, modules)
	if err != nil {
		return nil, &Miss{Reason: Damaged, Err: err}
	}
	return linked, nil
}

// AnyDevice can run every module of ours, for a tool that only passes them on.
var AnyDevice = Device{Vulkan: contract.Vulkan13, Features: contract.AllFeatures(), MoreFeatures: contract.EveryFeature().More, Limits: contract.NoLimits()}
