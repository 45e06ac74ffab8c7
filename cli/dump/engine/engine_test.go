package engine_test

import (
	"archive/tar"
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"

	"shadercache/cli/dump"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

// These tests make each format from its description, and read it as submit does.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode[T uint8 | uint16 | uint32 | uint64](order binary.ByteOrder, values []int) string {
	var data []byte
	for _, value := range values {
		data = must(binary.Append(data, order, T(value)))
	}
	return string(data)
}

func u8(values ...int) string   { return encode[uint8](binary.LittleEndian, values) }
func u16(values ...int) string  { return encode[uint16](binary.LittleEndian, values) }
func u32(values ...int) string  { return encode[uint32](binary.LittleEndian, values) }
func u64(values ...int) string  { return encode[uint64](binary.LittleEndian, values) }
func be16(values ...int) string { return encode[uint16](binary.BigEndian, values) }
func be32(values ...int) string { return encode[uint32](binary.BigEndian, values) }
func be64(values ...int) string { return encode[uint64](binary.BigEndian, values) }

func zeros(n int) string                            { return strings.Repeat("\x00", n) }
func padTo(data string, n int) string               { return data + zeros((n-len(data)%n)%n) }
func counted(data string) string                    { return u32(len(data)) + data }
func hash(size int) string                          { return strings.Repeat("\x9E\x37\x79\xB9", size/4) }
func patch(data string, at int, with string) string { return data[:at] + with + data[at+len(with):] }

func pieces(data string, size int) (all []string) {
	for piece := range slices.Chunk([]byte(data), size) {
		all = append(all, string(piece))
	}
	return all
}

// shader returns a container with three chunks, which ends in a label of one letter.
func shader(label string) string {
	signature := counted(strings.Repeat(u32(0x50, 0, 1, 3, 0, 15), 4))
	chunks := []string{"ISGN" + signature, "OSGN" + signature, "SHEX" + counted(strings.Repeat(u32(0x0100003A), 50)+"END"+label)}
	second := 44 + len(chunks[0])
	third := second + len(chunks[1])
	return "DXBC0123456789abcde" + label + u32(1, third+len(chunks[2]), 3, 44, second, third) + strings.Join(chunks, "")
}

func stored(data string) string { return data }

func lz4Of(data string) string {
	out := make([]byte, lz4.CompressBlockBound(len(data)))
	return string(out[:must(lz4.CompressBlock([]byte(data), out, nil))])
}

func through(data string, compressor func(io.Writer) io.WriteCloser) string {
	var out bytes.Buffer
	w := compressor(&out)
	must(io.WriteString(w, data))
	w.Close()
	return out.String()
}

func zlibOf(data string) string {
	return through(data, func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })
}

func zstdOf(data string) string {
	return through(data, func(w io.Writer) io.WriteCloser {
		return must(zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest)))
	})
}

// lzmaFileOf has the plain size after the properties, and lzmaOf does not.
func lzmaFileOf(data string) string {
	config := lzma.WriterConfig{DictCap: 1 << 16, Size: int64(len(data)), SizeInHeader: true}
	return through(data, func(w io.Writer) io.WriteCloser { return must(config.NewWriter(w)) })
}

func lzmaOf(data string) string {
	file := lzmaFileOf(data)
	return file[:5] + file[13:]
}

// oodleOf has only the header of Kraken.
func oodleOf(data string) string { return "\x8C\x06" + hash(len(data)/8) }

type files = map[string]string

func folderOf(tb testing.TB, content files) string {
	dir := tb.TempDir()
	for name, data := range content {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(data), 0o666)); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// tarOf lists files in the reverse of a folder's order.
func tarOf(content files) io.Reader {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(content))) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content[name]))})
		must(io.WriteString(w, content[name]))
	}
	w.Close()
	return &out
}

type result struct {
	labels string // in order; "?" for a shader that is not as it was made
	places []string
	unread string // a line for each file
	stats  dump.Stats
}

func read(ctx context.Context, path string, opt dump.Options) (r result, err error) {
	var labels []string
	r.stats, err = dump.Read(ctx, path, opt, func(s *dump.Shader) error {
		label := string(s.Code[len(s.Code)-1:])
		if string(s.Code) != shader(label) {
			label = "?"
		}
		labels, r.places = append(labels, label), append(r.places, s.Place())
		return nil
	})
	slices.Sort(labels)
	r.labels = strings.Join(labels, "")
	for _, game := range r.stats.Games {
		for _, u := range game.Unread {
			r.unread += u.File + ": " + u.Cause + "\n"
		}
	}
	return r, err
}

// want reads files from a folder and from a stream. Each of unread is part of one line.
func want(t *testing.T, content files, labels string, unread ...string) result {
	t.Helper()
	var got result
	for _, path := range []string{dump.Stdin, folderOf(t, content)} {
		var err error
		got, err = read(t.Context(), path, dump.Options{Stdin: tarOf(content), TempDir: t.TempDir()})
		named := !slices.ContainsFunc(unread, func(part string) bool { return !strings.Contains(got.unread, part) })
		if err != nil || got.labels != labels || !named || strings.Count(got.unread, "\n") != len(unread) {
			t.Errorf("%s: found %q, %v, unread %q\nwant %q, unread %q", path, got.labels, err, got.unread, labels, unread)
		}
	}
	return got
}

