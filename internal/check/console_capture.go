package check

import (
	"encoding/binary"
	"fmt"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A guestCapture is a transform feedback buffer that stands for the range of a PS5's V#.
type guestCapture struct {
	contract.CaptureTarget
	*vulkan.Capture
	address uint64
}

// bindCaptures resumes transform feedback at the counters in GDS, as docs/reference/console-stages.md asks.
func (c *consoleBinder) bindCaptures(m *matched, gds []byte) error {
	for _, target := range m.Geometry.CaptureTargets {
		if target.Unit == 0 {
			continue
		}
		d := m.Resources[target.Resource].Descriptor(m.values)
		address, size := d.BufferRange(m.ISA)
		if uint64(target.Counter)+4 > gdsBytes {
			return fmt.Errorf("a counter of stream-out is at %#x, past the GDS", target.Counter)
		}
		filled := uint64(binary.LittleEndian.Uint32(gds[target.Counter:])) * uint64(target.Unit)
		if filled >= size {
			c.captures = append(c.captures, c.Batch.ResumeCapture(make([]byte, 4), 4))
			continue
		}
		run, offset := c.memory.find(address)
		if run == nil || size > uint64(len(run.initial)-offset) {
			return fmt.Errorf(`the buffer of stream-out at %#x is not in "memory"`, address)
		}
		run.writable, c.gds.writable = true, true
		capture := c.Batch.ResumeCapture(run.initial[offset:][:size], uint32(filled))
		c.captures, c.streamedOut = append(c.captures, capture), append(c.streamedOut, guestCapture{target, capture, address})
	}
	return nil
}

// writeBackCaptures leaves memory as it was if the case expects the records as its outputs.
func (c *consoleBinder) writeBackCaptures() {
	if c.module(contract.Pixel) == nil && len(c.Case.ExpectOutputs) > 0 {
		return
	}
	for _, capture := range c.streamedOut {
		filled := capture.Bytes()
		copy(c.memory.after(capture.address, uint64(len(filled))), filled)
		binary.LittleEndian.PutUint32(c.gds.Bytes()[capture.Counter:], uint32(len(filled))/capture.Unit)
	}
}
