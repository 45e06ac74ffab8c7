package engine_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/cli/dump"
)

// unrealCode has a table of resources before the container.
func unrealCode(label string) string { return u32(1, 0, 0, 0, 0) + shader(label) + "optional" }

// shaderArchive takes the size of a hash for version 2, and of an offset for version 1.
func shaderArchive(version, size int, compress func(string) string, labels ...string) string {
	var entries, data string
	for _, label := range labels {
		code := compress(unrealCode(label))
		if version == 1 {
			entries += hash(20) + u64(len(data))[:size]
		} else {
			entries += u64(len(data))
		}
		entries += u32(len(code), len(unrealCode(label))) + u8(3)
		data += code
	}
	n := len(labels)
	if version == 1 {
		return u32(1, n) + entries + data
	}
	return u32(version, 1) + hash(size) + u32(n) + hash(n*size) + u32(1, 0, n, 0, 1) + u32(n) + entries + u32(1) + u64(0, len(data)) + u32(n) + zeros(4*n) + data
}

func TestShaderArchives(t *testing.T) {
	for name, compress := range map[string]func(string) string{"stored": stored, "lz4": lz4Of, "zlib": zlibOf, "zstd": zstdOf} {
		for _, layout := range [][2]int{{1, 4}, {1, 8}, {2, 20}, {2, 8}} {
			t.Run(fmt.Sprint(name, layout), func(t *testing.T) {
				got := want(t, files{"a": shaderArchive(layout[0], layout[1], compress, "A", "B", "C")}, "ABC")
				if got.places[2] != "a/2@0x14" {
					t.Errorf("got %q", got.places)
				}
			})
		}
	}
	damaged := shaderArchive(2, 20, lz4Of, "A", "B")
	want(t, files{
		"empty.ushaderbytecode":   u32(2) + zeros(24),
		"oodle.ushaderbytecode":   shaderArchive(2, 20, oodleOf, "A", "B"),
		"new.ushaderbytecode":     shaderArchive(7, 20, zlibOf, "A"),
		"damaged.ushaderbytecode": patch(damaged, len(damaged)-30, strings.Repeat("\xFF", 30)),
	}, "A", "oodle.ushaderbytecode: it is compressed with Oodle", "new.ushaderbytecode: version 7", "damaged.ushaderbytecode: the Unreal shader archive file is damaged")
}

type pak struct {
	version  int
	method   string
	compress func(string) string
	traits   int
}

const (
	encryptedFiles = 1 << iota
	encryptedIndex
	noDirectory
	fourMethods
)

const pakBlockSize = 200

func unrealString(text string) string { return counted(text + "\x00") }

// record returns a file's record, from its second field on, and its data.
func (p pak) record(at int, plain string) (record, data string, blockSizes []int) {
	method := u32(min(1, len(p.method)))
	if p.traits&fourMethods != 0 {
		method = method[:1]
	}
	data = plain
	var blocks string
	if p.method != "" {
		split := pieces(plain, pakBlockSize)
		start := 24 + len(method) + 20 + 4 + 16*len(split) + 5
		if p.version < 5 {
			start += at
		}
		data, blocks = "", u32(len(split))
		for _, block := range split {
			packed := p.compress(block)
			blocks += u64(start+len(data), start+len(data)+len(packed))
			data += packed
			blockSizes = append(blockSizes, len(packed))
		}
	}
	record = u64(len(data), len(plain)) + method + hash(20)
	if p.version >= 3 {
		record += blocks + u8(p.traits&encryptedFiles) + u32(pakBlockSize)
	}
	return record, data, blockSizes
}

