package dump

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/storage/playlog"
)

func flipped(data string, at int) string {
	return data[:at] + string([]byte{data[at] ^ 1<<(at%8)}) + data[at+1:]
}

func wantUnread(t *testing.T, l *wire.LeftOut, file, cause string) {
	t.Helper()
	if len(l.Unread) != 1 || l.Unread[0].File != file || !strings.Contains(l.Unread[0].Cause, cause) {
		t.Errorf("got %q, want %s: %s", l.Unread, file, cause)
	}
}

// Whatever the damage, the files around the archive are read, no damaged shader gets out, and the
// archive is named if a shader is missing.
func TestDamageToAnInnerArchiveCostsNothingElse(t *testing.T) {
	for name, command := range archivers {
		t.Run(name, func(t *testing.T) {
			data, step, first := archive(t, command), 11, 12
			isPlainTar := identify([]byte(data)) == tarFile
			if isPlainTar {
				data, step, first = data[:len(strings.TrimRight(data, "\x00"))+512], 256, 512
			}
			check := func(at int, inner string) {
				if identify([]byte(inner)) == plainFile {
					return
				}
				dump := tarOf(map[string]string{"a": shader("1"), "inner": inner, "z": shader("2")})
				found, stats, err := read(t.Context(), Stdin, piped(dump))
				if err != nil || !slices.Contains(found, "a 1") || !slices.Contains(found, "z 2") {
					t.Fatalf("at %d: got %q, %v", at, found, err)
				}
				for _, line := range found {
					if !strings.Contains(" 1 2 A B C D ", line[strings.LastIndexByte(line, ' '):]+" ") {
						t.Errorf("at %d: got %q", at, line)
					}
				}
				if len(found) < 2+len(gameShaders) {
					wantUnread(t, stats.Games[""], "inner", "")
				}
			}
			for at := first; at < len(data); at += step {
				check(at, data[:at])
				if !isPlainTar {
					check(at, flipped(data, at))
				}
			}
		})
	}
}

// storedZip leaves its members' bytes where a test can find them.
func storedZip(namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		member, _ := w.CreateHeader(&zip.FileHeader{Name: pair[0]})
		_, _ = io.WriteString(member, pair[1])
	}
	w.Close()
	return out.String()
}

func TestADamagedMemberOfAnInnerZipCostsOnlyItself(t *testing.T) {
	// The padding has the shader found well before the checksum is.
	sound := storedZip("a", shader("A"), "b", shader("sound")+strings.Repeat(" ", 40<<20), "c", shader("C"))
	damaged := strings.Replace(sound, "sound", "wrong", 1)
	stats := wantShaders(t, writeFolder(t, map[string]string{"x.zip": damaged}), Options{}, "x.zip/a A", "x.zip/c C")
	wantUnread(t, stats.Games[""], "x.zip", `in "x.zip/b": the zip archive is damaged`)
	_ = wantError(t, piped(damaged), `in "b": the zip archive is damaged`)
}

func TestDamageIsBlamedOnTheOutermostArchiveThatHasIt(t *testing.T) {
	inner := gzipOf(tarOf(gameFiles))
	outer := storedZip("x.tgz", inner, "z", shader("Z"))
	damaged := flipped(outer, strings.Index(outer, inner)+20)
	_ = wantError(t, piped(damaged), `in "x.tgz": the zip archive is damaged`)
	stats := wantShaders(t, writeFolder(t, map[string]string{"o.zip": damaged}), Options{}, "o.zip/z Z")
	wantUnread(t, stats.Games[""], "o.zip", "the zip archive is damaged")

	stats = wantShaders(t, Stdin, piped(storedZip("x.tgz", inner[:60], "z", shader("Z"))), "z Z")
	wantUnread(t, stats.Games[""], "x.tgz", "the gzip archive is truncated")
	_ = wantError(t, piped(tarOf(map[string]string{"x.tgz": inner})[:512+60]), `in "x.tgz": the tar archive is truncated`)
}

