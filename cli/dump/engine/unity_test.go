package engine_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

type unityObject struct {
	class int
	data  string
}

func unityString(text string) string { return padTo(counted(text), 4) }

// shaderObject has a list of segments for each platform, of which an old table holds only one.
func shaderObject(nested bool, platforms ...[]string) string {
	var blob string
	var columns [3]string
	for _, segments := range platforms {
		var cells [3]string
		for _, segment := range segments {
			packed := lz4Of(segment)
			cells[0] += u32(len(blob))
			cells[1] += u32(len(packed))
			cells[2] += u32(len(segment))
			blob += packed
		}
		for i := range columns {
			if nested {
				columns[i] += u32(len(segments))
			}
			columns[i] += cells[i]
		}
	}
	n := u32(len(platforms))
	parsedForm := unityString("") + u32(1, 4, 1, 0, 1, 0, 1, 0, 0) + unityString("Custom/Shader")
	return parsedForm + n + strings.Repeat(u32(4), len(platforms)) + n + strings.Join(columns[:], n) + unityString(blob) + u32(0, 0)
}

func unityAssets(version int, trees bool, objects ...unityObject) string {
	script := 114
	if version < 16 {
		script = -1
	}
	objects = append([]unityObject{{script, "behaviour"}, {28, "texture"}}, objects...)
	metadata := "2019.4.1f1\x00" + u32(19) + map[bool]string{false: "\x00", true: "\x01"}[trees] + u32(len(objects))
	since := func(first int, field string) string {
		if version < first {
			return ""
		}
		return field
	}
	for _, o := range objects {
		metadata += u32(o.class) + since(16, u8(0)) + since(17, u16(-1)) + hash(16)
		if o.class == script {
			metadata += hash(16)
		}
		if trees {
			metadata += u32(2, 5) + hash(48) + since(19, hash(16)) + "Base\x00" + since(21, u32(1, 7))
		}
	}
	metadata += u32(len(objects))
	var data string
	for i, o := range objects {
		metadata = padTo(metadata, 4) + u64(i+1) + u32(len(data)) + since(22, u32(0)) + u32(len(o.data))
		switch {
		case version < 16:
			metadata += u32(o.class) + u16(o.class, -1) + since(15, u8(0))
		case version == 16:
			metadata += u32(i) + u16(-1) + u8(0)
		default:
			metadata += u32(i)
		}
		data = padTo(data+o.data, 8)
	}
	if version < 22 {
		at := 20 + len(metadata)
		return be32(len(metadata), at+len(data), version, at, 0) + metadata + data
	}
	at := 48 + len(metadata)
	return be32(0, 0, version, 0, 0, len(metadata)) + be64(at+len(data), at, 0) + metadata + data
}

// A bundle's flags are without the method, which its blocks and lists share.
type bundle struct{ version, method, flags, blockSize int }

func (b bundle) of(content files) string {
	compress := []func(string) string{stored, lzmaOf, lz4Of, lz4Of}[b.method]
	var plain, data string
	nodes := be32(len(content))
	for _, name := range slices.Sorted(maps.Keys(content)) {
		nodes += be64(len(plain), len(content[name])) + be32(4) + name + "\x00"
		plain += content[name]
	}
	blocks := pieces(plain, b.blockSize)
	lists := zeros(16) + be32(len(blocks))
	for _, block := range blocks {
		packed := compress(block)
		lists += be32(len(block), len(packed)) + be16(b.method|0x40)
		data += packed
	}
	lists += nodes
	packedLists := compress(lists)
	start := "UnityFS\x00" + be32(b.version) + "5.x.x\x002021.3.9f1\x00"
	file := start + be64(0) + be32(len(packedLists), len(lists), b.flags|b.method)
	if b.version >= 7 {
		file = padTo(file, 16)
	}
	if b.flags&0x80 == 0 {
		file, packedLists = file+packedLists, ""
	}
	if b.flags&0x200 != 0 {
		file = padTo(file, 16)
	}
	file += data + packedLists
	return patch(file, len(start), be64(len(file)))
}

func webBundle(signature string, compress func(string) string, assets string) string {
	data := compress(padTo(be32(1)+"CAB-1\x00"+be32(32, len(assets)), 32) + assets)
	return padTo(signature+"\x00"+be32(3)+"3.x.x\x005.1.0f3\x00"+be32(0, 64, 1, 1, len(data), 0, 0, 32), 64) + data
}