func (p pak) of(content files) string {
	var file, listed, packed, names string
	for _, name := range slices.Sorted(maps.Keys(content)) {
		record, data, blockSizes := p.record(len(file), content[name])
		listed += unrealString(name) + u64(len(file)) + record
		names += unrealString(name) + u32(len(packed))
		flags := 7<<29 | p.traits&encryptedFiles<<22 | len(blockSizes)<<6
		if p.method == "" {
			packed += u32(flags, len(file), len(data))
		} else {
			packed += u32(flags|1<<23|0x3F, pakBlockSize, len(file), len(content[name]), len(data))
		}
		if len(blockSizes) > 1 || p.traits&encryptedFiles != 0 {
			packed += u32(blockSizes...)
		}
		file += u64(0) + record + data
	}
	index := unrealString("../../../") + u32(len(content))
	switch {
	case p.version < 10:
		index += listed
	case p.traits&noDirectory != 0:
		index += u64(1) + u32(0, 0) + counted(packed) + u32(0)
	default:
		directory := u32(1, -6) + "G\x00a\x00m\x00e\x00/\x00\x00\x00" + u32(len(content)) + names
		index += u64(1) + u32(1) + zeros(36) + u32(1) + u64(len(file), len(directory)) + hash(20) + counted(packed) + u32(0)
		file += directory
	}
	footer := zeros(16) + u8(p.traits&encryptedIndex/encryptedIndex) + u32(0x5A6F12E1, p.version) + u64(len(file), len(index)) + hash(20)
	if p.version == 9 {
		footer += u8(0)
	}
	switch {
	case p.traits&fourMethods != 0:
		footer += padTo(p.method+"\x00", 4*32)
	case p.version >= 8:
		footer += padTo(p.method+"\x00", 5*32)
	}
	return file + index + footer
}

func pakFiles() files {
	return files{
		"ShaderArchive-Game.ushaderbytecode": shaderArchive(2, 20, lz4Of, "A", "B"),
		"Engine.ini":                         "[Core]",
		"Rock.uexp":                          hash(500),
		"Rock.ubulk":                         hash(500),
	}
}

func TestPaks(t *testing.T) {
	paks := []pak{{2, "", nil, 0}, {8, "Zlib", zlibOf, fourMethods}, {11, "LZ4", lz4Of, noDirectory}, {11, "Zstd", zstdOf, 0}}
	for version := 3; version <= 12; version++ {
		paks = append(paks, pak{version, "", nil, 0}, pak{version, "Zlib", zlibOf, 0})
	}
	for _, p := range paks {
		t.Run(fmt.Sprint(p.version, p.method, p.traits), func(t *testing.T) {
			if got := want(t, files{"a.pak": p.of(pakFiles())}, "AB"); got.stats.Files != 4 || got.stats.Skipped != 3 {
				t.Errorf("got %+v", got.stats)
			}
		})
	}
	want(t, files{
		"oodle.pak":    pak{11, "Oodle", oodleOf, 0}.of(pakFiles()),
		"nameless.pak": pak{11, "Oodle", oodleOf, noDirectory}.of(pakFiles()),
		"files.pak":    pak{7, "Zlib", zlibOf, encryptedFiles}.of(pakFiles()),
		"index.pak":    pak{11, "Zlib", zlibOf, encryptedIndex}.of(pakFiles()),
		"method.pak":   pak{11, "Brotli", zlibOf, 0}.of(files{"Shaders": shader("A")}),
		"new.pak":      pak{30, "Zlib", zlibOf, 0}.of(pakFiles()),
	}, "", "oodle.pak/Game/ShaderArchive-Game.ushaderbytecode: it is compressed with Oodle", "nameless.pak: it is compressed with Oodle",
		"files.pak/ShaderArchive-Game.ushaderbytecode: it is encrypted", "index.pak: it is encrypted", `"brotli" is not known`, "new.pak: version 30")
}

func TestPakWithShadersInItsMaterialsIsNamed(t *testing.T) {
	content := pakFiles()
	content["GlobalShaderCache-PCD3D_SM5.bin"] = hash(100)
	want(t, files{"a.pak": pak{11, "Zlib", zlibOf, 0}.of(content)}, "AB")
	delete(content, "ShaderArchive-Game.ushaderbytecode")
	want(t, files{"a.pak": pak{11, "Zlib", zlibOf, 0}.of(content)}, "", "a.pak: the game has no shader archive")
	delete(content, "Rock.uexp") // as beside an I/O store
	want(t, files{"a.pak": pak{11, "Zlib", zlibOf, 0}.of(content)}, "")
}

func TestPakBlockWithAWrongChecksumIsNamed(t *testing.T) {
	wrongSum := func(plain string) string {
		block := zlibOf(plain)
		return patch(block, len(block)-4, "sum?")
	}
	want(t, files{"a.pak": pak{11, "Zlib", wrongSum, 0}.of(files{"a": shader("A")})}, "", "a.pak/Game/a: the Unreal pak file is damaged")
}

func TestACutPakWhoseFirstFileDidNotShrinkIsNamed(t *testing.T) {
	whole := pak{11, "Zlib", zlibOf, 0}.of(files{"a": "0123456789abcdefghijklmnopqrstuvwxyz", "b": shader("A")})
	want(t, files{"a.pak": whole[:len(whole)-300]}, "", "footer is missing")
}

