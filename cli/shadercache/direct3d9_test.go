//go:build unix

package main

import (
	"bytes"
	"testing"

	"shadercache/client"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/d3d9/d3d9test"
)

// The vertex shader comes from a dump, and the pixel shader only from the log of a miss.
func TestADirect3D9PipelineGoesFromALogToTheCache(t *testing.T) {
	g := &playedGame{
		user:   newUser(t),
		vertex: d3d9test.MustAssemble(t, "vs_3_0; dcl_position0 v0; dcl_position0 o0; dcl_normal0 o1; dcl_tangent0 o2; mov o0, v0; mov o1, v0; mov o2, v0"),
		pixels: [][]byte{d3d9test.MustAssemble(t, "ps_3_0; dcl_tangent0 v0; mov oC0, v0")},
	}
	g.write("game/shader.vso", g.vertex)
	record := g.pipeline(0)
	record.Stages[1].Constants = []pipeline.Constant{{ID: uint32(contract.AlphaTest), Value: uint32(direct3d9.FailsBelow)}}
	g.play("game/play.log", nil, missing(g.pixels[0]), func(log *client.Log) { log.Pipeline(nil, record) })
	g.submit("game")

	cache, err := client.OpenBytes(g.cache("game"), client.Device{Vulkan: contract.Vulkan13, Features: contract.AllFeatures()})
	must(t, err)
	count := 0
	for p, err := range cache.Pipelines(0) {
		must(t, err)
		linked, err := cache.Link(p)
		must(t, err)
		entry, err := cache.Stage(&p.Stages[1])
		must(t, err)
		unlinked, err := entry.SPIRV(nil)
		must(t, err)
		if bytes.Equal(linked.Modules[1], unlinked) {
			t.Error("the pixel shader's input did not move to its semantic")
		}
		wantSame(t, "the constants", p.Stages[1].Constants, record.Stages[1].Constants)
		count++
	}
	wantSame(t, "the number of pipelines", count, 1)
}