// samples has a file of each format, with the shaders A and B.
func samples() files {
	assets := unityAssets(22, true, unityObject{48, shaderObject(true, []string{shader("A"), shader("B")})})
	archive := shaderArchive(2, 20, lz4Of, "A", "B")
	return files{
		"a.assets":          assets,
		"a.bundle":          bundle{7, 2, 0x40, 256}.of(files{"CAB-1": assets}),
		"a.ushaderbytecode": archive,
		"a.pak":             pak{11, "Zlib", zlibOf, 0}.of(files{"ShaderArchive.ushaderbytecode": archive}),
		"one.vcs":           source1(6, []string{valveBlock(1, shader("A"))}, []string{valveBlock(1, shader("B"))}),
		"two.vcs":           source2(64, lzmaFrame(shader("A")), frame(2, zstdOf, shader("B"))),
		"a.vpk":             vpk(2, files{"a": shader("A"), "b": shader("B")}, false)["pak_dir.vpk"],
		"a.xnb":             xnb(0x40, lz4Of, shader("A")+shader("B")),
	}
}

func TestFormatsAreKnownByContent(t *testing.T) {
	for name, data := range samples() {
		t.Run(name, func(t *testing.T) { want(t, files{"renamed": data}, "AB") })
	}
}

func TestCutFileIsNamedAndCostsNothingElse(t *testing.T) {
	for name, data := range samples() {
		for size := 70; size < len(data)-8; size += 37 {
			content := files{name: data[:size], "other": shader("C")}
			got, err := read(t.Context(), dump.Stdin, dump.Options{Stdin: tarOf(content)})
			if err != nil || !strings.Contains(got.labels, "C") || got.labels != "ABC" && !strings.HasPrefix(got.unread, name) {
				t.Errorf("%s cut at %d of %d: found %q, %v, unread %q", name, size, len(data), got.labels, err, got.unread)
			}
		}
	}
}

func TestLookalikesAreSearchedAsTheyAre(t *testing.T) {
	got := want(t, files{
		"chrome.pak":   u32(5, 1) + shader("A"),
		"calendar.vcs": "BEGIN:VCALENDAR",
		"cache":        u32(2, 3) + hash(20) + shader("B"),
		"record":       u64(0, 5, 9) + shader("C"),
		"plain.xnb":    "XNBw\x05\x00" + u32(0) + shader("D"),
	}, "ABCD")
	if got.stats.Files != 5 || got.stats.Skipped != 1 {
		t.Errorf("got %+v", got.stats)
	}
}

func TestDamagedShaderInASoundFileIsStillFound(t *testing.T) {
	want(t, files{"a.xnb": xnb(0x40, lz4Of, "head"+patch(shader("A"), 37, "\x7F")+shader("B")+shader("C")[:200])}, "??B")
}

func TestUnknownCompressionIsNamed(t *testing.T) {
	want(t, files{"cache.bin": "head" + lz4Of(shader("A")) + hash(400), "b": shader("B")}, "B", "cache.bin: it holds shaders that are compressed")
}

func TestLimits(t *testing.T) {
	nested := shader("A")
	for range 9 {
		nested = bundle{7, 0, 0x40, 1 << 20}.of(files{"inner": nested})
	}
	// Every entry is the same megabyte.
	overlapping := u32(6, 1, 1, 0, 0, 1000, 0) + strings.Repeat(u32(0, 28+8000+4), 1000) + u32(0) + valveBlock(2, zeros(1<<20)) + u32(-1)
	for wanted, content := range map[string]files{
		"nested more than 8 deep": {"a": nested},
		"more than 500 times":     {"a.vcs": source2(64, frame(2, zstdOf, zeros(16<<20)))},
		"unpack to over":          {"a.vcs": overlapping},
		"more than 20 files":      {"a": bundle{7, 0, 0x40, 1 << 20}.of(manyFiles(30))},
	} {
		limits := dump.Limits{FreeBytes: 1 << 20, Files: 20}
		if wanted == "unpack to over" {
			limits.Expansion = 4
		}
		_, err := read(t.Context(), folderOf(t, content), dump.Options{Limits: limits})
		if !errors.Is(err, dump.ErrLimit) || !strings.Contains(err.Error(), wanted) {
			t.Errorf("got %v, want %q", err, wanted)
		}
	}
}

func manyFiles(n int) files {
	content := files{}
	for i := range n {
		content[fmt.Sprint(i, ".resS")] = "x"
	}
	return content
}

func TestCallersErrorEndsTheReading(t *testing.T) {
	stop := errors.New("stop")
	for name, data := range samples() {
		stats, err := dump.Read(t.Context(), folderOf(t, files{name: data}), dump.Options{}, func(*dump.Shader) error { return stop })
		if !errors.Is(err, stop) || stats.Shaders != 1 {
			t.Errorf("%s: %d shaders, %v", name, stats.Shaders, err)
		}
	}
}

func TestRealFiles(t *testing.T) {
	for _, c := range []struct {
		folder, name string
		distinct     int
	}{{"unity", "unity_builtin_extra", 221}, {"source2", "vcs64_error_pc_40_vs.vcs", 5}} {
		ids := map[contract.ID]bool{}
		stats, err := dump.Read(t.Context(), testenv.Shared(t, "corpus/engines/"+c.folder+"/"+c.name), dump.Options{}, func(s *dump.Shader) error {
			ids[contract.Sum(s.Code)] = true
			return nil
		})
		if err != nil || len(ids) != c.distinct || stats.Games[""].Unread != nil {
			t.Errorf("%s: %d distinct shaders, %v, %v", c.name, len(ids), err, stats.Games[""])
		}
	}
}

// fuzz reads any bytes under a name, beside some other files.
func fuzz(f *testing.F, name string, beside files, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		content := files{name: data}
		maps.Copy(content, beside)
		got, err := read(t.Context(), dump.Stdin, dump.Options{Stdin: tarOf(content), Limits: dump.Limits{FreeBytes: 4 << 20}})
		if got.stats.Shaders != len(got.places) || got.stats.Skipped > got.stats.Files {
			t.Errorf("%d shaders, and %+v, %v", len(got.places), got.stats, err)
		}
	})
}
