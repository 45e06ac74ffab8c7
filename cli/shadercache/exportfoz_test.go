package main

import (
	"bytes"
	"encoding/binary"
	"maps"
	"testing"

	"shadercache/client"
	"shadercache/internal/testsupport/pipelinetest"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func entriesByTag(archive []byte) map[byte]int {
	tags := map[byte]int{}
	const nameSize, headerSize = 40, 56
	for rest := archive[16:]; len(rest) > 0; rest = rest[headerSize+binary.LittleEndian.Uint32(rest[nameSize:]):] {
		tags[rest[23]]++
	}
	return tags
}

func TestFossilizeArchive(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.run("export", "dump", "--format", "foz", "--out", "out/dump.foz").want(0, "3 modules", "with 1 pipeline")
	archive := u.read("out/dump.foz")
	tags := entriesByTag(archive)
	// The application, and the compute shader's set layout, layout and pipeline, besides every module.
	if want := map[byte]int{'0': 1, '2': 1, '3': 1, '4': 3, '7': 1}; !maps.Equal(tags, want) {
		t.Errorf("the entries by tag are %v, want %v", tags, want)
	}
	u.run("export", "dump", "--format", "foz", "--out", "out/dump.foz").want(0)
	if !bytes.Equal(u.read("out/dump.foz"), archive) || len(u.glob("out/*")) != 1 {
		t.Errorf("a second export differs, or leaves %v", u.glob("out/*"))
	}
	u.run("export", "dump", "--format", "foz", "--out", "out").want(exitFailed, "not a plain file")
}

func TestAFossilizedPipelineIsLinked(t *testing.T) {
	u := newUser(t)
	log, err := client.OpenLog(u.path("play.log"), client.LogLimits{})
	must(t, err)
	shaders := map[contract.Stage]*pipelinetest.Shader{}
	for stage, source := range map[contract.Stage]string{
		contract.Vertex: "vs_5_0; dcl_input v0; dcl_output_siv o0, position; mov o0, v0; ret",
		contract.Pixel:  "ps_5_0; dcl_input_ps linear v2; dcl_output o0; mov o0, v2; ret",
	} {
		code := dxbctest.MustAssemble(t, source)
		shaders[stage] = &pipelinetest.Shader{ID: contract.Sum(code)}
		log.Miss(nil, client.Query{Shader: contract.Sum(code)}, code)
	}
	log.Pipeline(nil, pipelinetest.Plain(shaders))
	must(t, log.Close())
	u.submit("play.log", "--game", "game")
	u.run("export", "game", "--format", "foz", "--out", "game.foz").want(0, "2 modules", "with 1 pipeline")
	const modules, graphicsPipelines = '4', '6'
	if tags := entriesByTag(u.read("game.foz")); tags[modules] != 3 || tags[graphicsPipelines] != 1 {
		t.Errorf("the entries by tag are %v; the pipeline should have a pixel module of its own", tags)
	}
}
