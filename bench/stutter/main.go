// Command stutter times real vertex and pixel pairs from lookup to first draw: with no cache, with
// modules only, after `shadercheck warm`, and with the emulator building ahead as well.
// Each run is a new process with a driver cache of its own.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

const emulatorVariable = "STUTTER_EMULATOR"

var (
	count       = flag.Int("pairs", 200, "how many pairs to draw")
	device      = flag.String("device", "", "part of the device's name")
	shadercheck = flag.String("shadercheck", "bin/shadercheck", "path of the program")
)

func main() {
	flag.Parse()
	run := measure
	if os.Getenv(emulatorVariable) != "" {
		run = emulate
	} else if flag.NArg() != 1 {
		log.Fatal("usage: stutter [flags] FOLDER")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func emulate() error {
	var s script
	if err := json.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return err
	}
	o, err := play(&s)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(o)
}

// A machine is a player's: its folder holds every cache that the driver and warm keep.
type machine string

func (m machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+string(m), "MESA_SHADER_CACHE_DIR="+string(m), "MESA_SHADER_CACHE_DISABLE=false",
		"__GL_SHADER_DISK_CACHE_PATH="+string(m))
	cmd.Stderr = os.Stderr
	return cmd
}

func (m machine) play(s *script) (o outcome, err error) {
	text, err := json.Marshal(s)
	if err != nil {
		return o, err
	}
	cmd := m.command(os.Args[0])
	cmd.Env, cmd.Stdin = append(cmd.Env, emulatorVariable+"=1"), bytes.NewReader(text)
	if text, err = cmd.Output(); err != nil {
		return o, err
	}
	return o, json.Unmarshal(text, &o)
}

func measure() error {
	dir, err := os.MkdirTemp("", "shadercache-stutter")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cache := filepath.Join(dir, "game.cache")
	pairs, vertexShaders, err := choosePairs(flag.Arg(0), *count, cache)
	if err != nil {
		return err
	}
	runs := []struct {
		name string
		script
	}{
		{"no cache", script{pairs, "", *device, false}},
		{"modules only", script{pairs, cache, *device, false}},
		{"after warming", script{pairs, cache, *device, false}},
		{"and built ahead", script{pairs, cache, *device, true}},
	}
	const firstWarmed = 2
	warmed := filepath.Join(dir, "warmed")
	warm := machine(warmed).command(*shadercheck, "warm", cache, "--device", *device)
	warm.Stdout = os.Stderr
	if err := errors.Join(os.Mkdir(warmed, 0o700), warm.Run()); err != nil {
		return fmt.Errorf("%v: %w", warm, err)
	}
	outcomes := make([]outcome, len(runs))
	for i, run := range runs {
		home := filepath.Join(dir, run.name)
		err := os.Mkdir(home, 0o700)
		if err == nil && i >= firstWarmed {
			err = os.CopyFS(home, os.DirFS(warmed))
		}
		if err == nil {
			outcomes[i], err = machine(home).play(&run.script)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", run.name, err)
		}
	}

	fmt.Printf("Lookup to first draw: %d pixel shaders with %d vertex shaders, on %s\n", len(pairs), vertexShaders, outcomes[0].Device)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "ms for a pair\tmodules\tpipeline\tdraw\tmean\tmedian\tworst\tCPU\tspeed-up\tin CPU\t")
	base := mean(outcomes[0].Timings)
	for i, o := range outcomes {
		slices.SortFunc(o.Timings, func(a, b timing) int { return int(a.total() - b.total()) })
		m := mean(o.Timings)
		fmt.Fprintf(table, "%s\t", runs[i].name)
		for _, d := range []time.Duration{m.Lookup, m.Create, m.Draw, m.total(), o.Timings[len(pairs)/2].total(), o.Timings[len(pairs)-1].total(), m.CPU} {
			fmt.Fprintf(table, "%.2f\t", 1000*d.Seconds())
		}
		fmt.Fprintf(table, "%.1f×\t%.1f×\t\n", base.total().Seconds()/m.total().Seconds(), base.CPU.Seconds()/m.CPU.Seconds())
	}
	return table.Flush()
}

func mean(timings []timing) (m timing) {
	n := time.Duration(len(timings))
	for _, t := range timings {
		m = timing{m.Lookup + t.Lookup/n, m.Create + t.Create/n, m.Draw + t.Draw/n, m.CPU + t.CPU/n}
	}
	return m
}
