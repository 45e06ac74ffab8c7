//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/bulkdump"
	"shadercache/internal/testsupport/cluster"
	"shadercache/translator/front/dxbc/dxbctest"
)

// makeSeeds returns shaders of which pairs share a module, and the last is refused.
func makeSeeds() ([]bulkdump.Seed, error) {
	const count = 15
	var seeds []bulkdump.Seed
	for i := range count {
		code, err := dxbctest.Assemble(fmt.Sprintf(`ps_5_0; dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0
			dcl_input_ps linear v0.xy; dcl_output o0; mov r1, l(%d); sample r0, v0.xyxx, t%d, s0; %s mul o0, r0, l(1.5, 2.0, 3.0, 4.0); ret`,
			i, i/(count-1), strings.Repeat("mul r0, r0, r0;", i/2)))
		if err != nil {
			return nil, err
		}
		seed, ok := bulkdump.NewSeed(code)
		if !ok {
			return nil, fmt.Errorf("seed %d has no literal to change", i)
		}
		seeds = append(seeds, seed)
	}
	return seeds, nil
}

// A game has shaders of its own, and most also have some of the next games'.
type game int

func (g game) String() string { return fmt.Sprintf("game-%d", int(g)) }

func (g game) shaders() (first, count int) { return int(g) * 500, 300 + int(g)*677%1300 }

func (g game) profiles() []string {
	return []string{"vulkan1.3", "vulkan1.1"}[:1+int(g)%3/2]
}

// An outcome is all that a user gets of a game, in a form to compare.
type outcome struct {
	Exports  string // the hash of each profile's cache file
	Profiles string // the counts of each
	Causes   string
	Compiled string // the counts, failures and file of its compiled cache
}

// A library is reached with the shadercache command, as users do.
type library struct {
	command func(ctx context.Context, args ...string) *exec.Cmd
	seeds   []bulkdump.Seed
	scratch string
}

// run starts a command again if it found the coordinator down, for which it waits only once
// it has reached it.
func (l *library) run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	for {
		cmd := l.command(ctx, append(args, "--json")...)
		cmd.Stdin = bytes.NewReader(stdin)
		output, err := cluster.Output(cmd)
		if err == nil || ctx.Err() != nil || !strings.Contains(err.Error(), "shadercache: cannot reach the coordinator") {
			return output, err
		}
	}
}

// submit brings a game's dump, and then whichever of play logs, fixes and captures it has. Last, it may be compiled.
func (l *library) submit(ctx context.Context, g game) error {
	err := l.submitDump(ctx, g)
	if err == nil && g.isPlayed() {
		err = l.submitLog(ctx, g)
	}
	if err == nil && g.isCaptured() {
		err = l.submitCapture(ctx, g)
	}
	if err == nil && g.isFixed() {
		err = l.fix(ctx, g)
	}
	if err == nil && g.isCompiled() {
		err = l.compile(ctx, g)
	}
	return err
}

func (l *library) submitDump(ctx context.Context, g game) error {
	var dump bytes.Buffer
	first, count := g.shaders()
	if err := bulkdump.Write(&dump, l.seeds, first, count); err != nil {
		return err
	}
	output, err := l.run(ctx, dump.Bytes(), "submit", "-", "--game", g.String(), "--profile", strings.Join(g.profiles(), ","))
	if err != nil {
		return err
	}
	var job wire.Job
	if err := json.Unmarshal(output, &job); err != nil {
		return err
	}
	if job.Unique != count || job.Translated+job.Reused+job.Refused != count || job.Failed > 0 {
		report, _ := l.run(ctx, nil, "report", g.String()) // only to explain
		return fmt.Errorf("%v has %d shaders, but its job ended with %+v\n%s", g, count, job.Counts, report)
	}
	return nil
}

func (l *library) outcome(ctx context.Context, g game) (o outcome, _ error) {
	path := filepath.Join(l.scratch, g.String()+".cache")
	defer os.Remove(path)
	for profile, pipelines := range g.exports() {
		output, err := l.run(ctx, nil, "export", g.String(), "--profile", profile, "--out", path)
		if err != nil {
			return o, err
		}
		var exported struct{ Pipelines int }
		if err := json.Unmarshal(output, &exported); err != nil || exported.Pipelines != pipelines {
			return o, fmt.Errorf("%v should have %d pipelines for %s: %s", g, pipelines, profile, output)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return o, err
		}
		o.Exports += fmt.Sprintf("%x ", sha256.Sum256(data))
	}
	output, err := l.run(ctx, nil, "report", g.String())
	if err != nil {
		return o, err
	}
	var report wire.GameReport
	if err := json.Unmarshal(output, &report); err != nil {
		return o, err
	}
	o.Profiles, o.Causes = fmt.Sprintf("%+v", report.Profiles), fmt.Sprintf("%+v", report.Causes)
	if g.isCompiled() {
		o.Compiled, err = l.compiledOutcome(ctx, g, &report, path)
	}
	return o, err
}
