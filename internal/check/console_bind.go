package check

import (
	"fmt"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

const gdsBytes = 64 << 10

// A consoleBinder does what an emulator does at a draw; docs/reference/consoles.md goes through it.
type consoleBinder struct {
	*Run
	memory    *guestMemory
	images    []*guestImage
	gds       *Memory
	pageTable *Memory

	streamedOut []guestCapture
}

// A matched module has passed its guards.
type matched struct {
	*contract.Reflection
	values []uint32
	live   *console.Live
	exact  []bool // by resource: its binding is just the V#'s range
}

// Bind checks each module's guards against the case's state, and follows its expressions.
func (g *Console) Bind(r *Run) (Inspection, error) {
	drawn, err := g.drawn(r.Case)
	if err != nil {
		return nil, err
	}
	regions := slices.Clone(g.Memory)
	var modules []matched
	for _, d := range drawn {
		module := r.module(d.Stage)
		if module == nil {
			return nil, fmt.Errorf("no module is of the stage %v", d.Stage)
		}
		r.completeState(&d.live.State, &module.Reflection)
		values, err := module.Reflection.Match(nil, d.live)
		if err != nil {
			return nil, fmt.Errorf("the %v module does not fit the case's state: %w", d.Stage, err)
		}
		exact := make([]bool, len(module.Reflection.Resources))
		regions, modules = append(regions, d.code), append(modules, matched{&module.Reflection, values, d.live, exact})
	}

	c := &consoleBinder{Run: r}
	if c.memory, err = newGuestMemory(r, regions); err != nil {
		return nil, err
	}
	gds, err := g.GDS.Padded(gdsBytes, 0)
	if err != nil {
		return nil, fmt.Errorf(`"gds": %w`, err)
	}
	c.gds = r.NewMemory("the GDS", gds)
	if err := c.bindImages(modules); err != nil {
		return nil, err
	}
	for i := range modules {
		c.bindBuffers(&modules[i])
		if err := c.bindCaptures(&modules[i], gds); err != nil {
			return nil, err
		}
	}
	r.specialise(modules)
	if c.pageTable != nil {
		r.PlaceMemory()
		copy(c.pageTable.Bytes(), c.memory.pageTable(true))
	}
	return func() Guest { return c.inspect(g) }, nil
}

// completeState gives the bits that a case leaves open the values that the module guessed.
func (r *Run) completeState(state *console.State, reflection *contract.Reflection) {
	for _, guard := range reflection.Guards {
		if _, known := state.Get(guard.Key, guard.Index); !guard.Key.OfExpression() {
			state.SetBits(guard.Key, guard.Index, guard.Mask&^known, guard.Value)
		}
	}
}

func (c *consoleBinder) bindBuffers(m *matched) {
	offsets := make([]uint32, len(m.Resources))
	views := make([]View, len(m.Resources))
	for i, resource := range m.Resources {
		if resource.Kind != console.BufferResource {
			continue
		}
		d := resource.Descriptor(m.values)
		address, size := d.BufferRange(m.ISA)
		switch run, offset := c.memory.find(address); {
		case run == nil:
			views[i] = c.NewMemory(fmt.Sprintf("the unmapped buffer at %#x", address), make([]byte, vectorBytes)).Whole()
		case c.bindsExactly(m, uint32(i), run.Memory, offset, size):
			views[i], m.exact[i] = View{Memory: run.Memory, Offset: offset, Size: int(size)}, true
		default: // all of the run is bound, so only the module's own range checks protect the rest
			views[i], offsets[i] = run.Whole(), uint32(offset)
		}
	}
	for i := range m.Bindings {
		switch b := &m.Bindings[i]; b.Origin {
		case contract.GuestBuffer:
			c.BindMemory(b, views[b.Register])
		case contract.FlatTable:
			c.BindMemory(b, c.NewMemory("the flat table", extend(m.AppendTable(nil, m.values, offsets), int(b.MinSize))).Whole())
		case contract.GlobalDataShare:
			c.BindMemory(b, c.gds.Whole())
		case contract.WaveOrder:
			c.BindMemory(b, c.NewMemory("the order of workgroups", make([]byte, b.MinSize)).Whole())
		case contract.PageTable:
			if c.pageTable == nil {
				c.pageTable = c.NewMemory("the page table", c.memory.pageTable(false))
				for _, run := range c.memory.runs {
					run.aligned = true // as a page's device address must be
				}
			}
			c.BindMemory(b, c.pageTable.Whole())
		}
	}
}

// inspect compares memory, and returns a guest that expects all of it as it was found.
func (c *consoleBinder) inspect(g *Console) Guest {
	for _, image := range c.images {
		image.writeBack(c.memory)
	}
	c.writeBackCaptures()
	found := *g
	found.ExpectMemory = slices.Clone(g.ExpectMemory)
	for i := range g.ExpectMemory {
		want := &g.ExpectMemory[i]
		data, err := regionBytes(&want.Region)
		got := c.memory.after(start(&want.Region), want.Len())
		if err != nil || got == nil {
			c.Differs(`%s is expected, but is not in "memory"`, regionName(&want.Region))
			continue
		}
		c.CompareMemory(regionName(&want.Region), got, data, MemoryRule{Compare: want.Compare, Tolerance: want.Tolerance})
		found.ExpectMemory[i].Size, found.ExpectMemory[i].Hex = statefile.Word(len(got)), statefile.HexBytes(Unpadded(got, want.Fill))
	}
	if len(g.ExpectMemory) == 0 && len(c.Case.ExpectOutputs) == 0 && g.ExpectGDS == nil {
		for _, region := range g.Memory {
			region.Size, region.Hex = statefile.Word(region.Len()), statefile.HexBytes(Unpadded(c.memory.after(start(&region), region.Len()), region.Fill))
			found.ExpectMemory = append(found.ExpectMemory, ExpectedRegion{Region: region})
		}
	}
	c.memory.checkUnlisted(c.Run, found.ExpectMemory)
	if g.ExpectGDS != nil {
		c.CompareMemory("the GDS", c.gds.Bytes(), extend(slices.Clone(g.ExpectGDS), gdsBytes), MemoryRule{})
		found.ExpectGDS = Unpadded(c.gds.Bytes(), 0)
	}
	return &found
}
