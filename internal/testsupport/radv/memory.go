package radv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
)

// memory lays out a case's resources and descriptor sets in a console's address space.
type memory struct {
	isa       contract.ISA
	resources []check.Resource
	regions   []statefile.Region // named by register, if they hold one
	used      uint64
}

// add places bytes in the 4 GiB that the driver's 32-bit pointers reach, with a gap before them.
func (m *memory) add(name string, data []byte) uint64 {
	const gap = 1 << 16
	address := m.used/gap*gap + 2*gap
	m.used = address + uint64(len(data))
	if m.isa == contract.RDNA2 {
		address |= 0x8000 << 32
	}
	m.regions = append(m.regions, statefile.Region{Name: name, Address: statefile.GuestAddress(address), Hex: data})
	return address
}

func (m *memory) find(name string) *statefile.Region {
	if i := slices.IndexFunc(m.regions, func(r statefile.Region) bool { return r.Name == name }); i >= 0 {
		return &m.regions[i]
	}
	return nil
}

func nameOf(register string, space uint32) string {
	return fmt.Sprintf("%s in space %d", register, space)
}
func counterName(resource string) string { return "the counter of " + resource }

func (m *memory) addResources(resources []check.Resource) error {
	m.resources = resources
	for _, r := range resources {
		if r.Kind == check.SamplerState {
			continue
		}
		data, err := r.Hex.Padded(cmp.Or(r.Size, len(r.Hex)), r.Fill)
		if err != nil {
			return err
		}
		if r.Kind == check.ConstantBuffer {
			data = append(data, make([]byte, -len(data)&15)...)
		}
		name := nameOf(r.Register, r.Space)
		m.add(name, data)
		m.find(name).Fill = r.Fill
		if r.Counter != nil {
			m.add(counterName(name), check.Words(*r.Counter))
		}
	}
	return nil
}

// expected returns what the regions must hold after the run.
func (m *memory) expected(resources []check.Expected) (regions []check.ExpectedRegion) {
	for _, e := range resources {
		name := nameOf(e.Register, e.Space)
		want := *m.find(name)
		want.Size, want.Hex = statefile.Word(len(want.Hex)), statefile.HexBytes(e.Hex)
		regions = append(regions, check.ExpectedRegion{Region: want, Compare: e.Compare, Tolerance: e.Tolerance})
		if e.Counter != nil {
			want = *m.find(counterName(name))
			want.Hex = statefile.HexBytes(check.Words(*e.Counter))
			regions = append(regions, check.ExpectedRegion{Region: want})
		}
	}
	return regions
}

// registerClass returns the letters of the registers that a binding stands for.
func registerClass(b *contract.Binding) string {
	if b.Origin == contract.UAVCounter {
		return contract.UnorderedAccess.String()
	}
	return b.Origin.String()
}

// boundArrays ends each array that has no bound at the last register that the case lists.
func boundArrays(bindings []contract.Binding, resources []check.Resource) {
	for i := range bindings {
		b := &bindings[i]
		if b.Count != 0 {
			continue
		}
		b.Count = 1
		for _, r := range resources {
			n, err := strconv.ParseUint(strings.TrimPrefix(r.Register, registerClass(b)), 10, 32)
			if err == nil && r.Space == b.Space && uint32(n) >= b.Register {
				b.Count = max(b.Count, uint32(n)-b.Register+1)
			}
		}
	}
}

// addSet returns the address of a descriptor set.
func (m *memory) addSet(set uint32, all []contract.Binding) (uint64, error) {
	bindings := slices.DeleteFunc(slices.Clone(all), func(b contract.Binding) bool { return b.Set != set })
	slices.SortFunc(bindings, func(a, b contract.Binding) int { return cmp.Compare(a.Binding, b.Binding) })
	var table []byte
	for _, b := range bindings {
		size := descriptorBytes(b.Type)
		table = append(table, make([]byte, -len(table)&(min(size, 32)-1))...)
		for element := range b.Count {
			words, err := m.descriptor(&b, element)
			if err != nil {
				return 0, err
			}
			table = append(append(table, check.Words(words...)...), make([]byte, size-4*len(words))...)
		}
	}
	return m.add(fmt.Sprint("set ", set), table), nil
}

// descriptor is empty for an element that the case leaves out.
func (m *memory) descriptor(b *contract.Binding, element uint32) ([]uint32, error) {
	name := nameOf(fmt.Sprint(registerClass(b), b.Register+element), b.Space)
	i := slices.IndexFunc(m.resources, func(r check.Resource) bool { return nameOf(r.Register, r.Space) == name })
	if i < 0 && b.Count == 1 {
		return nil, fmt.Errorf("nothing stands for the binding of %s", name)
	} else if i < 0 {
		return nil, nil
	}
	r := &m.resources[i]
	if b.Type == contract.Sampler {
		return ssharp(&r.Sampler)
	}
	if b.Origin == contract.UAVCounter {
		name = counterName(name)
	}
	region := m.find(name)
	if region == nil {
		return nil, nil
	}
	address := uint64(region.Address)
	switch b.Type {
	case contract.SampledImage, contract.StorageImage:
		return tsharp(m.isa, address, r)
	case contract.UniformTexelBuffer, contract.StorageTexelBuffer:
		f, err := formatOf(r.Format)
		return vsharp(m.isa, address, len(region.Hex), r.Format.Size(), f), err
	}
	return vsharp(m.isa, address, len(region.Hex), 0, untyped), nil
}
