package pass_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// program parses instructions, separated by semicolons, over storage buffers with the given array lengths.
func program(t *testing.T, body string, counts ...int) (*ir.Func, []bool) {
	t.Helper()
	text := "info {\"stage\":\"compute\"}\nport {\"type\":\"u32\"}\n"
	for _, count := range counts {
		text += fmt.Sprintf("resource {\"binding\":{\"type\":\"storage_buffer\",\"count\":%d}}\n", count)
	}
	f, err := ir.Parse(text + strings.ReplaceAll(body, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return f, new(pass.Liveness).Run(f)
}

// liveText checks f, and returns its live instructions as program takes them.
func liveText(t *testing.T, f *ir.Func) string {
	t.Helper()
	if err := ir.Check(f); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(f.Text(new(pass.Liveness).Run(f))) {
		if !strings.Contains(line, "{") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return strings.Join(lines, "; ")
}

func TestLiveness(t *testing.T) {
	const head = "%1 = handle handle _ #0; %2 = load u32 %1 0:u32; %3 = eq bool %2 0:u32; "
	for name, c := range map[string]struct{ body, want string }{
		"a load that nothing uses":    {head + "return", "return"},
		"a branch with nothing in it": {head + "if %3; %4 = neg u32 %2; else; endif; %5 = phi u32 %4 %2; return", "return"},
		"a branch for its phi":        {body: head + "if %3; else; endif; %4 = phi u32 1:u32 2:u32; store %1 0:u32 %4; return"},
		"branches around an effect":   {body: head + "if %3; else; if %3; barrier.wait; else; endif; endif; return"},
		"a branch that only a loop's phi needs": {body: head + "loop; %4 = phi u32 %2 %6; store %1 0:u32 %4; " +
			"if %3; %5 = neg u32 %4; else; endif; %6 = phi u32 %5 %4; continue; endloop"},
		"a cycle of dead values": {"loop; %1 = phi u32 0:u32 %2; %2 = neg u32 %1; continue; endloop", "loop; continue; endloop"},
	} {
		if c.want == "" {
			c.want = c.body
		}
		if f, _ := program(t, c.body, 1); liveText(t, f) != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, liveText(t, f), c.want)
		}
	}
}

func inBlock(slot uint32) pass.BufferSlot {
	return pass.BufferSlot{Source: contract.OffsetsInBlock, Slot: slot}
}

func TestDynamicOffsets(t *testing.T) {
	for name, c := range map[string]struct {
		count      int
		slots      pass.OffsetMap
		body, want string
	}{
		"the size bounds the address before the offset is added": {
			1, pass.OffsetMap{PushSlots: 2, Buffers: []pass.BufferSlot{inBlock(1)}},
			"%1 = input u32 _ #0; %2 = handle handle _ #0; %3 = length u32 %2; %4 = lt_u bool %1 %3; " +
				"if %4; %5 = atomic_add u32 %2 %1 1:u32; else; endif; return",
			"%1 = input u32 _ #0; %2 = handle handle _ #0; %3 = handle handle _ #1; %4 = loadrow u32x4 %3 0:u32; " +
				"%5 = extract u32 %4 #3; %6 = shr_u u32 %5 2:u32; %7 = lt_u bool %1 %6; if %7; %8 = extract u32 %4 #2; " +
				"%9 = shr_u u32 %8 2:u32; %10 = add u32 %1 %9; %11 = atomic_add u32 %2 %10 1:u32; else; endif; return",
		},
		"a slot past the push constants is in the uniform buffer": {
			1, pass.OffsetMap{PushSlots: 2, UniformSlots: 4, Buffers: []pass.BufferSlot{inBlock(4)}},
			"%1 = handle handle _ #0; store %1 0:u32 7:u32; return",
			"%1 = handle handle _ #0; %2 = handle handle _ #2; %3 = loadrow u32x4 %2 1:u32; %4 = extract u32 %3 #0; " +
				"%5 = shr_u u32 %4 2:u32; store %1 %5 7:u32; return",
		},
		"an unbounded array has a table": {
			0, pass.OffsetMap{Buffers: []pass.BufferSlot{{Source: contract.OffsetsInTable}}},
			"%1 = handle handle 5:u32 #0; store %1 0:u32 7:u32; return",
			"%1 = handle handle 5:u32 #0; %2 = handle handle _ #3; %3 = load u32 %2 10:u32; %4 = shr_u u32 %3 2:u32; " +
				"store %1 %4 7:u32; return",
		},
	} {
		in, live := program(t, c.body, c.count)
		var out ir.Func
		if err := new(pass.DynamicOffsets).Run(&out, in, live, &c.slots, ir.Options{Optimize: true}); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := liveText(t, &out); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestDynamicOffsetsRejectsABadMap(t *testing.T) {
	in, live := program(t, "%1 = handle handle 0:u32 #0; store %1 0:u32 7:u32; return", 3)
	for want, slots := range map[string]pass.OffsetMap{
		"entries":        {},
		"no slot":        {Buffers: []pass.BufferSlot{{}}},
		"does not fit":   {UniformSlots: 4, Buffers: []pass.BufferSlot{inBlock(2)}},
		"is an array":    {PushSlots: 4, Buffers: []pass.BufferSlot{inBlock(0)}},
		"whole vectors":  {UniformSlots: 3, Buffers: []pass.BufferSlot{inBlock(0)}},
		"uniform buffer": {UniformSlots: 4096, Buffers: []pass.BufferSlot{inBlock(0)}},
	} {
		if err := new(pass.DynamicOffsets).Run(new(ir.Func), in, live, &slots, ir.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDynamicOffsetsChecksItsInput(t *testing.T) {
	in, live := program(t, "%1 = handle handle _ #0; store %1 0:u32 7:u32; return", 1)
	in.Resources[0].Float = true // so the stored word has the wrong type
	slots := pass.OffsetMap{PushSlots: 2, Buffers: []pass.BufferSlot{inBlock(0)}}
	if err := new(pass.DynamicOffsets).Run(new(ir.Func), in, live, &slots, ir.Options{}); err == nil || !strings.Contains(err.Error(), "wrong types") {
		t.Errorf("got %v", err)
	}
}

func TestPlanFillsPushConstantsFirst(t *testing.T) {
	counts := []int{1, 4, 1, 0, 1, 1, 5000}
	const unused = 4
	var body string
	for i, count := range counts {
		index := "0:u32"
		if count == 1 {
			index = "_"
		}
		if body += fmt.Sprintf("%%%d = handle handle %s #%d; ", i, index, i); i != unused {
			body += fmt.Sprintf("store %%%d 0:u32 0:u32; ", i)
		}
	}
	f, live := program(t, body+"return", counts...)
	var got pass.OffsetMap
	got.Plan(f, live, contract.PushConstants{Offset: 64, Size: 16})

	table := pass.BufferSlot{Source: contract.OffsetsInTable}
	want := []pass.BufferSlot{inBlock(0), inBlock(3), inBlock(1), table, {}, inBlock(2), table}
	if got.PushOffset != 64 || got.PushSlots != 2 || got.UniformSlots != 6 || !slices.Equal(got.Buffers, want) {
		t.Errorf("got %+v", got)
	}
}
