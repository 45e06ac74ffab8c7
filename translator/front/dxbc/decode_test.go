package dxbc_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
)

// The tokens here are worked out from Microsoft's description of the format, so that the
// decoder is not tested only against our own assembler.

const (
	pixel50 = 0x00000050

	// firstToken is where container puts the first instruction.
	firstToken = 52
)

// container wraps the tokens of a program, after its version and length.
func container(version uint32, tokens ...uint32) []byte {
	length := uint32(len(tokens) + 2)
	words := append([]uint32{0x43425844, 0, 0, 0, 0, 1, 44 + 4*length, 1, 36, 0x58454853, 4 * length, version, length}, tokens...)
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

var listings = map[string][]uint32{
	"ret":                       {0x0100003e},
	"if_nz r3.w":                {0x0304001f, 0x0010003a, 3},
	"sync_uglobal_g_t":          {0x010058be},
	"dcl_thread_group 8, 4, 2":  {0x0400009b, 8, 4, 2},
	"mov_sat o1.xz, -|v2.wzyx|": {0x06002036, 0x00102052, 1, 0x801011b6, 0x000000c1, 2},
	"add [precise(y)] r0.y, cb1[r2.x + 7].z, l(1.5)": {
		0x0a100000, 0x00100022, 0, 0x0620802a, 1, 7, 0x0010000a, 2, 0x00004001, 0x3fc00000,
	},
	"ld_aoffimmi(-1,2,0) r0.xyzw, l(0, 1, -2, 0x7fc00000), t5.xyzw": {
		0x8b00002d, 0x00005e01, 0x001000f2, 0, 0x00004002, 0, 1, 0xfffffffe, 0x7fc00000, 0x00107e46, 5,
	},
	"dmov r0.xy, d(1.0, -2.0)":                              {0x080000c7, 0x00100032, 0, 0x00005002, 0, 0x3ff00000, 0, 0xc0000000},
	"dcl_input_ps_siv linear noperspective v0.xy, position": {0x04002064, 0x00101032, 0, 1},
	"dcl_uav_structured_glc u2, 16":                         {0x0401009e, 0x0011e000, 2, 16},
	"dcl_function_table ft1 = {fb4, fb5}":                   {0x80000091, 6, 1, 2, 4, 5},
}

func TestDisassembly(t *testing.T) {
	for want, tokens := range listings {
		var p dxbc.Program
		if err := p.Decode(container(pixel50, tokens...)); err != nil {
			t.Errorf("%s: %v", want, err)
		} else if got := p.String(); got != "ps_5_0\n"+want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASourceMaskOfOneComponentSelectsIt(t *testing.T) {
	var p dxbc.Program
	if err := p.Decode(container(pixel50, 0x0304001f, 0x00100042, 3)); err != nil { // if_nz r3, with the mask z
		t.Fatal(err)
	}
	if got := p.Operands(&p.Insts[0])[0].Swizzle[0]; got != 2 {
		t.Errorf("it reads component %d", got)
	}
}

func patched(data []byte, offset int, word uint32) []byte {
	binary.LittleEndian.PutUint32(data[offset:], word)
	return data
}

func TestDecodeRefuses(t *testing.T) {
	sound := func() []byte { return container(pixel50, ret) }
	deep := []uint32{0x0b000036, 0x00100012, 0}
	for range 8 {
		deep = append(deep, 0x0090000a) // r[…], indexed by the next
	}
	for reason, c := range map[string]struct {
		data   []byte
		kind   contract.RefusalKind
		offset int
	}{
		"not a DXBC":         {[]byte("hello"), contract.Malformed, 0},
		"inside its header":  {sound()[:20], contract.Malformed, 20},
		"cut short of":       {sound()[:50], contract.Malformed, 50},
		"more than 16 MiB":   {patched(sound(), 24, 1<<30), contract.TooLarge, 24},
		"list of chunks":     {patched(sound(), 28, 1<<30), contract.Malformed, 28},
		"starts outside":     {patched(sound(), 32, 0xfffffffc), contract.Malformed, 32},
		"ends outside":       {patched(sound(), 40, 0xfffffffc), contract.Malformed, 40},
		"no SHDR":            {patched(sound(), 36, 0x54415453), contract.Malformed, 28},
		"DXIL":               {patched(sound(), 36, 0x4c495844), contract.Unsupported, 36},
		"no room for its el": {patched(sound(), 36, 0x4e475349), contract.Malformed, 44},
		"Shader Model 6.0":   {container(0x60, ret), contract.Unsupported, 44},
		"pipeline stage":     {container(0xfff00050, ret), contract.Unsupported, 44},
		"fit its chunk":      {patched(sound(), 48, 99), contract.Malformed, 48},
		"no such":            {container(pixel50, ret, 0x0100006b), contract.Malformed, firstToken + 4},
		"fit the program":    {container(pixel50, 0x0000003e), contract.Malformed, firstToken},
		"before its operand": {container(pixel50, 0x03000036, 0x00100012, 0, ret), contract.Malformed, firstToken},
		"register file":      {container(pixel50, 0x0200001f, 0x000ff000), contract.Malformed, firstToken},
		"nest too deeply":    {container(pixel50, deep...), contract.Malformed, firstToken},
	} {
		err := new(dxbc.Program).Decode(c.data)
		refusal, ok := errors.AsType[*contract.Refusal](err)
		if !ok || refusal.Kind != c.kind || refusal.Offset != c.offset || !strings.Contains(refusal.Reason, reason) {
			t.Errorf("got %v, want a %v shader at %#x for %q", err, c.kind, c.offset, reason)
		}
	}
}

const ret = 0x0100003e

func FuzzDecode(f *testing.F) {
	for _, tokens := range listings {
		f.Add(container(pixel50, tokens...))
		f.Add(container(pixel50|1, tokens...))
		f.Add(container(pixel50, append(slices.Clone(tokens), slices.Repeat([]uint32{ret}, 40)...)...)) // room for the short way
	}
	var p dxbc.Program
	f.Fuzz(func(t *testing.T, data []byte) {
		err := p.Decode(data)
		if refusal, ok := errors.AsType[*contract.Refusal](err); err != nil && (!ok || refusal.Offset > len(data)) {
			t.Fatalf("unusable refusal: %v", err)
		}
		if err != nil {
			return
		}
		if strings.Count(p.String(), "\n") <= len(p.Insts) {
			t.Fatal("the listing has fewer lines than the program has instructions")
		}
		if err := p.CheckShortWay(); err != nil {
			t.Fatal(err)
		}
	})
}
