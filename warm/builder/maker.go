package builder

import (
	"encoding/binary"
	"math"
	"slices"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/internal/vulkan"
	"shadercache/storage/spvcheck"
	"shadercache/translator/contract"
)

// A Maker makes objects on a device, and keeps those that others refer to.
type Maker struct {
	device  *vulkan.Device
	adapt   func(*capture.Info) // if set, it changes each create-info first
	handles map[contract.ID]vulkan.Handle
	kept    []*vulkan.Batch // in the order of their making
}

// NewMaker returns a maker with no objects.
func NewMaker(device *vulkan.Device) *Maker {
	return &Maker{device: device, handles: map[contract.ID]vulkan.Handle{}}
}

// Close frees the kept objects. The maker can be used again.
func (m *Maker) Close() {
	for _, batch := range slices.Backward(m.kept) {
		batch.Close()
	}
	m.kept = nil
	clear(m.handles)
}

// Pipeline makes a pipeline in a batch, and says how to use it. The device must be able to take it.
func (m *Maker) Pipeline(batch *vulkan.Batch, pipeline capture.Object, from capture.Source) (*vulkan.Use, error) {
	w, err := gather(pipeline, from)
	if err != nil {
		return nil, err
	}
	return m.use(batch, w, from)
}

func (m *Maker) keep(r capture.Reference, from capture.Source) (vulkan.Handle, error) {
	if handle, ok := m.handles[r.ID]; ok {
		return handle, nil
	}
	object, err := capture.Fetch(from, r)
	if err != nil {
		return 0, err
	}
	batch := m.device.NewBatch()
	handle, err := m.create(batch, object, from)
	if err != nil {
		batch.Close()
		return 0, err
	}
	m.handles[r.ID], m.kept = handle, append(m.kept, batch)
	return handle, nil
}

// create makes an object in a batch, after those that it refers to.
func (m *Maker) create(batch *vulkan.Batch, object capture.Object, from capture.Source) (vulkan.Handle, error) {
	if object.Kind() == capture.ModuleKind {
		if err := spvcheck.Check(object); err != nil {
			return 0, err
		}
		module := capture.New(schema.ShaderModuleCreateInfo).SetData("pCode", object).Set("codeSize", uint64(len(object)))
		return m.call(batch, module), batch.Err()
	}
	info, err := decode(object, from)
	if err != nil {
		return 0, err
	}
	for _, r := range info.References() {
		if _, err := m.keep(r, from); err != nil {
			return 0, err
		}
	}
	if m.adapt != nil {
		m.adapt(info)
	}
	if object.Kind().IsPipeline() {
		info.Set("basePipelineIndex", math.MaxUint32) // -1, for none
	}
	// A capture has a sampler's conversion in its chain, where Vulkan wants a handle.
	if conversion := info.Find(schema.SamplerYcbcrConversionCreateInfo); conversion != nil {
		name := contract.Sum(append([]byte("conversion"), object...))
		m.handles[name] = m.call(batch, conversion)
		info.Remove(conversion.Type)
		info.Extend(capture.New(schema.SamplerYcbcrConversionInfo).SetIDs("conversion", name))
	}
	return m.call(batch, info), batch.Err()
}

func (m *Maker) call(batch *vulkan.Batch, info *capture.Info) vulkan.Handle {
	l := layout{handles: m.handles}
	defer l.Free()
	return batch.Create(info.Type, l.structures(info.Type, info))
}

// A layout turns decoded structures into C's.
type layout struct {
	vulkan.Memory
	handles map[contract.ID]vulkan.Handle // an ID that is not here is a null handle
}

// A capture's numbers are little-endian, as is every system that has Vulkan drivers for games.
var le = binary.LittleEndian

func (l *layout) structures(t *schema.Struct, infos ...*capture.Info) []byte {
	array := l.Allocate(t.Size * len(infos))
	for n, info := range infos {
		l.structure(array[n*t.Size:], info)
	}
	return array
}

func (l *layout) structure(to []byte, info *capture.Info) {
	if info.Type.Chained {
		le.PutUint32(to[schema.STypeOffset:], info.Type.SType)
	}
	for n := range info.Values {
		m := &info.Type.Members[n]
		if !info.Type.Union || info.Has(m.Name) {
			l.member(to[m.Offset:], m, &info.Values[n])
		}
	}
	for _, next := range info.Chain {
		laidOut := l.structures(next.Type, next)
		le.PutUint64(to[schema.NextOffset:], vulkan.Address(laidOut))
		to = laidOut
	}
}

func (l *layout) member(to []byte, m *schema.Member, v *capture.Value) {
	if m.Shape == schema.Pointer || m.Shape == schema.List {
		size := v.Len(m) * m.ElementSize()
		if m.Type == schema.Text {
			size++ // for its final zero
		}
		elements := l.Allocate(size)
		le.PutUint64(to, vulkan.Address(elements))
		to = elements
	}
	switch {
	case m.Type == schema.Structure:
		for n, inner := range v.Structs {
			l.structure(to[n*m.Struct.Size:], inner)
		}
	case m.Type == schema.Reference:
		for n, id := range slices.Collect(slices.Chunk(v.Data, len(contract.ID{}))) {
			le.PutUint64(to[8*n:], uint64(l.handles[contract.ID(id)]))
		}
	case m.Shape == schema.Single:
		copy(to, le.AppendUint64(nil, v.Number)[:m.ElementSize()])
	default:
		copy(to, v.Data)
	}
}
