//go:build linux

// Command captures takes two games of captured pipelines, one ten times the other, from submit to
// pull. It reports how each command's time grows, and its memory.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"shadercache/capture/capturetest"
)

var commands = []string{
	"submit game.foz",
	"publish game --to site --key key",
	"games",
	"report game",
	"pull site game --out game.cache --trust key.pub",
	"export game --format foz --out again.foz",
}

type cost struct {
	cpu     time.Duration
	peakKiB int64
}

func main() {
	program := flag.String("program", "bin/shadercache", "the program to measure")
	count := flag.Int("pipelines", 100_000, "pipelines in the larger game")
	flag.Parse()
	log.SetFlags(0)
	path, err := filepath.Abs(*program)
	if err != nil {
		log.Fatal(err)
	}
	small, smallErr := measure(path, *count/10)
	large, largeErr := measure(path, *count)
	if err := errors.Join(smallErr, largeErr); err != nil {
		log.Fatal(err)
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "%d pipelines\tCPU s\tagainst a tenth as many\tpeak MB\n", *count)
	for i, command := range commands {
		cpu := large[i].cpu.Seconds()
		fmt.Fprintf(out, "%s\t%.2f\t%.1f×\t%.0f\n", strings.Fields(command)[0], cpu, cpu/small[i].cpu.Seconds(), float64(large[i].peakKiB)*1024/1e6)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// measure returns the cost of each command.
func measure(program string, pipelines int) ([]cost, error) {
	dir, err := os.MkdirTemp("", "shadercache-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeArchive(filepath.Join(dir, "game.foz"), pipelines); err != nil {
		return nil, err
	}
	var costs []cost
	for _, command := range append([]string{"keygen --out key"}, commands...) {
		cmd := exec.Command(program, append(strings.Fields(command), "--data-dir", "data")...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w: %s", command, err, output)
		}
		state := cmd.ProcessState
		costs = append(costs, cost{state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss})
	}
	return costs[1:], nil
}

func writeArchive(path string, pipelines int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	err = capturetest.WriteArchive(w, capturetest.Variant("game"), 1, capturetest.Range(0, pipelines)...)
	return errors.Join(err, w.Flush(), file.Close())
}
