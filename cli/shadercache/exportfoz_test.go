package main

import (
	"bytes"
	"encoding/binary"
	"maps"
	"testing"
)

func TestFossilizeArchive(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.run("export", "dump", "--format", "foz", "--out", "out/dump.foz").want(0, "3 modules", "with 1 pipeline")
	archive := u.read("out/dump.foz")
	tags := map[byte]int{}
	const nameSize, headerSize = 40, 56
	for rest := archive[16:]; len(rest) > 0; rest = rest[headerSize+binary.LittleEndian.Uint32(rest[nameSize:]):] {
		tags[rest[23]]++
	}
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
