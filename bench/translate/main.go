//go:build unix

// Command translate compares the translator with a peer on one core.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"shadercache/bench"
	"shadercache/translator"
	"shadercache/translator/contract"
)

var (
	peerPath = flag.String("peer", "bin/vkd3d-peer", "a program built from bench/peer")
	peerName = flag.String("name", "vkd3d-shader", "what to call the peer")
	rounds   = flag.Int("rounds", 21, "times to translate the whole set")
	chart    = flag.String("chart", "", "also draw the rates in this SVG file")
	dxil     = flag.String("dxil", "", "also translate the DXIL corpus's apps in this folder; FOLDER must then be DXBC's")
	count    = flag.Bool("count", false, "also count machine instructions, with valgrind")
	repeat   = flag.String("repeat", "", "for -count: act as a peer, and translate the files for this profile")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	runtime.GOMAXPROCS(1)
	var err error
	switch {
	case *repeat != "":
		err = actAsPeer(*repeat, flag.Args())
	case flag.NArg() != 1 || *rounds < 1:
		log.Fatal("usage: translate [-peer PROGRAM -name NAME] [-rounds N] [-chart FILE] [-dxil FOLDER] [-count] FOLDER")
	default:
		err = run(bench.Peer(*peerPath), flag.Arg(0))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A contender is one translator, or ours in one profile.
type contender struct {
	name    string
	round   func() (time.Duration, error)
	command func() *exec.Cmd // does a round for each line of its input

	times        []time.Duration
	bytes        int
	allocations  string
	instructions int // in a round; 0 if they were not counted
}

func (c *contender) median() time.Duration { return bench.Median(c.times) }

func run(peer bench.Peer, folder string) error {
	shaders, found, err := peer.Common(folder)
	if err != nil {
		return err
	}
	timer, err := peer.Start(shaders)
	if err != nil {
		return err
	}
	defer timer.Close()
	theirs := &contender{name: *peerName, round: timer.Round, command: func() *exec.Cmd { return peer.Timing(shaders) }, allocations: "-"}
	for _, s := range shaders {
		theirs.bytes += len(s.PeerSPIRV)
	}
	all := append([]*contender{theirs}, inEachProfile(shaders)...)
	var newer []bench.Shader
	var onNewer []*contender
	if *dxil != "" {
		if newer, err = comparableDXIL(*dxil); err != nil {
			return err
		}
		onNewer = inEachProfile(newer)
	}
	if err := measure(slices.Concat(all, onNewer)); err != nil {
		return err
	}

	fmt.Printf("%d of %d shaders that both accept; median CPU time of %d rounds on one core\n", len(shaders), found, *rounds)
	if err := report(all, len(shaders)); err != nil {
		return err
	}
	if *dxil != "" {
		fmt.Printf("\n%d DXIL shaders; dxil-spirv is not run, but taken at %g times the time above\n", len(newer), dxilSPIRVTime)
		if err := report(append([]*contender{dxilSPIRV(theirs)}, onNewer...), len(newer)); err != nil {
			return err
		}
	}
	if *chart == "" {
		return nil
	}
	return os.WriteFile(*chart, drawChart(all, len(shaders)), 0o644)
}

// measure has the contenders take turns, which lets a busy machine slow all of them alike.
func measure(all []*contender) error {
	for range *rounds {
		for _, c := range all {
			took, err := c.round()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			c.times = append(c.times, took)
		}
	}
	if !*count {
		return nil
	}
	for _, c := range all {
		if err := c.countInstructions(); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// report compares each with the first. The spread is that of the rounds' own ratios, less a tenth at each end.
func report(all []*contender, shaders int) error {
	theirs, out := all[0], tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "translator\tshaders/s\tµs each\trate\tspread\tinstructions each\tallocations\tSPIR-V bytes\tsize")
	for _, c := range all {
		var ratios []float64
		for i, took := range c.times {
			ratios = append(ratios, theirs.times[i].Seconds()/took.Seconds())
		}
		slices.Sort(ratios)
		each, tenth, instructions := c.median().Seconds()/float64(shaders), len(ratios)/10, "-"
		if c.instructions > 0 {
			instructions = fmt.Sprint(c.instructions / shaders)
		}
		fmt.Fprintf(out, "%s\t%.0f\t%.1f\t%.2f×\t%.2f–%.2f\t%s\t%s\t%d\t%.1f%%\n", c.name, 1/each, each*1e6,
			bench.Median(ratios), ratios[tenth], ratios[len(ratios)-1-tenth], instructions, c.allocations,
			c.bytes/shaders, 100*float64(c.bytes)/float64(theirs.bytes))
	}
	return out.Flush()
}

func inEachProfile(shaders []bench.Shader) []*contender {
	return []*contender{ours("vulkan1.3", shaders), ours("vulkan1.3-robust", shaders)}
}

func ours(profileName string, shaders []bench.Shader) *contender {
	var t translator.Translator
	profile, _ := contract.BuiltinProfile(profileName)
	c := &contender{name: "shadercache " + profileName}
	c.command = func() *exec.Cmd {
		return exec.Command(os.Args[0], append([]string{"-repeat", profileName}, bench.Paths(shaders)...)...)
	}
	c.round = func() (time.Duration, error) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		c.bytes = 0
		start := bench.CPUTime()
		for i := range shaders {
			result, err := t.Translate(&shaders[i].Shader, &profile)
			if err != nil {
				return 0, err
			}
			c.bytes += len(result.SPIRV)
		}
		took := bench.CPUTime() - start
		runtime.ReadMemStats(&after)
		c.allocations = fmt.Sprintf("%.2f", float64(after.Mallocs-before.Mallocs)/float64(len(shaders)))
		return took, nil
	}
	return c
}
