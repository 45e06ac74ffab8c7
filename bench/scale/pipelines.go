//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
	"shadercache/translator/front/dxbc/dxbctest"
)

const (
	pipelinesPerLog = 60_000
	loggedShaders   = 1000
)

// loggedPipeline returns distinct pipelines of about 400 bytes, as a game's are.
func loggedPipeline(vertex, pixel contract.ID, n int) []byte {
	p := pipeline.Pipeline{
		Stages:         []pipeline.Stage{{Stage: contract.Vertex, Shader: vertex}, {Stage: contract.Pixel, Shader: pixel}},
		VertexBindings: []pipeline.VertexBinding{{Stride: uint32(256 + 4*(n/loggedShaders))}},
		Targets:        []pipeline.Target{{Format: 37, WriteMask: 15}}, // R8G8B8A8_UNORM
		Fixed:          pipeline.Fixed{Topology: 3, LineWidth: pipeline.One},
	}
	for location := range uint32(8) {
		p.Attributes = append(p.Attributes, pipeline.Attribute{Location: location, Format: 109, Offset: 16 * location}) // R32G32B32A32_SFLOAT
	}
	p.Normalize()
	return p.Append(nil)
}

// submitLogs makes a game of a few shaders, and logs of runs that use many pipelines of them.
func (t *trial) submitLogs(ctx context.Context, s *step) error {
	sources := []string{"vs_5_0; dcl_input v0; dcl_output_siv o0, position; dcl_output o1; mov o0, v0; mov o1, v0; ret"}
	for n := range loggedShaders {
		sources = append(sources, fmt.Sprintf("ps_5_0; dcl_input_ps linear v1; dcl_output o0; mul o0, v1, l(%d.5); ret", n))
	}
	var dump []byte
	var ids []contract.ID
	for _, source := range sources {
		code, err := dxbctest.Assemble(source)
		if err != nil {
			return err
		}
		dump = append(dump, code...)
		ids = append(ids, contract.Sum(code))
	}
	submit := func(file []byte) error {
		_, err := t.command(ctx, s, bytes.NewReader(file), "submit", "-", "--game", "played")
		return err
	}
	if err := submit(dump); err != nil {
		return err
	}
	for first := 0; first < t.pipelines; first += pipelinesPerLog {
		log := []byte(playlog.Header)
		for n := first; n < min(first+pipelinesPerLog, t.pipelines); n++ {
			use := playlog.Use{Run: playlog.Run(first + 1), Position: uint32(n - first)}
			log = playlog.AppendFrame(log, append(use.AppendHead(nil), loggedPipeline(ids[0], ids[1+n%loggedShaders], n)...))
		}
		if err := submit(log); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) exportPipelines(ctx context.Context, s *step) error {
	output, err := t.command(ctx, s, nil, "export", "played", "--out", t.cluster.Path("played.cache"))
	if err != nil {
		return err
	}
	var exported struct{ Pipelines, Bytes int }
	if err := json.Unmarshal(output, &exported); err != nil {
		return err
	}
	if exported.Pipelines == 0 {
		return fmt.Errorf("the logs gave no pipeline: %s", output)
	}
	s.name = fmt.Sprintf("export of %d pipelines, %d MB", exported.Pipelines, exported.Bytes/1e6)
	return nil
}
