//go:build linux

// Command service compares a whole submit, from the dump to the index, with what
// vkd3d-shader needs only to translate, and a second submit with sha256sum.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"text/tabwriter"
	"time"

	"shadercache/bench"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/bulkdump"
)

var (
	peer    = flag.String("peer", "bin/vkd3d-peer", "the program built from bench/peer/vkd3d.c")
	program = flag.String("program", "bin/shadercache", "the program to measure")
	count   = flag.Int("shaders", 100_000, "distinct shaders in the dump")
	rounds  = flag.Int("rounds", 3, "times to measure each step")
	keep    = flag.String("keep", "", "write the dump to this path, and leave it there")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || *rounds < 1 || *count < 1 {
		log.Fatal("usage: service [flags] FOLDER")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// A step is something measured in every round.
type step struct {
	name      string
	against   *step
	cpu, wall []time.Duration
	peakKiB   int64
}

func median(times []time.Duration) float64 { return bench.Median(times).Seconds() }

func (s *step) measure(name string, args ...string) ([]byte, error) {
	cmd, start := exec.Command(name, args...), time.Now()
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("%s: %w: %s", s.name, err, exit.Stderr)
	} else if err != nil {
		return nil, err
	}
	s.wall = append(s.wall, time.Since(start))
	s.cpu = append(s.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	s.peakKiB = max(s.peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	return output, nil
}

func (s *step) submit(dump, dataDir string, translated int) (job wire.Job, err error) {
	output, err := s.measure(*program, "submit", dump, "--game", "bench", "--data-dir", dataDir, "--json")
	if err == nil {
		err = json.Unmarshal(output, &job)
	}
	if err == nil && (job.Unique != *count || job.Translated != translated || job.Refused > 0) {
		err = fmt.Errorf("%s: unexpected counts: %+v", s.name, job.Counts)
	}
	return job, err
}

// measurePeer runs the peer on the seeds until it has done about as many shaders as the dump has.
func (s *step) measurePeer(seeds []bench.Shader) error {
	timer, err := bench.Peer(*peer).Start(seeds)
	if err != nil {
		return err
	}
	defer timer.Close()
	var total time.Duration
	passes := max(*count/len(seeds), 1)
	for range passes {
		took, err := timer.Round()
		if err != nil {
			return err
		}
		total += took
	}
	s.cpu = append(s.cpu, total/time.Duration(passes*len(seeds))*time.Duration(*count))
	return nil
}

func run(folder string) error {
	shaders, _, err := bench.Peer(*peer).Common(folder)
	if err != nil {
		return err
	}
	var seeds []bulkdump.Seed
	var originals []bench.Shader
	for _, s := range shaders {
		if seed, ok := bulkdump.NewSeed(s.Code); ok {
			seeds, originals = append(seeds, seed), append(originals, s)
		}
	}
	dir, err := os.MkdirTemp("", "shadercache-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	dump := filepath.Join(dir, "dump.tar")
	if *keep != "" {
		dump = *keep
	}
	if err := bulkdump.WriteFile(dump, seeds, 0, *count); err != nil {
		return err
	}

	theirs, hashing := &step{name: "vkd3d-shader, translating only"}, &step{name: "sha256sum"}
	cold, again := &step{name: "submit, cold", against: theirs}, &step{name: "submit, again", against: hashing}
	var job wire.Job
	for round := range *rounds {
		dataDir := filepath.Join(dir, fmt.Sprint(round))
		var coldErr error
		job, coldErr = cold.submit(dump, dataDir, *count)
		_, againErr := again.submit(dump, dataDir, 0)
		_, hashErr := hashing.measure("sha256sum", dump)
		if err := errors.Join(coldErr, againErr, hashErr, theirs.measurePeer(originals), os.RemoveAll(dataDir)); err != nil {
			return err
		}
	}

	fmt.Printf("%d distinct shaders from %d with a literal changed, giving %d modules; medians of %d rounds\n", *count, len(seeds), job.Modules, *rounds)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "step\tCPU s\tµs each\tCPU against the row above\twall s\tpeak MB")
	for _, s := range []*step{theirs, cold, hashing, again} {
		fmt.Fprintf(out, "%s\t%.2f\t%.1f\t", s.name, median(s.cpu), 1e6*median(s.cpu)/float64(*count))
		if s.against == nil {
			fmt.Fprintln(out, "\t\t")
			continue
		}
		fmt.Fprintf(out, "%.2f×\t%.2f\t%.0f\n", median(s.cpu)/median(s.against.cpu), median(s.wall), float64(s.peakKiB)*1024/1e6)
	}
	return out.Flush()
}
