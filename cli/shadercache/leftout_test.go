package main

import (
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
)

func TestReportNamesWhatWasLeftOut(t *testing.T) {
	const newArchive = "\x09\x00\x00\x00 and what follows"
	u := newUser(t)
	u.write("game/a.dxbc", pixelShader(t, 1))
	for _, name := range []string{"a.DDS", "b.dds", "intro.bk2", "LICENSE"} {
		u.write("game/"+name, []byte("no shader"))
	}
	for i := range 4 {
		u.write(fmt.Sprintf("game/%d.ushaderbytecode", i), []byte(newArchive))
	}
	for range 2 { // the same dump counts once
		u.run("submit", "game").want(0, "not read: 0.ushaderbytecode: version 9", "not read: 1 more")
	}
	u.run("report", "game").want(0, "8 files with no shader: 4 .ushaderbytecode, 2 .dds, 1 .bk2, 1 other",
		"4 files not read: version 9 of Unreal's shader archive is not known: dump its shaders", "  2.ushaderbytecode\n  and 1 more")
	report := printed[wire.GameReport](u.run("report", "game", "--json").want(0))
	kinds := map[string]int{".ushaderbytecode": 4, ".dds": 2, ".bk2": 1, wire.OtherKind: 1}
	if len(report.Unread) != 4 || !maps.Equal(report.SkippedKinds, kinds) {
		t.Errorf("got %+v", report.LeftOut)
	}

	u.write("nothing/a.ushaderbytecode", []byte(newArchive))
	u.run("submit", "nothing").want(exitFailed, "not read: a.ushaderbytecode", "found no shader")
	u.run("translate", "nothing/a.ushaderbytecode").want(exitFailed, "not read: a.ushaderbytecode: version 9")
}

func TestLooseEngineFilesJoinTheGameOfTheirFolder(t *testing.T) {
	u := newUser(t)
	for i := range 2 {
		code := pixelShader(t, float64(i+1))
		// A Source 2 resource, and one frame that is stored.
		header, err := binary.Append(nil, binary.LittleEndian, []int32{16, 70<<16 | 12, 8, 0, -1, int32(len(code)), int32(len(code))})
		must(t, err)
		u.write(fmt.Sprintf("Portal/%d.vcs", i), append(header, code...))
	}
	if job := u.submit("Portal/0.vcs", "Portal/1.vcs"); job.Game != "Portal" || job.Translated != 2 {
		t.Errorf("got %+v", job)
	}
}

func TestWhatIsLeftOutStaysSmall(t *testing.T) {
	more := wire.LeftOut{SkippedKinds: map[string]int{}}
	for i := range 300 {
		more.SkippedKinds[fmt.Sprint(".x", i)] = i + 1
		more.Unread = append(more.Unread, wire.Unread{File: fmt.Sprint(strings.Repeat("é", 999), i)})
	}
	var all wire.LeftOut
	all.Include(more)
	if all.SkippedFiles() != 300*301/2 || len(all.SkippedKinds) > 50 || all.SkippedKinds[".x299"] != 300 {
		t.Errorf("got %v", all.SkippedKinds)
	}
	if len(all.Unread) != 200 || all.MoreUnread != 100 || len(all.Unread[7].File) > 400 || !strings.HasSuffix(all.Unread[7].File, "é7") {
		t.Errorf("%d named, and %d more", len(all.Unread), all.MoreUnread)
	}
}
