package dump

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/bodgit/sevenzip"
	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"github.com/ulikunitz/xz/lzma"

	"shadercache/cli/dump/engine"
)

var errWindow = fmt.Errorf("%w: its decompressor would need more than %s", errFileLimit, humanize.IBytes(maxWindow))

var zstdOptions = []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)}

// codecs keeps the buffers and decompressors of each depth, because a dump may hold a
// hundred thousand files that are compressed one by one.
type codecs []*level

type level struct {
	head   [tarBlock]byte
	buffer *bufio.Reader
	gzip   gzip.Reader
	zstd   *zstd.Decoder
	xz     *xz.Reader
}

func (c *codecs) at(depth int) *level {
	for len(*c) <= depth {
		*c = append(*c, new(level))
	}
	return (*c)[depth]
}

func (c *codecs) close() {
	for _, l := range *c {
		if l.zstd != nil {
			l.zstd.Close()
		}
	}
}

func (c *codecs) head(depth int) []byte { return c.at(depth).head[:] }

func (c *codecs) buffer(depth int, content io.Reader) *bufio.Reader {
	l := c.at(depth)
	if l.buffer == nil {
		l.buffer = bufio.NewReaderSize(nil, 128<<10)
	}
	l.buffer.Reset(content)
	return l.buffer
}

func (c *codecs) decompress(depth int, kind fileKind, content io.Reader) (stream io.Reader, err error) {
	l, input := c.at(depth), c.buffer(depth, content)
	switch kind {
	case gzipFile:
		return &padded{&l.gzip, input, gzip.ErrHeader}, l.gzip.Reset(input)
	case zstdFile:
		if l.zstd == nil {
			if l.zstd, err = zstd.NewReader(nil, zstdOptions...); err != nil {
				return nil, err
			}
		}
		return &padded{l.zstd, input, zstd.ErrMagicMismatch}, l.zstd.Reset(input)
	case xzFile:
		if l.xz == nil {
			if l.xz, err = xz.NewReader(nil, maxWindow); err != nil {
				return nil, err
			}
		}
		return l.xz, l.xz.Reset(input)
	}
	return bzip2.NewReader(input), nil
}

// padded allows zeros after a compressed stream: bsdtar adds them when it writes to a pipe.
type padded struct {
	stream   io.Reader
	input    *bufio.Reader
	noHeader error // what the stream says on finding them
}

func (p *padded) Read(data []byte) (int, error) {
	n, err := p.stream.Read(data)
	if err != nil && errors.Is(err, p.noHeader) && p.input.Buffered() > 0 && skipZeros(p.input) == io.EOF {
		p.stream, err = bytes.NewReader(nil), io.EOF
	}
	return n, err
}

func needsLargeWindow(err error) bool {
	return errors.Is(err, errWindow) || errors.Is(err, zstd.ErrWindowSizeExceeded) ||
		errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, xz.ErrMemlimit)
}

// The zip methods that its library lacks.
const (
	zipBzip2 = 12
	zipLZMA  = 14
	zipXZ    = 95
)

func openZipMember(file *zip.File) (io.ReadCloser, error) {
	if file.Method != zipBzip2 && file.Method != zipLZMA && file.Method != zipXZ {
		return file.Open()
	}
	raw, err := file.OpenRaw()
	switch {
	case err != nil:
		return nil, err
	case file.Method == zipBzip2:
		return io.NopCloser(bzip2.NewReader(raw)), nil
	case file.Method == zipXZ:
		stream, err := xz.NewReader(raw, maxWindow)
		return io.NopCloser(stream), err
	}
	var header [9]byte // a version, the size of the properties, and the properties
	if _, err := io.ReadFull(raw, header[:]); err != nil {
		return nil, err
	}
	return openLZMA(header[4:], file.UncompressedSize64, []io.ReadCloser{io.NopCloser(raw)})
}

// The 7z library's own decompressors allocate whatever window the archive asks for.
func init() {
	sevenzip.RegisterDecompressor([]byte{3, 1, 1}, openLZMA)
	sevenzip.RegisterDecompressor([]byte{0x21}, openLZMA2)
	sevenzip.RegisterDecompressor([]byte{6, 0xf1, 7, 1}, refuseAES)
}

// refuseAES keeps the library from decrypting with an empty password, whose noise passes for damage.
func refuseAES([]byte, uint64, []io.ReadCloser) (io.ReadCloser, error) { return nil, errEncrypted }

func openLZMA(properties []byte, size uint64, inputs []io.ReadCloser) (io.ReadCloser, error) {
	if len(properties) != 5 || len(inputs) != 1 {
		return nil, errors.New("invalid LZMA properties")
	}
	if engine.LZMAWindow(properties, size) > maxWindow {
		return nil, errWindow
	}
	stream, err := engine.NewLZMAReader(properties, size, inputs[0])
	return io.NopCloser(stream), err
}

func openLZMA2(properties []byte, size uint64, inputs []io.ReadCloser) (io.ReadCloser, error) {
	if len(properties) != 1 || properties[0] > 40 || len(inputs) != 1 {
		return nil, errors.New("invalid LZMA2 properties")
	}
	window := min(uint64(2|properties[0]&1)<<(properties[0]/2+11), size)
	if window > maxWindow {
		return nil, errWindow
	}
	stream, err := lzma.Reader2Config{DictCap: max(int(window), lzma.MinDictCap)}.NewReader2(inputs[0])
	return io.NopCloser(stream), err
}
