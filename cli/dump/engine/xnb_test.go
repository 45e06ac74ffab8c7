package engine_test

import "testing"

func xnb(flags int, compress func(string) string, plain string) string {
	data := compress(plain)
	return "XNBw" + u8(5, flags) + u32(14+len(data), len(plain)) + data
}

// lzxOf makes frames of one uncompressed block. Package lzx tests the other kinds.
func lzxOf(plain string) (frames string) {
	header := 3<<28 | len(plain)<<4 // a bit that is clear, the block's type and its size
	start := u16(header>>16, header) + u32(1, 1, 1)
	for _, piece := range pieces(plain, 32<<10) {
		if len(piece) < 32<<10 {
			frames += u8(0xFF) + be16(len(piece))
		}
		frames += be16(len(start+piece)) + start + piece
		start = ""
	}
	return frames + zeros(5)
}

func TestXNB(t *testing.T) {
	asset := func(kind string) string {
		return "\x01\x2CMicrosoft.Xna.Framework.Content." + kind + "Reader" + zeros(32<<10-200) + shader("A") + shader("B")
	}
	want(t, files{"lz4": xnb(0x41, lz4Of, asset("Effect")), "lzx": xnb(0x81, lzxOf, asset("Effect"))}, "AABB")
	want(t, files{"texture": xnb(0x80, lzxOf, asset("Texture2D"))}, "")
	want(t, files{"a": xnb(0x80, zlibOf, asset("Effect"))}, "", "a: the XNB file is")
}

func FuzzXNB(f *testing.F) { fuzz(f, "a", nil, samples()["a.xnb"], xnb(0x80, lzxOf, shader("A"))) }
