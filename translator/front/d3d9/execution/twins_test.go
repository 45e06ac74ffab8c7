package execution

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
)

// A DXBC shader for feature level 9 carries its twin in Shader Model 2, which Microsoft's compiler
// made from the same source. The twin must give the values of the DXBC shader's case.

var le = binary.LittleEndian

// A twin is an Aon9 chunk: four words, and then the count and the offset of each of five tables.
type twin []byte

const (
	constantTable = 0
	samplerTable  = 3
)

func twinOf(container []byte) twin {
	for i := range le.Uint32(container[28:]) {
		if chunk := container[le.Uint32(container[32+4*i:]):]; bytes.HasPrefix(chunk, []byte("Aon9")) {
			return chunk[8:]
		}
	}
	return nil
}

func (w twin) code() []byte { return w[le.Uint32(w[12:]):][:le.Uint32(w[8:])] }

func (w twin) table(n, entryBytes int) [][]byte {
	count, offset := int(le.Uint16(w[16+4*n:])), le.Uint16(w[18+4*n:])
	return slices.Collect(slices.Chunk([]byte(w)[offset:][:count*entryBytes], entryBytes))
}

func resourceOf(t *testing.T, guest *check.Direct3D, register string) check.Resource {
	i := slices.IndexFunc(guest.Resources, func(r check.Resource) bool { return r.Register == register })
	if i < 0 {
		t.Fatalf("the case lacks %s", register)
	}
	return guest.Resources[i]
}

func (w twin) resources(t *testing.T, guest *check.Direct3D) (list []check.Resource) {
	constants := make(check.Hex, 256*16)
	for _, entry := range w.table(constantTable, 12) {
		buffer := resourceOf(t, guest, fmt.Sprint("cb", le.Uint16(entry)))
		data, err := buffer.Hex.Padded(max(buffer.Size, len(buffer.Hex)), buffer.Fill)
		if err != nil {
			t.Fatal(err)
		}
		first, count, target := int(le.Uint16(entry[2:])), int(le.Uint16(entry[4:])), int(le.Uint16(entry[6:]))
		for i := range 4 * count {
			le.PutUint32(constants[16*target+4*i:], asFloat(le.Uint32(data[16*first+4*i:]), entry[8+i%4]))
		}
	}
	for _, entry := range w.table(samplerTable, 4) {
		texture, sampler := resourceOf(t, guest, fmt.Sprint("t", entry[0])), resourceOf(t, guest, fmt.Sprint("s", entry[1]))
		texture.Register, sampler.Register = fmt.Sprint("t", entry[2]), fmt.Sprint("s", entry[2])
		list = append(list, texture, sampler)
	}
	return append(list, constantBuffer(direct3d9.FloatConstants, constants))
}

// asFloat converts a constant as its table says: it may be a float, a boolean, an integer or an unsigned one.
func asFloat(word uint32, conversion byte) uint32 {
	return math.Float32bits([]float32{math.Float32frombits(word), float32(min(word, 1)), float32(int32(word)), float32(word)}[conversion])
}

// rename gives an element the twin's semantic: TEXCOORDn in the order of the registers, with the
// position left out between the stages. There, a pair in zw is also reversed.
func rename(e *check.Element, signature []d3d.SignatureElement, isVarying bool) {
	var registers []string
	for _, s := range signature {
		if name := fmt.Sprint(s.Register); !slices.Contains(registers, name) && (!isVarying || s.SystemValue != d3d.Position) {
			registers = append(registers, name)
		}
	}
	e.Semantic = "POSITION0"
	if n := slices.Index(registers, e.Register[1:]); n >= 0 {
		e.Semantic = fmt.Sprint("TEXCOORD", n)
	}
	if isVarying && e.Components == "zw" {
		e.Components = "wz"
	}
}

// convert makes floats of an input of integers. Some cases have indices that wrap below zero.
func convert(t *testing.T, e *check.Element) {
	if e.Type == contract.Float {
		return
	}
	for _, row := range e.Values {
		for c := range row {
			n, err := strconv.ParseInt(row[c].String(), 0, 64)
			if err != nil {
				t.Fatal(err)
			}
			row[c] = check.Numbers(float64(int32(n)))[0]
		}
	}
	e.Type = contract.Float
}

func TestTwins(t *testing.T) {
	folders, err := check.Find(testenv.Shared(t, "cases/dxbc"))
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for _, folder := range folders {
		c, err := check.Load(folder, testenv.Shared(t, "corpus"))
		if err != nil {
			t.Fatal(err)
		}
		if w := twinOf(c.Guest.(*check.Direct3D).Shader.Bytes); w != nil {
			count++
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				w.adapt(t, c)
				checktest.Run(t, c, check.Options{})
			})
		}
	}
	if count < 82 {
		t.Errorf("only %d cases have a twin", count)
	}
}

// adapt turns a DXBC case into that of its twin.
func (w twin) adapt(t *testing.T, c *check.Case) {
	original := c.Guest.(*check.Direct3D)
	var p dxbc.Program
	if err := p.Decode(original.Shader.Bytes); err != nil {
		t.Fatal(err)
	}
	c.Guest = &check.Direct3D9{Direct3D: check.Direct3D{Shader: check.Code{Bytes: w.code()}, Resources: w.resources(t, original)}}
	for i := range c.Draw.Inputs {
		input := &c.Draw.Inputs[i]
		rename(&input.Element, p.Inputs, c.Stage == contract.Pixel)
		convert(t, &input.Element)
	}
	for i := range c.ExpectOutputs {
		if output := &c.ExpectOutputs[i]; c.Stage == contract.Vertex {
			rename(&output.Element, p.Outputs, true)
		} else {
			output.Semantic = strings.Replace(output.Register, "o", "COLOR", 1)
		}
	}
	// The case has the centres of pixels where Direct3D 10 does.
	c.Draw.Viewports = [][4]float32{{-0.5, -0.5, c.Draw.Viewport[0], c.Draw.Viewport[1]}}
}
