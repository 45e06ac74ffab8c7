package container

import "bytes"

// Compressors such as LZ4 copy bytes that they have not seen before as they are, so a shader's
// signature and some of its header survive in their output, and pass for a damaged shader. Two
// things tell them apart. Compression moves all that follows the first bytes, while damage leaves
// most chunks where the header says they are. And bytecode repeats itself all the time, while its
// compressed form hardly ever does.
const (
	sampleSize = 256
	// Fewer bytes than this are too few to judge.
	shortestSample = 128
	repeatSize     = 6

	// Percentages of a sample's positions that start a repeat. Nearly all shaders have a few, and
	// compressed ones never have many.
	fewRepeats  = 3
	manyRepeats = 25
)

// isCompressed judges by its first bytes a shader whose layout does not settle the matter. It seems
// cut if that layout is right as far as it goes. Once an input has had a compressed shader, it gets
// no more benefit of the doubt.
func (s *search) isCompressed(data []byte, seemsCut bool) bool {
	sample := data[:min(len(data), sampleSize)]
	switch {
	case s.sawCompressed:
		return true
	case len(sample) < shortestSample:
		return false
	case seemsCut:
		return repeatsUnder(fewRepeats, sample)
	}
	return repeatsUnder(manyRepeats, sample)
}

func repeatsUnder(percent int, sample []byte) bool {
	repeats := 0
	for at := 1; at+repeatSize <= len(sample); at++ {
		if bytes.Contains(sample[:at+repeatSize-1], sample[at:at+repeatSize]) {
			repeats++
		}
	}
	return 100*repeats < percent*len(sample)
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
	var inPlace, gone int64
	for i := range count {
		at, next := offset(i), offset(i+1)
		switch {
		case c.word(at) == 0 && c.word(at+4) == 0 && at < next && next <= size:
			gone++ // cut off, or wiped
		case knownTag(c.tag(at)) && at+chunkHeaderSize+c.word(at+4) == next:
			if at >= sampleSize {
				return false
			}
			inPlace++
		}
	}
	// A wrong count hides the second chunk from the table, and a wrong size hides it from the first.
	first := c.word(dxbcTableAt)
	second := first + chunkHeaderSize + c.word(first+4)
	hasOneFault := knownTag(c.tag(second)) || count > 0 && knownTag(c.tag(offset(count-1)))
	if hasOneFault && !s.sawCompressed {
		return false
	}
	return s.isCompressed(c, inPlace > 0 && inPlace+gone == count)
}

// isCompressedD3D9 judges a program that is not whole, and that starts with a constant table. The
// table ends with the name of the target, such as "ps_2_0", and its header says where.
func (s *search) isCompressedD3D9(code []byte) bool {
	const tableAt, headerSize, versionAt, targetAt = 12, 28, 8, 24
	c := dxbcBytes(code)
	target := c.tag(tableAt + c.word(tableAt+targetAt))
	if bytes.HasPrefix(target, []byte("vs_")) || bytes.HasPrefix(target, []byte("ps_")) {
		return false
	}
	isCut := target == nil && c.word(tableAt) == headerSize && c.word(tableAt+versionAt) == c.word(0)
	return s.isCompressed(c[:c.nextContainer(min(len(c), sampleSize))], isCut)
}
