package amdgpu_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/irtest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
	"shadercache/translator/front/amdgpu"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

var (
	modelSeed     = flag.Uint64("model-seed", 1, "the first seed of the random programs")
	modelPrograms = flag.Uint64("model-programs", 3000, "how many of them to interpret; one in a hundred as many run on the device")
)

const randomRsrc2 = 4<<1 | 1<<7 | 1<<15 // four user SGPRs, the group's x, and 512 bytes of LDS

// A randomProgram comes with what the model of a wave leaves in its buffer.
type randomProgram struct {
	*generator
	source string
	lines  []ct.Line
	want   []uint32
	// A lane with no thread has been active, and has worked on what no launch defines.
	usesAbsentLanes bool
}

// programFor tries until the model ends, and keeps to the lanes that have threads.
func programFor(seed uint64) *randomProgram {
	for attempt := uint64(0); ; attempt++ {
		p := &randomProgram{generator: newGenerator(seed, attempt), want: make([]uint32, resultWords*maxThreads)}
		p.source = p.program()
		p.lines = ct.Parse(p.source)
		if p.runModel() && !p.usesAbsentLanes {
			return p
		}
	}
}

func (p *randomProgram) runModel() (ends bool) {
	lds, size := make([]uint32, maxThreads), int(p.target.Wave)
	for first := 0; first < p.threads; first += size {
		w := modelWave{size: size, lds: lds, buffer: p.want}
		present := ^uint64(0) >> (64 - min(size, p.threads-first))
		w.write(isa.Exec, size == 64, present)
		for lane := range size {
			w.vgprs[0][lane] = uint32(first + lane)
		}
		if !w.run(p.lines) {
			return false
		}
		p.usesAbsentLanes = p.usesAbsentLanes || w.everActive&^present != 0
	}
	return true
}

func (p *randomProgram) String() string {
	return fmt.Sprintf("%v %v, %d threads:\n%s", p.target, p.stage, p.threads, p.source)
}

func (p *randomProgram) shader() *contract.Shader {
	var state console.State
	state.Set(console.KeyWaveSize, 0, p.target.Wave)
	state.Set(console.KeyRsrc2, 0, randomRsrc2)
	state.Set(console.KeyPSInputAddr, 0, 0)
	for axis, size := range []int{p.threads, 1, 1} {
		state.Set(console.KeyWorkgroupSize, uint32(axis), uint32(size))
	}
	return &contract.Shader{ISA: p.target.ISA, Stage: p.stage, Code: ct.Encode(p.target, p.lines), State: state.Bytes()}
}

func TestRandomProgramsAgreeWithAModelOfTheWave(t *testing.T) {
	var (
		front    amdgpu.FrontEnd
		f        ir.Func
		checker  ir.Checker
		liveness pass.Liveness
		machine  irtest.Machine
	)
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	modes := map[string]int{}
	for seed := *modelSeed; seed < *modelSeed+*modelPrograms; seed++ {
		p := programFor(seed)
		err := front.Lift(&f, p.shader(), &profile, ir.Options{Optimize: seed%11 != 0})
		if err == nil {
			err = checker.Check(&f)
		}
		if err != nil {
			t.Fatalf("seed %d: %v\n%v", seed, err, p)
		}
		got := make([]uint32, len(p.want))
		if err := machine.Run(&f, liveness.Run(&f), got); err != nil || !slices.Equal(got, p.want) {
			words := resultWords * p.threads
			t.Fatalf("seed %d: %v\n got %x\nwant %x\n%v %v, %d threads, %s", seed, err, got[:words], p.want[:words], p.target, p.stage, p.threads, front.Plan().Listing())
		}
		mode, _, _ := strings.Cut(front.Plan().String(), ":")
		modes[mode]++
	}
	t.Log(modes)
	for _, mode := range []string{"apart", "apart linear", "partial", "emulated", "emulated linear"} {
		if 100*modes[mode] < int(*modelPrograms) {
			t.Errorf("only %d programs run %s", modes[mode], mode)
		}
	}
}

// These go through LLVM's assembler, the SPIR-V writer and a driver. Their LDS is all written before it is read.
func TestRandomProgramsOnADevice(t *testing.T) {
	word := func(w int) *statefile.Word { return new(statefile.Word(w)) }
	for seed := *modelSeed; seed < *modelSeed+*modelPrograms/100; seed++ {
		p := programFor(seed)
		if p.threads%int(p.target.Wave) != 0 {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			guest := &check.Console{ExpectMemory: []check.ExpectedRegion{{
				Region: statefile.Region{Name: "out", Address: resultAddress, Hex: ct.Words(p.want...)},
			}}}
			guest.Bytes, guest.WaveSize = ct.Assemble(t, p.target, p.source), word(int(p.target.Wave))
			guest.Rsrc1, guest.Rsrc2 = word(0), word(randomRsrc2)
			guest.WorkgroupSize = []*statefile.Word{word(p.threads), word(1), word(1)}
			guest.UserSGPRs = make([]statefile.Word, 4)
			guest.Memory = []statefile.Region{{Name: "out", Address: resultAddress, Size: statefile.Word(4 * len(p.want))}}
			defer func() {
				if t.Failed() {
					t.Log(p)
				}
			}()
			checktest.Run(t, &check.Case{ISA: p.target.ISA.String(), Stage: contract.Compute, Dispatch: [3]uint32{1, 1, 1}, Guest: guest}, check.Options{})
		})
	}
}