func TestADamagedArchiveGivesNothingThatWasHeldBack(t *testing.T) {
	const endProgram = "\x00\x00\x81\xBF"
	sound := gzipOf(tarOf(map[string]string{
		"a": shader("A"), "cs_0x1.bin": endProgram, "run.log": playlog.Header, "x.ucas": "data", "z": strings.Repeat("z", 1<<20),
	}))
	for inner, want := range map[string][3]int{sound: {2, 1, 1}, flipped(sound, len(sound)-6): {0, 0, 1}} {
		_, stats, err := read(t.Context(), writeFolder(t, map[string]string{"x.tgz": inner}), Options{})
		if got := [3]int{stats.Shaders, stats.Logs, len(stats.Games[""].Unread)}; err != nil || got != want {
			t.Errorf("got %v shaders, logs and unread files, %v; want %v", got, err, want)
		}
	}
}

// Files are matched whatever their case, so those of a damaged archive may hide sound ones.
func TestADamagedArchiveTakesNothingFromItsNamesake(t *testing.T) {
	files := map[string]string{"raw": string(ps4Vertex.Code()), "raw.json": `{"stage": "vs", "rsrc2": "0x18"}`, "x.ucas": "data", "x.utoc": "index"}
	sound := tarOf(files)
	files["raw.json"] = `{"stage": "ps"}`
	cut := tarOf(files)[:len(sound)-1024]
	lines, _, stats, err := consoleShaders(t, writeFile(t, "dump.tar", tarOf(map[string]string{"MODS.tar": sound, "mods.tar": cut})), ConsoleOptions{})
	if err != nil || !slices.Equal(lines, []string{"MODS.tar/raw gcn vertex rsrc2"}) {
		t.Errorf("got %q, %v", lines, err)
	}
	wantUnread(t, stats.Games[""], "mods.tar", "truncated")
}

func TestLargeInnerArchivesGoThroughTheSpool(t *testing.T) {
	files, want := map[string]string{}, []string{}
	for _, archive := range []string{"1.tar", "2.tar"} {
		members := map[string]string{}
		for _, name := range []string{"a", "b", "c", "d"} {
			label := strings.Repeat(archive+name, spoolMemory/16)
			members[name] = shader(label)
			want = append(want, archive+"/"+name+" "+label)
		}
		files[archive] = tarOf(members)
	}
	if got, _, err := read(t.Context(), writeFolder(t, files), Options{}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d shaders, not all of them right: %v", len(got), err)
	}
}

func TestAnInnerArchiveThatClaimsTooMuch(t *testing.T) {
	for inner, cause := range map[string]string{
		tarOf(nil, &tar.Header{Name: "huge", Size: 65 << 30}): "may have 64 GiB",
		"\x28\xB5\x2F\xFD\x00\xA8\x01\x00\x00":                "would need more than 512 MiB",
	} {
		stats := wantShaders(t, writeFolder(t, map[string]string{"inner": inner, "z": shader("Z")}), Options{}, "z Z")
		wantUnread(t, stats.Games[""], "inner", cause)
	}
	bomb := piped(tarOf(map[string]string{"inner": zipOf(map[string]string{"zeros": strings.Repeat("\x00", 64<<20)})}))
	bomb.Limits = Limits{FreeBytes: 1 << 20, Expansion: 10}
	_ = wantError(t, bomb, "more than 10 times")
}

func TestADamagedGameOfALibrary(t *testing.T) {
	library := piped(tarOf(map[string]string{"One.tar.gz": gzipOf(tarOf(gameFiles))[:20], "Two/a": shader("A")}))
	library.Library = true
	wantUnread(t, wantShaders(t, Stdin, library, "Two: Two/a A").Games["One"], "One.tar.gz", "truncated")
}

func TestAFileThatCannotBeOpenedCostsNothingElse(t *testing.T) {
	// Nobody can open a path that is too long, whereas root can open a file that forbids it.
	dir := writeFolder(t, map[string]string{"z": shader("Z")})
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	must(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 250)+string(filepath.Separator), 20), 0o777))
	unread := wantShaders(t, dir, Options{}, "z Z").Games[""].Unread
	if len(unread) != 1 || !strings.Contains(unread[0].Cause, "cannot be opened") {
		t.Errorf("got %q", unread)
	}
}
