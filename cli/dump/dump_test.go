package dump

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// shader returns a container whose code chunk ends in the given label.
func shader(label string) string {
	data, _ := binary.Append([]byte("DXBC0123456789abcdef"), binary.LittleEndian, []uint32{1, uint32(44 + len(label)), 1, 36})
	return string(binary.LittleEndian.AppendUint32(append(data, "SHEX"...), uint32(len(label)))) + label
}

var (
	gameFiles = map[string]string{
		"a.dxbc":             shader("A"),
		"deep/er/x.tar.dxbc": shader("B"),
		"fx/all.FXO":         "head" + shader("C") + "?" + shader("D"),
		"empty":              "",
		"notes.txt":          "x^ DXBC files, as dumped",
	}
	gameShaders = []string{"a.dxbc A", "deep/er/x.tar.dxbc B", "fx/all.FXO@0x32 D", "fx/all.FXO@0x4 C"}
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func writeFolder(tb testing.TB, files map[string]string) string {
	dir := tb.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
		must(tb, os.WriteFile(path, []byte(content), 0o666))
	}
	return dir
}

func writeFile(tb testing.TB, name, content string) string {
	return filepath.Join(writeFolder(tb, map[string]string{name: content}), name)
}

func tarOf(files map[string]string, extra ...*tar.Header) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		_, _ = io.WriteString(w, files[name])
	}
	for _, header := range extra {
		_ = w.WriteHeader(header)
	}
	w.Close()
	return out.String()
}

func zipOf(files map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := w.Create(name)
		_, _ = io.WriteString(member, files[name])
	}
	w.Close()
	return out.String()
}

func gzipOf(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, content)
	w.Close()
	return out.String()
}

// read lists a dump's shaders as "[GAME: ]PLACE LABEL", sorted.
func read(ctx context.Context, path string, opt Options) (found []string, stats Stats, err error) {
	stats, err = Read(ctx, path, opt, func(s *Shader) error {
		line := s.Place() + " " + string(s.Code[min(44, len(s.Code)):])
		if s.Game != "" {
			line = s.Game + ": " + line
		}
		found = append(found, line)
		return nil
	})
	slices.Sort(found)
	return found, stats, err
}

func piped(content string) Options { return Options{Stdin: strings.NewReader(content)} }

func wantShaders(t *testing.T, path string, opt Options, want ...string) Stats {
	t.Helper()
	got, stats, err := read(t.Context(), path, opt)
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %q, %v\nwant %q", got, err, want)
	}
	return stats
}

func wantError(t *testing.T, opt Options, want string) error {
	t.Helper()
	_, _, err := read(t.Context(), Stdin, opt)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
	return err
}

// Real archivers, each writing to $1.
var archivers = map[string]string{
	"tar":        "tar cf $1 .",
	"pax":        "tar --format=pax -cf $1 *",
	"v7":         "tar --format=v7 -cf $1 *",
	"tar.gz":     "tar czf $1 .",
	"tar.xz":     "tar cf - . | xz -1 >$1",
	"tar.zst":    "tar cf - . | zstd >$1",
	"tar.bz2":    "tar cf - . | bzip2 >$1",
	"zip":        "zip -qr $1 .",
	"piped zip":  "zip -qr - . | cat >$1",
	"zip64":      "zip -qr -fz $1 .",
	"bzip2 zip":  "zip -qr -Z bzip2 $1 .",
	"LZMA zip":   "7z a -tzip -mm=lzma $1 .",
	"xz zip":     "7z a -tzip -mm=xz $1 .",
	"7z":         "7z a -t7z $1 .",
	"7z LZMA":    "7z a -t7z -m0=lzma -ms=off $1 .",
	"7z, stored": "7z a -t7z -m0=copy $1 .",
}

