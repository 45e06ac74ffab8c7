package dump

import (
	"bytes"
	"strconv"
	"strings"
)

// A fileKind is a format that a file's first bytes announce.
type fileKind string

const (
	plainFile fileKind = ""
	tarFile   fileKind = "tar"
	zipFile   fileKind = "zip"
	sevenZip  fileKind = "7z"
	rarFile   fileKind = "RAR"
	gzipFile  fileKind = "gzip"
	xzFile    fileKind = "xz"
	zstdFile  fileKind = "zstd"
	bzip2File fileKind = "bzip2"
)

// tarBlock is also the most that identify needs.
const tarBlock = 512

var magics = []struct {
	at    int
	bytes string
	kind  fileKind
}{
	{257, "ustar\x0000", tarFile}, // first, because a tar starts with a name, which may be anything
	{257, "ustar  \x00", tarFile},
	{0, "PK\x03\x04", zipFile},
	{0, "PK\x05\x06", zipFile}, // empty
	{0, "PK\x07\x08", zipFile}, // split
	{0, "7z\xBC\xAF\x27\x1C", sevenZip},
	{0, "Rar!\x1A\x07", rarFile},
	{0, "\x1F\x8B\x08", gzipFile},
	{0, "\xFD7zXZ\x00", xzFile},
	{0, "\x28\xB5\x2F\xFD", zstdFile},
	{0, "\x50\x2A\x4D\x18", zstdFile}, // the skippable frame that pzstd starts with
}

func identify(head []byte) fileKind {
	for _, m := range magics {
		if len(head) > m.at && bytes.HasPrefix(head[m.at:], []byte(m.bytes)) {
			return m.kind
		}
	}
	switch {
	case len(head) >= 10 && string(head[:3]) == "BZh" && string(head[4:10]) == "1AY&SY":
		return bzip2File
	case isOldTar(head):
		return tarFile
	}
	return plainFile
}

// isOldTar knows a tar from before POSIX, which has no magic, by its header's checksum.
func isOldTar(head []byte) bool {
	const sumAt, sumEnd = 148, 156
	if len(head) < tarBlock || head[sumAt] != '0' && head[sumAt] != ' ' || head[sumEnd-1] != 0 && head[sumEnd-2] != 0 {
		return false
	}
	sum, err := strconv.ParseInt(strings.Trim(string(head[sumAt:sumEnd]), " \x00"), 8, 64)
	for i, b := range head {
		if i >= sumAt && i < sumEnd {
			b = ' '
		}
		sum -= int64(b)
	}
	return err == nil && sum == 0
}
