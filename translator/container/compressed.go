package container

import (
	"bytes"
	"regexp"
	"slices"
)

// Compressors such as LZ4 copy bytes that they have not seen before as they are, so a shader's
// signature and some of its header survive in their output, and pass for a damaged shader. What
// tells the two apart is that compression moves all that follows the first bytes, while damage
// leaves what is still there where the header says it is.
const (
	// No compressor leaves this many bytes of a shader as they are.
	longestUnmoved = 256
	// Fewer bytes than this are too few to judge.
	shortestJudged = 128
	// This much of a constant table is searched for a name that has moved.
	longestTable = 4 << 10
)

// isCompressed judges a shader in which nothing is seen to have moved or stayed. It seems cut if its
// layout is right as far as it goes. Once an input has had a compressed shader, it gets no more
// benefit of the doubt.
func (s *search) isCompressed(size int, seemsCut bool) bool {
	return s.sawCompressed || size >= shortestJudged && !seemsCut
}

// isCompressedDXBC judges a container that is not whole, up to where the next one starts.
func (s *search) isCompressedDXBC(c dxbcBytes) bool {
	count, size := min(c.word(dxbcCountAt), maxChunks), c.word(dxbcSizeAt)
	offset := func(i int64) int64 {
		if i == count {
			return size
		}
		return c.word(dxbcTableAt + 4*i)
	}
	var inPlace, gone, pastTags int64
	for i := range count {
		at, next := offset(i), offset(i+1)
		if knownTag(c.tag(at)) {
			pastTags = at + 4
		}
		switch {
		case c.word(at+4) == 0 && at < next && next <= size:
			gone++ // cut off, or wiped
		case knownTag(c.tag(at)) && at+chunkHeaderSize+c.word(at+4) == next:
			if at >= longestUnmoved {
				return false
			}
			inPlace++
		}
	}
	// One wrong field leaves a way to the end: by the table, or from chunk to chunk.
	reachesEnd := count > 0 && knownTag(c.tag(offset(count-1))) || c.chunksFill(c.word(dxbcTableAt)) || c.chunksFill(dxbcTableAt+4*count)
	switch {
	case reachesEnd && !s.sawCompressed:
		return false
	case inPlace > 0 && containsAny(c[pastTags:], earlyTags):
		return true
	}
	return s.isCompressed(len(c), inPlace > 0 && inPlace+gone == count)
}

// earlyTags name the chunks that come soon in a shader. To find one ahead of its place is to find it moved.
var earlyTags = []string{"ISGN", "ISG1", "OSGN", "OSG1", "PSV0", "SHEX", "SHDR"}

func containsAny(data []byte, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(data, []byte(text)) })
}

// chunksFill reports whether chunks lie end to end from an offset to the container's end.
func (c dxbcBytes) chunksFill(at int64) bool {
	for range maxChunks {
		if c.word(at) == 0 {
			return false
		}
		at += chunkHeaderSize + c.word(at+4)
		if at == c.word(dxbcSizeAt) {
			return at <= int64(len(c))
		}
	}
	return false
}

// A constant table ends with the name of the target, such as "ps_2_0", and that of the compiler. Its
// header says where each is.
var targetName = regexp.MustCompile(`[pv]s_[123]_\w+\x00`)

// tableText returns the bytes that are searched for that name.
func tableText(c dxbcBytes) []byte {
	table, _, _ := bytes.Cut(c[tableAt:min(len(c), longestTable)], []byte(constantTableTag))
	return table
}

// statedTarget returns the first bytes of what the header gives as that name.
func statedTarget(c dxbcBytes) (start []byte, isName bool) {
	start = c.tag(tableAt + c.word(tableTargetAt))
	return start, bytes.HasPrefix(start, []byte("vs_")) || bytes.HasPrefix(start, []byte("ps_"))
}

// tableHasMoved judges a program that seems whole, as it does if its table has shrunk by just its
// first instructions. One wrong field is not enough, since nothing depends on the table.
func tableHasMoved(c dxbcBytes) bool {
	if _, isName := statedTarget(c); isName {
		return false
	}
	name := targetName.FindIndex(tableText(c))
	return name != nil && c.word(tableCreatorAt) != int64(name[1])
}

// isCompressedD3D9 judges a program that is not whole, and that starts with a constant table.
func (s *search) isCompressedD3D9(c dxbcBytes) bool {
	target, hasTarget := statedTarget(c)
	hasHeader := c.word(tableAt) == tableHeaderSize && c.word(tableVersionAt) == c.word(0)
	size := c.nextContainer(min(len(c), longestUnmoved))
	switch {
	case hasTarget && (hasHeader || !s.sawCompressed):
		return false
	case !hasHeader && size >= tableAt+tableHeaderSize, containsAny(tableText(c), []string{"s_1_", "s_2_", "s_3_"}):
		return true
	}
	return s.isCompressed(size, len(bytes.TrimRight(target, "\x00")) < len("ps_"))
}