func archive(t *testing.T, command string) string {
	t.Helper()
	search := os.Getenv("PATH")
	for _, tool := range []string{"tar", "xz", "zstd", "bzip2", "zip", "7z"} {
		if strings.Contains(command, tool+" ") {
			search += string(os.PathListSeparator) + filepath.Dir(testenv.Tool(t, tool))
		}
	}
	out := filepath.Join(t.TempDir(), "out.bin")
	cmd := exec.Command(testenv.Tool(t, "sh"), "-c", command, "sh", out)
	cmd.Dir, cmd.Env = writeFolder(t, gameFiles), []string{"PATH=" + search}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	data, err := os.ReadFile(out)
	must(t, err)
	return string(data)
}

func TestArchives(t *testing.T) {
	for name, command := range archivers {
		t.Run(name, func(t *testing.T) {
			data := archive(t, command)
			stats := wantShaders(t, writeFile(t, "misnamed.zip", data), Options{}, gameShaders...)
			if stats.Files != 5 || stats.Skipped != 2 || stats.Shaders != 4 {
				t.Errorf("got %+v", stats)
			}
			opt := piped(data)
			opt.TempDir = t.TempDir()
			wantShaders(t, Stdin, opt, gameShaders...)
			if left, _ := os.ReadDir(opt.TempDir); len(left) != 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}

// Whatever the damage, there is an error or the right shaders. A plain tar has no checksum
// for its content, so only cuts are tried on it.
func TestDamageNeverPassesSilently(t *testing.T) {
	labels := func(found []string) (text []byte) {
		for _, line := range found {
			text = append(text, line[strings.LastIndexByte(line, ' '):]...)
		}
		slices.Sort(text)
		return text
	}
	for _, name := range []string{"tar", "tar.gz", "tar.xz", "tar.zst", "zip", "7z", "7z, stored"} {
		t.Run(name, func(t *testing.T) {
			data, step, first := archive(t, archivers[name]), 3, 8
			if name == "tar" {
				data, step, first = data[:len(strings.TrimRight(data, "\x00"))+512], 128, 384
			}
			for at := first; at < len(data); at += step {
				if _, _, err := read(t.Context(), Stdin, piped(data[:at])); err == nil {
					t.Errorf("a cut at %d of %d passed", at, len(data))
				}
				if name == "tar" {
					continue
				}
				flipped := []byte(data)
				flipped[at] ^= 1 << (at % 8)
				got, _, err := read(t.Context(), Stdin, piped(string(flipped)))
				if err == nil && !bytes.Equal(labels(got), labels(gameShaders)) {
					t.Errorf("a flipped bit at %d of %d gave %q", at, len(data), got)
				}
			}
		})
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	whole := tarOf(gameFiles)
	_ = wantError(t, piped(whole[:520]), `standard input: in "a.dxbc": the tar archive is truncated`)
	_ = wantError(t, piped(whole[:1024]), `after "a.dxbc", near byte 1024: the tar archive is truncated`)
	_ = wantError(t, piped(whole[:1024]+"?"+whole[1025:]), `after "a.dxbc", near byte 1536: the tar archive is damaged`)
	_ = wantError(t, piped(whole[:1024]+strings.Repeat("\x00", 1024)+shader("lost")), `after "a.dxbc"`)
	_ = wantError(t, piped(zipOf(gameFiles)[:200]), "the zip archive is truncated")
	_ = wantError(t, piped("Rar!\x1A\x07\x01\x00"), "RAR archives are not read")
	for _, command := range []string{"zip -qr -P word $1 .", "7z a -t7z -pword $1 .", "7z a -t7z -pword -mhe $1 .", "7z a -t7z -pword -mx0 $1 ."} {
		_ = wantError(t, piped(archive(t, command)), "encrypted")
	}
	if _, _, err := read(t.Context(), filepath.Join(t.TempDir(), "none"), Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestLooseNestedAndJoined(t *testing.T) {
	wantShaders(t, writeFolder(t, gameFiles), Options{}, gameShaders...)
	wantShaders(t, writeFile(t, "one.bin", shader("A")), Options{}, "one.bin A")
	wantShaders(t, Stdin, piped(gzipOf(shader("A"))+gzipOf(shader("B"))), "stdin A", "stdin@0x2d B")
	wantShaders(t, Stdin, piped(gzipOf(tarOf(gameFiles))+strings.Repeat("\x00", 4000)), gameShaders...)

	a, b := map[string]string{"a": shader("A")}, map[string]string{"b.gz": gzipOf(shader("B"))}
	wantShaders(t, Stdin, piped(tarOf(a)+tarOf(b)), "a A", "b.gz B")
	outer := gzipOf(tarOf(map[string]string{"1.zip": zipOf(a), "2.zip": zipOf(map[string]string{"3.tar": tarOf(b)})}))
	wantShaders(t, writeFolder(t, map[string]string{"x/o.tgz": outer}), Options{}, "x/o.tgz/1.zip/a A", "x/o.tgz/2.zip/3.tar/b.gz B")
}

func TestArchiveThatIsNotReadCostsNothingElse(t *testing.T) {
	files := map[string]string{"a": shader("A"), "b.rar": "Rar!\x1A\x07\x01\x00", "c.pak": archive(t, "zip -qr -P word $1 .")}
	unread := wantShaders(t, writeFolder(t, files), Options{}, "a A").Games[""].Unread
	if len(unread) != 2 || unread[0].File != "b.rar" || unread[1].File != "c.pak" || !strings.Contains(unread[1].Cause, "encrypted") {
		t.Errorf("got %q", unread)
	}
}

func TestNamesAreOnlyText(t *testing.T) {
	files := map[string]string{"../../etc/x": shader("A"), `win\dir\y`: shader("B"), "/\x83Q\x1B[2J": shader("C")}
	wantShaders(t, Stdin, piped(zipOf(files)), "%83Q%1B[2J C", "etc/x A", "win/dir/y B")
}

func TestLinksInFolders(t *testing.T) {
	dir, other := writeFolder(t, map[string]string{"sub/a": shader("A")}), writeFolder(t, map[string]string{"b": shader("B")})
	for link, target := range map[string]string{
		"game": other, "sub/file": filepath.Join(other, "b"), "sub/loop": "..", "up": "..", "self": ".", "dangling": "none",
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	if stats := wantShaders(t, dir, Options{}, "game/b B", "sub/a A", "sub/file B"); stats.Skipped != 4 {
		t.Errorf("got %+v", stats)
	}
}

func TestLibrary(t *testing.T) {
	library := Options{Library: true}
	files := map[string]string{"One v1.2/x/a": shader("A"), "Two.tar.gz": gzipOf(tarOf(map[string]string{"b": shader("B")})), "c": shader("C")}
	wantShaders(t, writeFolder(t, files), library, "One v1.2: One v1.2/x/a A", "Two: Two.tar.gz/b B", "c C")

	wrapped := map[string]string{"lib/One/a": shader("A")}
	within := &tar.Header{Typeflag: tar.TypeLink, Name: "lib/One/b", Linkname: "lib/One/a"}
	wantShaders(t, writeFile(t, "lib.tar", tarOf(wrapped, within)), library, "One: lib/One/a A")

	across := &tar.Header{Typeflag: tar.TypeLink, Name: "Two/a", Linkname: "lib/One/a"}
	library.Stdin = strings.NewReader(tarOf(wrapped, across))
	_ = wantError(t, library, "a link into another game")
}

func TestLimits(t *testing.T) {
	zeros := map[string]string{"zeros": strings.Repeat("\x00", 4<<20)}
	for _, c := range []struct {
		dump   string
		limits Limits
		want   string
	}{
		{tarOf(gameFiles), Limits{Files: 4}, "more than 4 files"},
		{zipOf(gameFiles), Limits{Shaders: 3}, "more than 3 shaders"},
		{zipOf(zeros), Limits{MemberBytes: 1 << 20}, `in "zeros": past a limit: the file has 4.0 MiB`},
		{tarOf(nil, &tar.Header{Name: "huge", Size: 65 << 30}), Limits{}, "may have 64 GiB"},
		{gzipOf(gzipOf(gzipOf("x"))), Limits{Depth: 2}, "nested more than 2 deep"},
		{zipOf(zeros), Limits{FreeBytes: 1 << 20}, "more than 500 times"},
		{gzipOf(tarOf(gameFiles) + zeros["zeros"]), Limits{FreeBytes: 1 << 20}, "more than 500 times"},
		{"\x28\xB5\x2F\xFD\x00\xA8\x01\x00\x00", Limits{}, "standard input: past a limit: its decompressor would need more than 512 MiB"},
	} {
		opt := piped(c.dump)
		opt.Limits = c.limits
		if err := wantError(t, opt, c.want); !errors.Is(err, ErrLimit) {
			t.Errorf("%v is not ErrLimit", err)
		}
	}
	opt := piped(tarOf(gameFiles))
	opt.Limits = Limits{Files: 5, Shaders: 4, Depth: 1}
	wantShaders(t, Stdin, opt, gameShaders...)
}

func TestStopsWhenAsked(t *testing.T) {
	stop := errors.New("stop")
	stats, err := Read(t.Context(), Stdin, piped(zipOf(gameFiles)), func(*Shader) error { return stop })
	if !errors.Is(err, stop) || err.Error() != "stop" || stats.Shaders != 1 {
		t.Errorf("got %+v, %v", stats, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stats, err = Read(ctx, Stdin, piped(tarOf(gameFiles)), func(*Shader) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) || stats.Shaders != 1 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

func TestGameName(t *testing.T) {
	for name, want := range map[string]string{
		"dump.tar": "dump", "Half-Life 2.TAR.GZ": "Half-Life 2", "S.T.A.L.K.E.R..7z": "S.T.A.L.K.E.R.", "Game v1.2": "Game v1.2",
		"water.dxbc": "water", "Mr.Robot/": "Mr.Robot", "dumps/": "", "_Shaders.zip": "", "ShaderCache/": "", ".tar": "",
		"captures/": "", "8c836f097fd54bdd.foz": "", "8c836f097fd54bdd.foz.zip": "", "Racer.foz": "Racer", "Racer.foz.gz": "Racer",
	} {
		path := writeFile(t, strings.TrimSuffix(name, "/")+strings.Repeat("/x", strings.Count(name, "/")), "")
		if strings.HasSuffix(name, "/") {
			path = filepath.Dir(path) + "/."
		}
		if got, err := GameName(path); got != want || (want == "") != errors.Is(err, ErrNoGameName) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := GameName(Stdin); !errors.Is(err, ErrNoGameName) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	one := map[string]string{"a": shader("A")}
	for _, seed := range []string{tarOf(one), zipOf(one), gzipOf(tarOf(one)), "\xFD7zXZ\x00", "7z\xBC\xAF\x27\x1C", "\x28\xB5\x2F\xFD"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		opt := piped(data)
		opt.Library, opt.Limits = true, Limits{FreeBytes: 1 << 20}
		if found, stats, _ := read(t.Context(), Stdin, opt); stats.Shaders != len(found) || stats.Skipped > stats.Files {
			t.Errorf("%d shaders, and %+v", len(found), stats)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	files := map[string]string{}
	for i, file := range testenv.SharedFiles(b, "corpus/dxbc/apps", ".dxbc") {
		files[fmt.Sprint(i, ".dxbc")] = string(file.Data)
	}
	for name, path := range map[string]string{
		"folder": writeFolder(b, files), "tar": writeFile(b, "d", tarOf(files)),
		"tar.gz": writeFile(b, "d", gzipOf(tarOf(files))), "zip": writeFile(b, "d", zipOf(files)),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Read(b.Context(), path, Options{}, func(*Shader) error { return nil })
				must(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(files)), "µs/shader")
		})
	}
}
