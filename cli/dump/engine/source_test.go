package engine_test

import (
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"shadercache/internal/testsupport/testenv"
)

func valveLZMA(plain string) string {
	stream := lzmaOf(plain)
	return "LZMA" + u32(len(plain), len(stream)-5) + stream
}

// valveBlock compresses only for method 1.
func valveBlock(method int, data string) string {
	if method == 1 {
		data = valveLZMA(u32(0) + counted(data))
	}
	return u32(method<<30|len(data)) + data
}

func source1(version int, combos ...[]string) string {
	header := u32(version, len(combos), 1, 0, 0, len(combos)+1, 0xC0FFEE)
	if version == 3 {
		header = header[:24]
	}
	var aliases, records, data string
	if version == 6 {
		aliases = u32(1, 9, 0)
	}
	start := len(header) + 8*(len(combos)+1) + len(aliases)
	for i, blocks := range combos {
		records += u32(i, start+len(data))
		data += strings.Join(blocks, "") + u32(-1)
	}
	return header + records + u32(-1, start+len(data)) + aliases + data
}

func source1Differences(reference string, combos ...string) string {
	start := 28 + len(reference) + 8*(len(combos)+1)
	entries, data := u32(-1, 0), ""
	for _, combo := range combos {
		entries += u32(start+len(data), len(combo))
		data += combo
	}
	return u32(4, len(combos)+1, 1, 0, 0, len(reference), 0) + reference + entries + data
}

func TestSource1(t *testing.T) {
	bzip2 := exec.Command(testenv.Tool(t, "bzip2"))
	bzip2.Stdin = strings.NewReader(shader("C"))
	third := valveBlock(0, string(must(bzip2.Output())))
	for _, version := range []int{3, 5, 6} {
		want(t, files{"a.vcs": source1(version, []string{valveBlock(1, shader("A")), valveBlock(2, shader("B"))}, []string{third})}, "ABC")
	}
	want(t, files{"a.vcs": source1(9)}, "", "a.vcs: version 9")

	// Each kind of step: short and long copies, with distances of both signs, and short and long literals.
	rest := len(shader("A")) - 21
	b := u8(0x80|19, 0) + u8(1) + "B" + u8(0) + u16(rest, 1) + u8(1) + "B"
	c := u8(0x80|1, 30) + u8(0x80, 19) + u16(-31) + u8(0x80) + u32(1<<8) + "C" + u8(0) + u16(rest, 1) + u8(1) + "C"
	want(t, files{"a.vcs": source1Differences(shader("A"), b, c), "b.vcs": source1Differences("", shader("D"))}, "BCD")
}

func lzmaFrame(plain string) string { return counted(valveLZMA(plain)) }

func frame(method int, compress func(string) string, plain string) string {
	return u32(-method, len(plain)) + counted(compress(plain))
}

func source2(version int, frames ...string) string {
	if version >= 70 {
		return u32(80) + u16(12, version) + u32(8, 1) + hash(64) + strings.Join(frames, "")
	}
	file := "vcs2" + u32(version) + hash(32) + "description" + u32(len(frames))
	if len(frames) == 0 {
		return file
	}
	file += hash(8 * len(frames))
	at := len(file) + 4*len(frames) + 4
	for _, frame := range frames {
		file += u32(at)
		at += len(frame)
	}
	return file + u32(at) + strings.Join(frames, "")
}

func TestSource2(t *testing.T) {
	want(t, files{"a": source2(62, lzmaFrame(shader("A")), counted(shader("B"))), "none": source2(66)}, "AB")
	for _, version := range []int{65, 71} {
		want(t, files{"a": source2(version, frame(1, stored, shader("A")), frame(2, zstdOf, shader("B")), frame(4, lz4Of, shader("C")))}, "ABC")
	}
	want(t, files{"a": source2(65, frame(9, zlibOf, shader("A")), frame(2, zstdOf, shader("B")))}, "B", `a: the compression method "9"`)
}

func TestSource2TakesItsDictionaryFromTheGame(t *testing.T) {
	var texts [][]byte
	for _, label := range "PQRS" {
		texts = append(texts, []byte(shader(string(label))+"The quick brown fox jumps over "+string(label)))
	}
	options := zstd.BuildDictOptions{ID: 77, Contents: texts, History: []byte(shader("Z")[4:]), Offsets: [3]int{1, 4, 8}, Level: zstd.SpeedFastest}
	dictionary := padTo(string(must(zstd.BuildDict(options))), 64<<10)
	encoder := must(zstd.NewWriter(nil, zstd.WithEncoderDict([]byte(dictionary))))
	compress := func(plain string) string { return string(encoder.EncodeAll([]byte(plain), nil)) }

	content := files{"core/a.vcs": source2(66, frame(3, compress, shader("A")))}
	want(t, content, "", "core/a.vcs: it needs a zstd dictionary")
	content["bin/materialsystem2.dll"] = "MZ code\x37\xA4\x30\xEC" + zeros(99) + dictionary + "more"
	want(t, content, "A")

	archive := func(dll string) string { return string(must(io.ReadAll(tarOf(files{"materialsystem2.dll": dll})))) }
	damaged := archive(strings.Replace(dictionary, shader("Z")[4:], zeros(len(shader("Z"))-4), 1))
	content["old.tar"] = damaged[:len(damaged)-1024]
	want(t, content, "A", "old.tar: ")
	want(t, files{"a.vcs": content["core/a.vcs"], "bin.tar": archive(dictionary)}, "A")
}

// vpk keeps the first bytes of each file in the tree.
func vpk(version int, content files, split bool) files {
	number := 0x7FFF
	if split {
		number = 7
	}
	tree, data := "vcs\x00shaders/fxc\x00", ""
	for _, name := range slices.Sorted(maps.Keys(content)) {
		tree += name + "\x00" + u32(0) + u16(10, number) + u32(len(data), len(content[name])-10) + u16(-1) + content[name][:10]
		data += content[name][10:]
	}
	tree += zeros(3)
	index := u32(0x55AA1234, version, len(tree)) + zeros(16*(version-1)) + tree
	if split {
		return files{"pak_dir.vpk": index, "pak_007.vpk": data}
	}
	return files{"pak_dir.vpk": index + data}
}

func TestVPK(t *testing.T) {
	content := files{"water": source1(6, []string{valveBlock(1, shader("A"))}), "sky": source2(64, lzmaFrame(shader("B")))}
	for _, version := range []int{1, 2} {
		want(t, vpk(version, content, false), "AB")
		if got := want(t, vpk(version, content, true), "AB"); got.places[1] != "pak_dir.vpk/shaders/fxc/water.vcs/0.0@0x8" {
			t.Errorf("got %q", got.places)
		}
	}
}

func FuzzSource1(f *testing.F) {
	fuzz(f, "a.vcs", nil, samples()["one.vcs"], source1Differences(shader("A"), u8(0x80|19, 0, 1, 1, 0)+u16(99, 1)))
}

func FuzzSource2(f *testing.F) {
	fuzz(f, "a.vcs", nil, samples()["two.vcs"], source2(70, frame(4, lz4Of, shader("A"))))
}

func FuzzVPK(f *testing.F) { fuzz(f, "a.vpk", nil, samples()["a.vpk"]) }
