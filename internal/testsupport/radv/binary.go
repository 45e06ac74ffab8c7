package radv

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// A pipeline cache is the one place where the driver gives away all that a GPU would get: the
// code with its constants, the registers, and what each user SGPR stands for. The layout is
// private to Mesa, and this is that of 22.3. Each program states its own size at its end, so
// another version is noticed.

var le = binary.LittleEndian

// cacheHeader is Vulkan's header, then that of the only entry.
type cacheHeader struct {
	_     [32 + 20]byte
	Sizes [14]uint32 // of each stage's program, in Mesa's order
	_     [124]byte
}

var mesaStages = []contract.Stage{contract.Vertex, contract.Hull, contract.Domain, contract.Geometry, contract.Pixel, contract.Compute}

// sgprs is a run of user SGPRs. It is empty if the program does not take that argument.
type sgprs struct {
	First int8
	Count uint8
}

// Positions in programHeader.Arguments.
const (
	scratchArgument       = 0
	streamOutArgument     = 5
	queryArgument         = 6 // whether a primitive shader counts for a query
	vertexBuffersArgument = 11
	baseVertexArgument    = 12
)

const notExported = 0xff

// programHeader has the fields of radv_shader_binary that an emulator would get as registers.
type programHeader struct {
	IsELF               uint32
	_                   [28]byte
	LDSGranules         uint32
	PSInputEna          uint32
	PSInputAddr         uint32
	_                   uint32
	ScratchBytesPerWave uint32
	Rsrc1, Rsrc2        uint32
	_                   [23]byte
	WaveSize            uint8
	_                   [4]byte
	Sets                [32]sgprs // the low half of each descriptor set's address
	Arguments           [17]sgprs
	_                   [58]byte
	Parameters          [32]uint8 // by output location
	ClipMask, CullMask  uint8
	_                   [2]byte
	WritesPointSize     bool
	WritesLayer         bool
	_                   byte
	WritesViewport      bool
	_                   [12]byte
	Threads             uint32 // of a group
	_                   [134]byte
	ByLocation          bool
	_                   byte
	VertexBuffers       uint32 // those in the table: a bit for each location, or else for each binding
	_                   [284]byte
	FlatAttributes      uint32 // of a pixel shader, a bit for each
	_                   [8]byte
	Attributes          uint32
	_                   [76]byte
	OutputPoints        uint32 // of a hull shader
	_                   uint32
	LinkedInputs        uint8 // the rows of each of its input points
	_                   [423]byte
	RingItemWords       uint32 // of a geometry shader's input vertex
	_                   [24]byte
	LDSItemWords        uint32 // the same, of a primitive shader's
	_                   [16]byte
	Size                uint32
	_                   uint32
	CodeSize            uint32
}

// A program is one stage as the GPU would get it.
type program struct {
	programHeader
	stage contract.Stage
	code  []byte
}

var errCacheLayout = errors.New("the pipeline cache is not laid out as Mesa 22.3's")

// programsOf returns the programs of a cache with one pipeline, in the pipeline's order.
func programsOf(cache []byte) ([]program, error) {
	var header cacheHeader
	at, err := binary.Decode(cache, le, &header)
	if err != nil {
		return nil, errCacheLayout
	}
	var programs []program
	for i, stage := range mesaStages {
		size := int(header.Sizes[i])
		if size == 0 {
			continue
		}
		if size > len(cache)-at {
			return nil, errCacheLayout
		}
		p := program{stage: stage}
		if err := p.decode(cache[at : at+size]); err != nil {
			return nil, err
		}
		programs, at = append(programs, p), at+size
	}
	return programs, nil
}

func (p *program) decode(data []byte) error {
	at, err := binary.Decode(data, le, &p.programHeader)
	at += 4 // the sizes of text that is not kept: one of LLVM's, or four of ACO's
	if p.IsELF == 0 {
		at += 12
	}
	if err != nil || int(p.Size) != len(data) || int(p.CodeSize) > len(data)-at {
		return errCacheLayout
	}
	p.code = data[at:][:p.CodeSize]
	if p.IsELF != 0 {
		p.code, err = link(p.code)
	}
	return err
}

// link lays out LLVM's object file as the driver would: the code, then its constants.
func link(object []byte) ([]byte, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	var image []byte
	starts := map[elf.SectionIndex]int{}
	for _, flags := range []elf.SectionFlag{elf.SHF_EXECINSTR, 0} {
		for i, section := range file.Sections {
			if section.Type != elf.SHT_PROGBITS || section.Flags&(elf.SHF_ALLOC|elf.SHF_EXECINSTR) != elf.SHF_ALLOC|flags {
				continue
			}
			data, err := section.Data()
			if err != nil {
				return nil, err
			}
			const alignment = 64
			image = append(image, make([]byte, -len(image)&(alignment-1))...)
			starts[elf.SectionIndex(i)] = len(image)
			image = append(image, data...)
		}
	}
	return image, relocate(file, image, starts)
}

// relocate fills in the distances from the code to its constants.
func relocate(file *elf.File, image []byte, starts map[elf.SectionIndex]int) error {
	const relativeLow, relativeHigh = 10, 11 // R_AMDGPU_REL32_LO and _HI
	section := file.Section(".rel.text")
	if section == nil {
		return nil
	}
	data, dataErr := section.Data()
	symbols, symbolsErr := file.Symbols()
	if err := errors.Join(dataErr, symbolsErr); err != nil {
		return err
	}
	for record := range slices.Chunk(data, binary.Size(elf.Rel64{})) {
		var r elf.Rel64
		_, err := binary.Decode(record, le, &r)
		index, kind := int(elf.R_SYM64(r.Info))-1, elf.R_TYPE64(r.Info)
		if err != nil || index < 0 || index >= len(symbols) || r.Off >= uint64(len(image)) || len(image[r.Off:]) < 4 {
			return errors.New("a relocation is out of range")
		}
		symbol, place := symbols[index], image[r.Off:]
		if symbol.Name == "compute_lds" { // the only one in LDS, so its address is 0
			continue
		}
		start, defined := starts[symbol.Section]
		if !defined || kind != relativeLow && kind != relativeHigh {
			return fmt.Errorf("the code needs %q by a relocation of type %d", symbol.Name, kind)
		}
		distance := int64(start) + int64(symbol.Value) + int64(int32(le.Uint32(place))) - int64(r.Off)
		if kind == relativeHigh {
			distance >>= 32
		}
		le.PutUint32(place, uint32(distance))
	}
	return nil
}
