//go:build unix

// Command driver compares what a Vulkan driver makes of our modules and of a peer's.
// The Makefile points it at RADV's null device, with the driver's caches off.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"text/tabwriter"
	"time"

	"shadercache/bench"
	"shadercache/internal/check"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func main() {
	peer := flag.String("peer", "bin/vkd3d-peer", "a program from bench/peer")
	each := flag.Bool("each", false, "also print each shader's instructions and registers, the peer's first")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: driver [-peer PROGRAM] [-each] FOLDER")
	}
	if err := run(bench.Peer(*peer), flag.Arg(0), *each); err != nil {
		log.Fatal(err)
	}
}

// A cost is what one module, or a sum of them, comes to.
type cost struct {
	bytes, instructions, vectorRegisters, scalarRegisters float64
	compile                                               time.Duration
}

func (c *cost) add(more cost) {
	c.bytes += more.bytes
	c.instructions += more.instructions
	c.vectorRegisters += more.vectorRegisters
	c.scalarRegisters += more.scalarRegisters
	c.compile += more.compile
}

// measure takes the quicker of two compiles, since the first may also open a device.
func measure(runner *check.Runner, m check.Module) (c cost, err error) {
	c.bytes, c.compile = float64(len(m.SPIRV)), time.Hour
	for range 2 {
		start := bench.CPUTime()
		result := runner.Compile("", m, check.CompileOptions{Statistics: true})
		c.compile = min(c.compile, bench.CPUTime()-start)
		if result.Verdict != check.Pass || len(result.Statistics) == 0 {
			return c, fmt.Errorf("no statistics: %+v", result)
		}
		figures := result.Statistics
		c.instructions = figures["Instructions"]
		c.vectorRegisters, c.scalarRegisters = figures["VGPRs"], figures["Pre-Sched SGPRs"]
	}
	return c, nil
}

func run(peer bench.Peer, folder string, each bool) error {
	shaders, _, err := peer.Common(folder)
	if err != nil {
		return err
	}
	var runner check.Runner
	defer runner.Close()
	var t translator.Translator
	profile, _ := contract.BuiltinProfile("vulkan1.3-robust")

	var theirs, ours cost
	compared := 0
	for _, s := range shaders {
		result, err := t.Translate(&s.Shader, &profile)
		if err != nil {
			return err
		}
		// Only a stage that stands alone in the driver's figures can be compared.
		if stage := result.Reflection.Stage; stage != contract.Vertex && stage != contract.Pixel && stage != contract.Compute {
			continue
		}
		// The peer also puts each register at its own location, so the same partner stages fit.
		peerModule := check.Module{SPIRV: s.PeerSPIRV, Reflection: result.Reflection}
		peerModule.Reflection.Bindings = descriptors(s.PeerSPIRV)
		peerCost, err := measure(&runner, peerModule)
		if err != nil {
			return fmt.Errorf("%s, from the peer: %w", s.Path, err)
		}
		ourCost, err := measure(&runner, check.Module{SPIRV: result.SPIRV, Reflection: result.Reflection})
		if err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		if each {
			fmt.Println(s.Path, peerCost.instructions, ourCost.instructions, peerCost.vectorRegisters, ourCost.vectorRegisters)
		}
		theirs.add(peerCost)
		ours.add(ourCost)
		compared++
	}
	device, err := runner.DeviceName()
	if err != nil {
		return err
	}
	fmt.Printf("%d vertex, pixel and compute shaders on %s; means\n", compared, device)
	return report(theirs, ours, float64(compared))
}

func report(theirs, ours cost, shaders float64) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "\tthe peer\tvulkan1.3-robust\tratio")
	row := func(name string, their, our float64) {
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%.3f\n", name, their/shaders, our/shaders, our/their)
	}
	row("SPIR-V bytes", theirs.bytes, ours.bytes)
	row("pipeline compile, CPU µs", float64(theirs.compile.Microseconds()), float64(ours.compile.Microseconds()))
	row("instructions", theirs.instructions, ours.instructions)
	row("vector registers", theirs.vectorRegisters, ours.vectorRegisters)
	row("scalar registers", theirs.scalarRegisters, ours.scalarRegisters)
	return out.Flush()
}
