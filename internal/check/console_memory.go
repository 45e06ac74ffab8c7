package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

// guestMemory is a console's address space: runs of whole pages that hold the case's
// regions, with poison around them. Buffers that overlap in the guest overlap here too.
type guestMemory struct {
	regions []statefile.Region // in order of address
	runs    []pageRun
}

type pageRun struct {
	address uint64
	*Memory
}

func start(r *statefile.Region) uint64 { return uint64(r.Address) & console.AddressMask }

func regionName(r *statefile.Region) string {
	return cmp.Or(r.Name, fmt.Sprintf("memory at %#x", start(r)))
}

func regionBytes(r *statefile.Region) ([]byte, error) {
	return Hex(r.Hex).Padded(int(min(r.Len(), maxCaseBytes+1)), r.Fill)
}

func newGuestMemory(r *Run, regions []statefile.Region) (*guestMemory, error) {
	g := &guestMemory{regions: slices.SortedFunc(slices.Values(regions), func(a, b statefile.Region) int {
		return cmp.Compare(start(&a), start(&b))
	})}
	var end, total uint64
	for i := range g.regions {
		region := &g.regions[i]
		data, err := regionBytes(region)
		at := start(region)
		switch total += region.Len() + console.PageSize; {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", regionName(region), err)
		case total > maxCaseBytes:
			return nil, fmt.Errorf("the case has more than %d MiB of memory", maxCaseBytes>>20)
		case at < end:
			return nil, fmt.Errorf("%s overlaps %s", regionName(region), regionName(&g.regions[i-1]))
		}
		if page := at &^ (console.PageSize - 1); i == 0 || page > pageEnd(end) {
			g.runs = append(g.runs, pageRun{page, r.NewMemory("the pages of "+regionName(region), nil)})
		}
		run := &g.runs[len(g.runs)-1]
		end = at + region.Len()
		run.initial = append(run.initial, bytes.Repeat([]byte{poison}, int(pageEnd(end)-run.address)-len(run.initial))...)
		copy(run.initial[at-run.address:], data)
	}
	return g, nil
}

func pageEnd(address uint64) uint64 {
	return (address + console.PageSize - 1) &^ (console.PageSize - 1)
}

// find returns the run that holds an address, and the address's place in it.
func (g *guestMemory) find(address uint64) (run *pageRun, offset int) {
	for i := range g.runs {
		if run := &g.runs[i]; address-run.address < uint64(len(run.initial)) {
			return run, int(address - run.address)
		}
	}
	return nil, 0
}

// pageTable maps every run, from PlaceMemory on. Before that it gives a table of the right size.
func (g *guestMemory) pageTable(placed bool) []byte {
	var pages console.PageMap
	for _, run := range g.runs {
		for at := uint64(0); at < uint64(len(run.initial)); at += console.PageSize {
			var device uint64
			if placed {
				device = run.Address() + at
			}
			pages.Map(run.address+at, device)
		}
	}
	return Words(pages.Words()...)
}

// after returns guest memory as the run left it, or nil if it is not all mapped.
func (g *guestMemory) after(address, size uint64) []byte {
	run, offset := g.find(address)
	if run == nil || size > uint64(len(run.initial)-offset) {
		return nil
	}
	return run.Bytes()[offset:][:size]
}

// checkUnlisted notes changes to memory that none of the expected regions covers.
func (g *guestMemory) checkUnlisted(r *Run, expected []ExpectedRegion) {
	for _, run := range g.runs {
		now := slices.Clone(run.Bytes())
		for i := range expected {
			if in, offset := g.find(start(&expected[i].Region)); in != nil && in.Memory == run.Memory {
				copy(now[offset:], run.initial[offset:min(uint64(len(now)), uint64(offset)+expected[i].Len())])
			}
		}
		for i := range now {
			if now[i] != run.initial[i] {
				r.Differs("a stray store hit %#x, in %s", run.address+uint64(i), run.name)
				break
			}
		}
	}
}
