package vulkan

import "slices"

// SparseFeatures are what a device needs for sparse buffers and images.
var SparseFeatures = []string{"sparseBinding", "sparseResidencyBuffer", "sparseResidencyImage2D", "sparseResidencyImage3D"}

// SparsePage is the standard size of a page of a sparse buffer.
const SparsePage = 64 << 10

// sparseFlags asks for sparse binding and residency, of a buffer or of an image.
const sparseFlags = 0x3

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// NewSparseBuffer is NewBuffer for a sparse buffer. The device finds no memory behind
// the pages that the holes touch, though the host still sees their bytes.
func (b *Batch) NewSparseBuffer(data []byte, holes []Span) *Buffer {
	return b.newBuffer(data, sparseFlags, func(buffer word, memory allocation) {
		var pages []sparseMemoryBind
		for at := uint64(0); at < memory.size; at += memory.alignment {
			if !slices.ContainsFunc(holes, func(h Span) bool { return uint64(h.Start) < at+memory.alignment && at < uint64(h.End) }) {
				pages = append(pages, sparseMemoryBind{resourceOffset: at, size: memory.alignment, memory: memory.handle, memoryOffset: at})
			}
		}
		b.bindSparse(&bindSparseInfo{
			bufferBindCount: bool32(len(pages) > 0), pBufferBinds: &sparseBufferMemoryBindInfo{buffer, count(pages), first(pages)},
		})
	})
}

func (b *Batch) bindSparseImage(image word, memory allocation) {
	b.bindSparse(&bindSparseInfo{imageOpaqueBindCount: 1, pImageOpaqueBinds: &sparseBufferMemoryBindInfo{
		image, 1, &sparseMemoryBind{size: memory.size, memory: memory.handle},
	}})
}

func (b *Batch) bindSparse(info *bindSparseInfo) {
	info.sType = typeBindSparseInfo
	b.try("vkQueueBindSparse", b.device.queue, word(1), ref(info), null)
	b.try("vkQueueWaitIdle", b.device.queue)
}
