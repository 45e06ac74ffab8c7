//go:build linux

package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"shadercache/capture/capturetest"
	"shadercache/client"
	"shadercache/internal/testsupport/bulkdump"
	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
)

// The periods have no common factor, so a run meets every mix of these.
func (g game) isPlayed() bool   { return g%2 == 0 }
func (g game) isCaptured() bool { return g%3 == 0 }
func (g game) isFixed() bool    { return g%7 < 3 }
func (g game) isCompiled() bool { return g%11 < 5 && (g.isPlayed() || g.isCaptured()) }

const (
	loggedPipelines   = 10
	capturedPipelines = 40
)

// exports yields each profile of a game, and how many pipelines its cache must have.
func (g game) exports() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		pipelines := 0
		if g.isPlayed() {
			pipelines = loggedPipelines
		}
		if g.isPlayed() && g.isFixed() {
			pipelines-- // that of the blocked shader
		}
		for _, profile := range g.profiles() {
			if !yield(profile, pipelines) {
				return
			}
		}
		if g.isCaptured() {
			yield(capturecache.Profile, capturedPipelines)
		}
	}
}

// pixelShader returns the id of one of a game's shaders that is not refused.
func (l *library) pixelShader(g game, n int) contract.ID {
	first, _ := g.shaders()
	firstOfSeed0 := (first/len(l.seeds) + 1) * len(l.seeds)
	return contract.Sum(bulkdump.AppendShader(nil, l.seeds, firstOfSeed0+n))
}

// submitLog sends a run that missed a vertex shader, and drew with it and some of the dump's shaders.
func (l *library) submitLog(ctx context.Context, g game) error {
	vertex, err := dxbctest.Assemble(fmt.Sprintf(`vs_5_0; dcl_input v0; dcl_output o0; dcl_output_siv o1, position
		mov o0, v0; mul o1, v0, l(%d.5); ret`, int(g)))
	if err != nil {
		return err
	}
	path := filepath.Join(l.scratch, g.String()+".log")
	defer os.Remove(path)
	log, err := client.OpenLog(path, client.LogLimits{})
	if err != nil {
		return err
	}
	log.Miss(nil, client.Query{Shader: contract.Sum(vertex), Stage: contract.Vertex}, vertex)
	for n := range loggedPipelines {
		log.Pipeline(nil, &pipeline.Pipeline{
			Stages:         []pipeline.Stage{{Stage: contract.Vertex, Shader: contract.Sum(vertex)}, {Stage: contract.Pixel, Shader: l.pixelShader(g, n)}},
			VertexBindings: []pipeline.VertexBinding{{Stride: 16}},
			Attributes:     []pipeline.Attribute{{Format: 109}},            // R32G32B32A32_SFLOAT
			Targets:        []pipeline.Target{{Format: 37, WriteMask: 15}}, // R8G8B8A8_UNORM
			Fixed:          pipeline.Fixed{Topology: 3, LineWidth: pipeline.One},
		})
	}
	if err := log.Close(); err != nil {
		return err
	}
	_, err = l.run(ctx, nil, "submit", path, "--game", g.String())
	return err
}

// submitCapture sends pipelines of which the next captured game has some too.
func (l *library) submitCapture(ctx context.Context, g game) error {
	archive := capturetest.Archive(capturetest.Variant("emulator"), uint64(g)+1, capturetest.Range(10*int(g), capturedPipelines)...)
	_, err := l.run(ctx, archive, "submit", "-", "--game", g.String())
	return err
}

// fix blocks one shader of a game that is already built.
func (l *library) fix(ctx context.Context, g game) error {
	path := filepath.Join(l.scratch, g.String()+".yaml")
	defer os.Remove(path)
	config := fmt.Appendf(nil, "fixes: [{game: %v, shaders: [%q], block: true}]", g, l.pixelShader(g, 0))
	if err := os.WriteFile(path, config, 0o600); err != nil {
		return err
	}
	_, err := l.run(ctx, nil, "rebuild", g.String(), "--config", path)
	return err
}
