//go:build linux

// Command scale builds two libraries, one ten times the other, each on a new cluster of real
// processes. It reports how time grows, each process's memory, and the requests to the store.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"text/tabwriter"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/bulkdump"
	"shadercache/internal/testsupport/cluster"
)

// The promises that a run checks.
const (
	maxMemory          = 1e9
	maxRequestsPer1000 = 5
	maxGrowth          = 1.25 // in CPU time for each shader
)

func main() {
	var programs cluster.Programs
	programs.AddFlags(flag.CommandLine)
	count := flag.Int("shaders", 1_000_000, "distinct shaders in the larger library")
	games := flag.Int("games", 1, "games to divide each library into; one game takes the most memory")
	pipelines := flag.Int("pipelines", 660_000, "pipelines in the play logs of a further game of the smaller library")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || *games < 1 || *count < 10**games {
		log.Fatal("usage: scale [flags] FOLDER-OF-DXBC")
	}
	seeds, err := bulkdump.ReadSeeds(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var trials [2]*trial
	var broken error
	for i, shaders := range []int{*count / 10, *count} {
		trials[i] = &trial{seeds: seeds, games: *games, shaders: shaders / *games * *games}
		if i == 0 {
			trials[i].pipelines = *pipelines
		}
		if err := trials[i].run(ctx, programs); err != nil {
			log.Fatal(err)
		}
		broken = errors.Join(broken, trials[i].report())
	}
	small, large := trials[0].build, trials[1].build
	growth := large.ours().Seconds() / small.ours().Seconds() / 10
	fmt.Printf("Ten times the shaders took %.1f times the CPU time and %.1f times the wall time.\n", 10*growth, large.wall.Seconds()/small.wall.Seconds())
	if growth > maxGrowth {
		broken = errors.Join(broken, errors.New("time grows faster than the library"))
	}
	if broken != nil {
		log.Fatal(broken)
	}
}

// A trial is the life of one library.
type trial struct {
	seeds          []bulkdump.Seed
	games, shaders int
	pipelines      int

	cluster *cluster.Cluster
	steps   []*step
	build   *step
	library wire.Library
}

// A step is what one piece of work cost, on processes that were started for it.
type step struct {
	name                          string
	wall                          time.Duration
	command, coordinator, workers cluster.Usage
	requests                      int64
}

func (s *step) ours() time.Duration { return s.command.CPU + s.coordinator.CPU + s.workers.CPU }

func (t *trial) run(ctx context.Context, programs cluster.Programs) error {
	dir, err := os.MkdirTemp("", "shadercache-scale")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if t.cluster, err = cluster.Start(ctx, cluster.Config{Programs: programs, Dir: dir, Workers: 2, Proxied: true}); err != nil {
		return err
	}
	defer t.cluster.Stop()

	command := func(args ...string) func(*step) error {
		return func(s *step) error {
			_, err := t.command(ctx, s, nil, args...)
			return err
		}
	}
	type work struct {
		name string
		do   func(*step) error
	}
	works := []work{
		{"submit", func(s *step) error { return t.submit(ctx, s) }},
		{"export", command("export", "game-0", "--out", filepath.Join(dir, "game.cache"))},
		{"verify", command("verify")},
		{"gc", command("gc")},
		{"start with no index", func(*step) error { return t.reindex(ctx) }},
	}
	if t.pipelines > 0 {
		works = append(works,
			work{"submit of play logs", func(s *step) error { return t.submitLogs(ctx, s) }},
			work{"export of pipelines", func(s *step) error { return t.exportPipelines(ctx, s) }})
	}
	for _, work := range works {
		log.Printf("%d shaders: %s", t.shaders, work.name)
		if err := t.measure(ctx, work.name, work.do); err != nil {
			return err
		}
	}
	t.build = t.steps[0]
	return nil
}

// measure ends our processes after the work, since only an ended process tells its cost.
func (t *trial) measure(ctx context.Context, name string, do func(*step) error) error {
	c := t.cluster
	if err := c.StartOurs(ctx); err != nil {
		return err
	}
	s, started, requests := &step{name: name}, time.Now(), c.Proxy.Requests()
	if err := do(s); err != nil {
		return err
	}
	s.wall, s.requests = time.Since(started), c.Proxy.Requests()-requests
	for _, p := range c.Ours() {
		if p.Stop(); len(p.Exits()) > 0 {
			return fmt.Errorf("%s ended by itself: %v", p.Name, p.Exits())
		}
	}
	s.coordinator = c.Coordinator.TakeUsage()
	for _, w := range c.Workers {
		s.workers.Add(w.TakeUsage())
	}
	t.steps = append(t.steps, s)
	return nil
}

func (t *trial) command(ctx context.Context, s *step, stdin io.Reader, args ...string) ([]byte, error) {
	cmd := t.cluster.Command(ctx, append(args, "--json")...)
	cmd.Stdin = stdin
	output, err := cluster.Output(cmd)
	if err == nil {
		s.command.Add(cluster.UsageOf(cmd.ProcessState))
	}
	return output, err
}

func (t *trial) submit(ctx context.Context, s *step) error {
	each := t.shaders / t.games
	for g := range t.games {
		dump, writer := io.Pipe()
		go func() { writer.CloseWithError(bulkdump.Write(writer, t.seeds, g*each, each)) }()
		output, err := t.command(ctx, s, dump, "submit", "-", "--game", fmt.Sprint("game-", g))
		dump.Close()
		if err != nil {
			return err
		}
		var job wire.Job
		if err := json.Unmarshal(output, &job); err != nil {
			return err
		}
		if job.Translated != each {
			return fmt.Errorf("%d distinct shaders should have been translated: %+v", each, job.Counts)
		}
	}
	return nil
}

func (t *trial) reindex(ctx context.Context) error {
	c := t.cluster
	c.Coordinator.Stop()
	c.Coordinator.TakeUsage()
	if err := errors.Join(os.Remove(c.Path(cluster.CoordinatorDir, "index.db")), c.Coordinator.Start()); err != nil {
		return err
	}
	return c.AwaitStatus(ctx, "the whole library to be indexed", func(s *wire.Status) bool {
		t.library = s.Library
		return s.Library.Shaders == t.shaders && s.Library.Results == t.shaders
	})
}

// report prints the figures, and returns the promises that they break.
func (t *trial) report() (broken error) {
	fmt.Printf("\n%d distinct shaders from %d with a literal changed, in %d game(s): %d modules, %d MB stored\n",
		t.shaders, len(t.seeds), t.games, t.library.Modules, t.library.StoredBytes/1e6)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "step\twall s\tcommand\tcoordinator\tworkers\tstore requests per 1,000")
	for _, s := range t.steps {
		fmt.Fprintf(out, "%s\t%.1f\t", s.name, s.wall.Seconds())
		for _, u := range []cluster.Usage{s.command, s.coordinator, s.workers} {
			fmt.Fprintf(out, "%.1f CPU s, %d MB\t", u.CPU.Seconds(), u.Peak/1e6)
			if u.Peak > maxMemory {
				broken = errors.Join(broken, fmt.Errorf("%s of %d shaders: a process took %d MB", s.name, t.shaders, u.Peak/1e6))
			}
		}
		per1000 := 1000 * float64(s.requests) / float64(t.shaders)
		fmt.Fprintf(out, "%.2f\n", per1000)
		if s == t.build && per1000 >= maxRequestsPer1000 {
			broken = errors.Join(broken, fmt.Errorf("building %d shaders took %d store requests", t.shaders, s.requests))
		}
	}
	return errors.Join(broken, out.Flush())
}
