//go:build unix

// Command translate compares the translator with a peer on one core.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"text/tabwriter"
	"time"

	"shadercache/bench"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func main() {
	peer := flag.String("peer", "bin/vkd3d-peer", "a program built from bench/peer")
	name := flag.String("name", "vkd3d-shader", "what to call the peer")
	rounds := flag.Int("rounds", 21, "times to translate the whole set")
	chart := flag.String("chart", "", "also draw the rates in this SVG file")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || *rounds < 1 {
		log.Fatal("usage: translate [-peer PROGRAM -name NAME] [-rounds N] [-chart FILE] FOLDER")
	}
	runtime.GOMAXPROCS(1)
	if err := run(bench.Peer(*peer), *name, flag.Arg(0), *rounds, *chart); err != nil {
		log.Fatal(err)
	}
}

// A contender is one translator, or ours in one profile.
type contender struct {
	name        string
	round       func() (time.Duration, error)
	times       []time.Duration
	bytes       int
	allocations string
}

func (c *contender) median() time.Duration { return bench.Median(c.times) }

func run(peer bench.Peer, name, folder string, rounds int, chart string) error {
	shaders, found, err := peer.Common(folder)
	if err != nil {
		return err
	}
	timer, err := peer.Start(shaders)
	if err != nil {
		return err
	}
	defer timer.Close()
	theirs := &contender{name: name, round: timer.Round, allocations: "-"}
	for _, s := range shaders {
		theirs.bytes += len(s.PeerSPIRV)
	}
	all := []*contender{theirs, ours("vulkan1.3", shaders), ours("vulkan1.3-robust", shaders)}

	// Taking turns lets a busy machine slow all of them alike.
	for range rounds {
		for _, c := range all {
			took, err := c.round()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			c.times = append(c.times, took)
		}
	}

	fmt.Printf("%d of %d shaders that both accept; median CPU time of %d rounds on one core\n", len(shaders), found, rounds)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "translator\tshaders/s\tµs each\trate\tallocations\tSPIR-V bytes\tsize")
	for _, c := range all {
		each := c.median().Seconds() / float64(len(shaders))
		fmt.Fprintf(out, "%s\t%.0f\t%.1f\t%.2f×\t%s\t%d\t%.1f%%\n", c.name, 1/each, each*1e6,
			theirs.median().Seconds()/c.median().Seconds(), c.allocations,
			c.bytes/len(shaders), 100*float64(c.bytes)/float64(theirs.bytes))
	}
	if err := out.Flush(); err != nil || chart == "" {
		return err
	}
	return os.WriteFile(chart, drawChart(all, len(shaders)), 0o644)
}

func ours(profileName string, shaders []bench.Shader) *contender {
	var t translator.Translator
	profile, _ := contract.BuiltinProfile(profileName)
	c := &contender{name: "shadercache " + profileName}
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
