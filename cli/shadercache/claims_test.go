//go:build unix

package main

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"shadercache/client"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// endProgram is a whole shader of any stage, for both consoles.
var endProgram = []byte("\x00\x00\x81\xbf")

// submitClaim submits a log that missed some code, and says that it is of this kind.
func (g *playedGame) submitClaim(game string, code []byte, isa contract.ISA, stage contract.Stage, args ...string) {
	g.t.Helper()
	name := fmt.Sprintf("%s-%v-%v.log", game, isa, stage)
	g.play(name, nil, func(log *client.Log) {
		log.Miss(nil, client.Query{Shader: contract.Sum(code), ISA: isa, Stage: stage}, code)
	})
	g.submit(append([]string{name, "--game", game}, args...)...)
}

func TestALogCannotReplaceAnotherTranslatorsModule(t *testing.T) {
	g := newPlayedGame(t)
	g.useTool(`cat "$3" >"$2"; echo "$4 $5" >out/shader.kind`, "")
	g.write("dump/a.dxbc", g.pixels[0])
	g.write("dump/b.bin", endProgram)
	g.write("dump/b.json", []byte(`{"isa": "rdna2", "stage": "compute", "wave_size": 32}`))
	g.submit("dump", "--profile", "tool")
	want := g.cache("dump")

	g.submitClaim("dump", g.pixels[0], contract.GCN, contract.Vertex)
	for _, isa := range []contract.ISA{contract.GCN, contract.RDNA2} {
		for _, stage := range []contract.Stage{contract.Vertex, contract.Compute} {
			g.submitClaim("dump", endProgram, isa, stage)
		}
	}
	if !bytes.Equal(g.cache("dump"), want) {
		t.Error("the logs changed the cache")
	}
	g.run("export", "dump", "--format", "dir", "--out", "out").want(0)
	for stem, want := range map[string]string{
		contract.Sum(g.pixels[0]).String(): "dxbc pixel\n", contract.Sum(endProgram).String(): "rdna2 compute\n",
		contract.Sum(endProgram).String() + ".2": "rdna2 compute\n", // the log's, with another state
	} {
		if got := string(g.read("out/" + stem + ".kind")); got != want {
			t.Errorf("%s is for %q, want %q", stem, got, want)
		}
	}
	if modules := g.glob("out/*.spv"); len(modules) != 3 {
		t.Errorf("exported %v", modules)
	}

	// With no dump, Direct3D code speaks for itself, and nothing settles what console code is.
	g.submitClaim("logs", g.pixels[0], contract.GCN, contract.Compute, "--profile", "tool")
	g.submitClaim("logs", endProgram, contract.GCN, contract.Vertex)
	g.submitClaim("logs", endProgram, contract.GCN, contract.Pixel)
	g.run("export", "logs", "--format", "dir", "--out", "logged").want(0)
	if kind := g.read("logged/" + contract.Sum(g.pixels[0]).String() + ".kind"); string(kind) != "dxbc pixel\n" || len(g.glob("logged/*.spv")) != 1 {
		t.Errorf("exported %v, with Direct3D code as %q", g.glob("logged/*.spv"), kind)
	}
}

func TestALogCannotReplaceOurOwnModule(t *testing.T) {
	g := newPlayedGame(t)
	g.write("dump/b.bin", endProgram)
	g.write("dump/b.json", []byte(`{"isa": "rdna2", "stage": "compute", "wave_size": 32, "workgroup_size": [8, 8, 1]}`))
	g.submit("dump")
	module := func(out string) []byte {
		g.run("export", "dump", "--format", "dir", "--out", out).want(0)
		return g.read(out + "/" + contract.Sum(endProgram).String() + ".spv")
	}
	want := module("before")
	g.submitClaim("dump", endProgram, contract.GCN, contract.Compute)
	g.submitClaim("dump", endProgram, contract.RDNA2, contract.Pixel)
	if !bytes.Equal(module("after"), want) {
		t.Error("a log's module took the name of the dump's")
	}

	// Readers choose by stage, so that entry may stay. A pipeline names no instruction set.
	cache, err := cachefile.Parse(g.cache("dump"))
	must(t, err)
	var kinds []string
	for record, err := range cache.Find(contract.Sum(endProgram)) {
		must(t, err)
		var r contract.Reflection
		must(t, r.UnmarshalBinary(record.Parts[cachefile.ReflectionPart]))
		kinds = append(kinds, fmt.Sprint(r.ISA, r.Stage))
	}
	if slices.Sort(kinds); !slices.Equal(kinds, []string{"rdna2 compute", "rdna2 pixel"}) {
		t.Errorf("the cache has entries for %q", kinds)
	}
}