func TestUnityAssets(t *testing.T) {
	for version := 14; version <= 22; version++ {
		for _, trees := range []bool{false, true} {
			t.Run(fmt.Sprint(version, trees), func(t *testing.T) {
				object := shaderObject(false, []string{"GLSL text"}, []string{u32(2) + shader("A") + "reflection" + shader("B")})
				got := want(t, files{"level0": unityAssets(version, trees, unityObject{48, object}, unityObject{72, shader("C")})}, "ABC")
				if got.places[0] != "level0/3.1@0x4" || got.stats.Files != 1 {
					t.Errorf("got %+v", got)
				}
			})
		}
	}
	want(t, files{"new": unityAssets(40, false)}, "", "new: version 40 of Unity's assets format is not known")
}

func TestUnityShaderLayouts(t *testing.T) {
	var letters string
	for i, b := range []byte(shader("A")) {
		letters += string([]byte{'a' + b>>4, 'a' + b&15})
		if i%32 == 31 {
			letters += "\n"
		}
	}
	script := func(text string) string {
		return unityString("Name") + unityString(`Shader "Name" {`+text+"}") + unityString("")
	}
	want(t, files{"a.assets": unityAssets(15, false,
		unityObject{48, script("\"vs_4_0\nroot12:aaabaaaa\n" + letters + `"`)},
		unityObject{48, script("GpuProgramIndex 0") + u32(len(shader("B"))) + unityString(lz4Of(shader("B")))},
		unityObject{48, shaderObject(true, []string{shader("C"), shader("D")}, []string{shader("E")})},
		unityObject{48, shaderObject(true)},
	)}, "ABCDE")
}

func TestUnityBundles(t *testing.T) {
	// The filler takes the shader past several windows of a long block.
	assets := unityAssets(21, true, unityObject{28, hash(300 << 10)}, unityObject{48, shaderObject(true, []string{shader("A")})})
	content := files{"CAB-1": assets, "CAB-1.resS": hash(1000), "CAB-2": unityAssets(21, false, unityObject{72, shader("B")})}
	for _, b := range []bundle{
		{6, 0, 0x40, 1 << 30}, {6, 1, 0x40, 1 << 30}, {6, 3, 0xC0, 128 << 10}, {7, 2, 0x40, 1000}, {8, 3, 0x240, 128 << 10}, {8, 1, 0x2C0, 1 << 30},
	} {
		got := want(t, files{"a.bundle": b.of(content)}, "AB")
		if got.stats.Files != 3 || got.stats.Games[""].SkippedKinds[".ress"] != 1 {
			t.Errorf("%+v: got %+v", b, got.stats)
		}
	}
	want(t, files{"raw": webBundle("UnityRaw", stored, assets), "web": webBundle("UnityWeb", lzmaFileOf, assets)}, "AA")
	want(t, files{"a": bundle{8, 2, 0x440, 1 << 17}.of(content), "b": bundle{9, 2, 0x40, 1 << 17}.of(content)}, "",
		"a: it is encrypted", "b: version 9 of Unity's bundle format")
}

// Version 6 is padded by some releases, and a serialized file starts with zeros too.
func TestUnityBundlePadding(t *testing.T) {
	assets := unityAssets(17, false, unityObject{72, shader("A")})
	lists := zeros(16) + be32(1, len(assets), len(assets)) + be16(0x40) + be32(1) + be64(0, len(assets)) + be32(4) + "CAB-1\x00"
	for release, alignment := range map[string]int{"5.6.7f1": 1, "2018.4.2f1": 1, "2019.4.30f1": 16} {
		start := "UnityFS\x00" + be32(6) + "5.x.x\x00" + release + "\x00"
		file := padTo(start+be64(0)+be32(len(lz4Of(lists)), len(lists), 0xC3), alignment) + assets + lz4Of(lists)
		want(t, files{release: patch(file, len(start), be64(len(file)))}, "A")
	}
}

func FuzzUnityAssets(f *testing.F) {
	fuzz(f, "a", nil, samples()["a.assets"], unityAssets(15, false, unityObject{48, shaderObject(false, []string{shader("A")})}))
}

func FuzzUnityBundle(f *testing.F) {
	one := files{"a": shader("A")}
	fuzz(f, "a", nil, samples()["a.bundle"], bundle{6, 0, 0xC0, 99}.of(one), bundle{8, 1, 0x240, 999}.of(one), webBundle("UnityWeb", lzmaFileOf, shader("A")))
}