type ioChunk struct {
	kind int
	data string
}

// ioStore returns a table of contents and two partitions, which take the blocks in turn.
func ioStore(version, flags int, method string, compress func(string) string, chunks ...ioChunk) files {
	const blockSize, partitionSize = 128, 1 << 20
	var ids, places, blocks string
	var partitions [2]string
	for i, chunk := range chunks {
		ids += u64(i) + u8(0, 0, 0, chunk.kind)
		places += be64(len(blocks) / 12 * blockSize)[3:] + be64(len(chunk.data))[3:]
		for j, block := range pieces(chunk.data, blockSize) {
			packed := compress(block)
			blocks += u64(j%2*partitionSize + len(partitions[j%2]))[:5] + u32(len(packed))[:3] + u32(len(block))[:3] + u8(min(1, len(method)))
			partitions[j%2] = padTo(partitions[j%2]+packed, 16)
		}
	}
	header := "-==--==--==--==-" + u32(version, 144, len(chunks), len(blocks)/12, 12, 1, 32, blockSize, 0, 2) + zeros(24) + u32(flags, 2) + u64(partitionSize) + u32(1)
	hashes := u32(1, 2, 3)[:map[int]int{3: 0, 4: 8}[min(version, 4)]+4*min(1, version/5)]
	return files{
		"Paks/Game.utoc":    padTo(header, 144) + ids + places + hashes + blocks + padTo(method+"\x00", 32),
		"Paks/Game.ucas":    partitions[0],
		"Paks/Game_s1.ucas": partitions[1],
	}
}

func shaderChunks(compress func(string) string) []ioChunk {
	return []ioChunk{{1, hash(300)}, {9, compress(unrealCode("A") + unrealCode("B"))}, {2, hash(300)}, {9, unrealCode("C")}}
}

func TestIoStore(t *testing.T) {
	for version := 3; version <= 8; version++ {
		want(t, ioStore(version, 0, "", stored, shaderChunks(lz4Of)...), "ABC")
	}
	// A group that is not compressed starts with a mask of buffers, which may be much like Oodle's header.
	want(t, ioStore(8, 0, "", stored, ioChunk{9, u32(0x060C) + shader("A")}), "A")
	content := ioStore(8, 1, "Zlib", zlibOf, shaderChunks(zlibOf)...)
	want(t, content, "ABC")
	for _, name := range []string{"Game.utoc", "Game.ucas"} {
		if got, err := read(t.Context(), filepath.Join(folderOf(t, content), "Paks", name), dump.Options{}); got.labels != "ABC" || err != nil {
			t.Errorf("%s by itself: found %q, %v", name, got.labels, err)
		}
	}
	want(t, files{"Game.utoc": content["Paks/Game.utoc"]}, "", "Game.utoc: game.ucas is not beside it")
	want(t, files{"Game.ucas": content["Paks/Game.ucas"]}, "", "Game.ucas: game.utoc is not beside it")
	want(t, ioStore(8, 0, "", stored, shaderChunks(oodleOf)...), "C", "Game.utoc: it is compressed with Oodle")
	want(t, ioStore(8, 1, "Oodle", oodleOf, shaderChunks(stored)...), "", "Game.utoc: it is compressed with Oodle")
	want(t, ioStore(8, 3, "Zlib", zlibOf, shaderChunks(stored)...), "", "Game.utoc: it is encrypted")
	want(t, ioStore(8, 3, "Oodle", oodleOf, ioChunk{2, hash(300)}), "")
	want(t, ioStore(50, 0, "", stored), "", "Game.utoc: version 50")
}

func FuzzShaderArchive(f *testing.F) {
	fuzz(f, "a.ushaderbytecode", nil, shaderArchive(2, 20, lz4Of, "A", "B"), shaderArchive(1, 8, zlibOf, "A"))
}

func FuzzPak(f *testing.F) {
	one := files{"a": shader("A")}
	fuzz(f, "a.pak", nil, pak{11, "LZ4", lz4Of, 0}.of(one), pak{4, "Zlib", zlibOf, 0}.of(one), pak{8, "", nil, fourMethods}.of(one))
}

func FuzzIoStore(f *testing.F) {
	content := ioStore(8, 1, "LZ4", lz4Of, shaderChunks(lz4Of)...)
	toc := content["Paks/Game.utoc"]
	delete(content, "Paks/Game.utoc")
	fuzz(f, "Paks/Game.utoc", content, toc)
}
