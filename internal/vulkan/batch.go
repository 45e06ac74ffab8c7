package vulkan

import (
	"errors"
	"slices"
	"time"
)

// ErrHung is the error of work that did not end in time. It may still be running, so
// its device and instance can be neither used nor closed.
var ErrHung = errors.New("the device did not finish in time")

// A Batch is one submission of work, and the objects that it uses. After its first
// error its methods do nothing, and Err and Submit return that error. Each command is
// complete before the next begins, and all images are in the general layout.
type Batch struct {
	Unoptimized bool // asks the driver to leave the stages of its pipelines as they are

	device   *Device
	commands word
	cache    word // for its pipelines, after StartCache
	objects  []object
	err      error
}

type object struct {
	destroy string
	handle  word
}

// NewBatch starts an empty batch.
func (d *Device) NewBatch() *Batch { return &Batch{device: d} }

// Err returns the batch's first error.
func (b *Batch) Err() error { return b.err }

// Close frees all that the batch made, which ends the life of its buffers' bytes.
func (b *Batch) Close() {
	if b.device.hung {
		return
	}
	for _, o := range slices.Backward(b.objects) {
		b.device.instance.call(o.destroy, b.device.handle, o.handle, null)
	}
	b.objects = nil
	_ = b.device.instance.complaints() // they are not the next batch's
}

func (b *Batch) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// call runs a command with no result.
func (b *Batch) call(command string, args ...argument) {
	if b.err == nil {
		b.device.instance.call(command, args...)
		b.fail(b.device.instance.complaints())
	}
}

// try runs a command that returns a VkResult.
func (b *Batch) try(command string, args ...argument) {
	if b.err == nil {
		err := b.device.instance.try(command, args...)
		b.fail(b.device.instance.complaints())
		b.fail(err)
	}
}

// own runs a command of the device that makes one object, and frees that on Close.
func (b *Batch) own(create, destroy string, args ...argument) word {
	var handle word
	b.try(create, slices.Concat([]argument{b.device.handle}, args, []argument{null, ref(&handle)})...)
	if handle != null {
		b.objects = append(b.objects, object{destroy, handle})
	}
	return handle
}

func (b *Batch) create(kind string, info pointer) word {
	return b.own("vkCreate"+kind, "vkDestroy"+kind, info)
}

func (b *Batch) begin() {
	if b.commands != null {
		return
	}
	pool := b.create("CommandPool", ref(&commandPoolCreateInfo{
		sType: typeCommandPoolCreateInfo, queueFamilyIndex: b.device.instance.queueFamily,
	}))
	b.try("vkAllocateCommandBuffers", b.device.handle, ref(&commandBufferAllocateInfo{
		sType: typeCommandBufferAllocateInfo, commandPool: pool, commandBufferCount: 1,
	}), ref(&b.commands))
	b.try("vkBeginCommandBuffer", b.commands, ref(&commandBufferBeginInfo{sType: typeCommandBufferBeginInfo}))
}

func (b *Batch) record(command string, args ...argument) {
	b.begin()
	b.call(command, append([]argument{b.commands}, args...)...)
}

const (
	stageHost        = 0x4000
	stageAllCommands = 0x10000

	accessHostRead    = 0x2000
	accessMemoryRead  = 0x8000
	accessMemoryWrite = 0x10000
)

// barrier makes all writes so far visible to later commands and to the host.
func (b *Batch) barrier(transitions ...imageMemoryBarrier) {
	b.record("vkCmdPipelineBarrier", word(stageAllCommands), word(stageAllCommands|stageHost), null,
		word(1), ref(&memoryBarrier{
			sType: typeMemoryBarrier, srcAccessMask: accessMemoryWrite,
			dstAccessMask: accessMemoryRead | accessMemoryWrite | accessHostRead,
		}),
		null, null, word(len(transitions)), ref(first(transitions)))
}

// Submit runs what has been recorded and waits for it, at most for limit.
func (b *Batch) Submit(limit time.Duration) error {
	b.begin()
	b.try("vkEndCommandBuffer", b.commands)
	fence := b.create("Fence", ref(&fenceCreateInfo{sType: typeFenceCreateInfo}))
	if b.err != nil {
		return b.err
	}

	// Submitted work must be waited for, whatever the layer thinks of it.
	in := b.device.instance
	err := in.try("vkQueueSubmit", b.device.queue, word(1), ref(&submitInfo{
		sType: typeSubmitInfo, commandBufferCount: 1, pCommandBuffers: new(b.commands),
	}), fence)
	if err == nil {
		err = in.try("vkWaitForFences", b.device.handle, word(1), ref(&fence), word(1), word(limit))
	}
	if errors.Is(err, timeout) {
		b.device.hung, b.err = true, ErrHung
	}
	b.fail(in.complaints())
	b.fail(err)
	b.commands = null
	return b.err
}
