package engine

import (
	"bufio"
	"io"
	"regexp"

	"shadercache/cli/dump/engine/lzx"
)

// An .xnb file is one asset of XNA or MonoGame: "XNB", a platform, a version, flags and its size.
// If it is compressed, its plain size follows, and then one LZ4 block or a run of LZX frames.
const (
	xnbLZ4        = 0x40
	xnbLZX        = 0x80
	xnbHeaderSize = 14
	newestXNB     = 5
)

// mediaAsset matches the start of an asset whose only type is a texture or a sound.
var mediaAsset = regexp.MustCompile(`^\x01(?s:..?)Microsoft\.Xna\.Framework\.Content\.(Texture2D|Texture3D|TextureCube|SoundEffect)Reader`)

func resemblesXNB(_ string, head []byte) bool {
	return len(head) >= xnbHeaderSize && hasMagic(head, "XNB") && head[4] < ' ' && head[5]&(xnbLZ4|xnbLZX) != 0
}

func readXNB(f *file) error {
	header := f.extent(4, xnbHeaderSize-4).fields()
	version := header.u8()
	flags := header.u8()
	stored := f.extent(xnbHeaderSize, header.size32()-xnbHeaderSize)
	plainSize := header.size32()
	switch {
	case header.err != nil:
		return header.err
	case version > newestXNB:
		return unknownVersion("the XNB format", uint32(version))
	case flags&xnbLZX == 0:
		return f.search("", block{stored, methodLZ4, plainSize})
	}
	content, err := stored.open()
	if err != nil {
		return err
	}
	frames := &xnbFrames{stored: bufio.NewReader(content), decoder: lzx.NewDecoder(), left: plainSize}
	plain := bufio.NewReader(&unpacked{frames, plainSize, f.sink})
	start, err := plain.Peek(int(min(plainSize, 128)))
	if err != nil || mediaAsset.Match(start) { // LZX is far slower than a disk
		return err
	}
	return f.sink.Search("", plain)
}

// xnbFrames unpacks frames that each start with their stored size, in two big-endian bytes. One
// that is not of the usual plain size has 0xFF and that size first.
type xnbFrames struct {
	stored  *bufio.Reader
	decoder *lzx.Decoder
	left    int64
	plain   []byte
}

func (x *xnbFrames) Read(p []byte) (int, error) {
	for len(x.plain) == 0 {
		if x.left <= 0 {
			return 0, io.EOF
		}
		if err := x.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, x.plain)
	x.plain = x.plain[n:]
	return n, nil
}

func (x *xnbFrames) next() error {
	start, _ := x.stored.Peek(5) // an error shows as too few bytes
	header := fieldsOf(start, be)
	plainSize := min(lzx.FrameSize, int(x.left))
	if hasMagic(start, "\xFF") {
		header.u8()
		plainSize = int(header.u16())
	}
	storedSize := int(header.u16())
	if header.err != nil {
		return header.err
	}
	frame := make([]byte, header.at+storedSize)
	_, err := io.ReadFull(x.stored, frame)
	if err == nil {
		x.plain, err = x.decoder.Frame(frame[header.at:], plainSize)
	}
	x.left -= int64(plainSize)
	return err
}
