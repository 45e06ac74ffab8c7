//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/cluster"
)

const (
	heartbeat = 150 * time.Millisecond
	s3Timeout = 2 * time.Second
	// port is below those that the kernel hands to clients, so none is taken while its server is down.
	port       = 7420
	submitters = 2
)

// A setup is what a run is given.
type setup struct {
	programs      cluster.Programs
	clusteredNATS bool
	failover      time.Duration
}

// A run is one cluster, its users and its faults.
type run struct {
	setup
	*cluster.Cluster
	library                    library
	coordinatorDisk, storeDisk disk

	games  atomic.Int64 // started so far
	calm   atomic.Bool  // the schedule is over
	mu     sync.Mutex
	during map[game]outcome // as exported while the faults went on
}

// execute leaves the logs behind if it fails.
func execute(ctx context.Context, setup setup, schedule []step) (err error) {
	seeds, err := makeSeeds()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "shadercache-chaos")
	if err != nil {
		return err
	}
	r := &run{
		setup:           setup,
		coordinatorDisk: disk(filepath.Join(dir, cluster.CoordinatorDir)),
		storeDisk:       disk(filepath.Join(dir, cluster.MinIODir)),
		during:          map[game]outcome{},
	}
	if err := errors.Join(r.coordinatorDisk.mount(), r.storeDisk.mount()); err != nil {
		return err
	}
	r.library = library{seeds: seeds, scratch: dir}
	if err := r.library.writeDeviceConfig(); err != nil {
		return err
	}
	r.Cluster, err = cluster.Start(ctx, cluster.Config{
		Programs: setup.programs, ClusteredNATS: setup.clusteredNATS, Dir: dir, Port: port, Workers: 2, Proxied: true,
		Settings: []string{
			"SHADERCACHE_HEARTBEAT=" + heartbeat.String(), "SHADERCACHE_S3_TIMEOUT=" + s3Timeout.String(), "SHADERCACHE_LOG_LEVEL=debug",
			"SHADERCACHE_CONFIG=" + r.library.deviceConfig(), "TMPDIR=" + dir, // where a killed worker leaves its driver's folders
		},
	})
	if err != nil {
		return err
	}
	r.library.command = r.Command
	if err = r.disturb(ctx, schedule); err == nil {
		err = r.judge(ctx)
	}
	r.Stop()
	if err = errors.Join(err, r.crashes()); err != nil {
		return fmt.Errorf("%w\nthe logs are in %s", err, dir)
	}
	return errors.Join(r.coordinatorDisk.unmount(), r.storeDisk.unmount(), os.RemoveAll(dir))
}

// disturb keeps users busy for as long as the schedule lasts, and lets them finish.
func (r *run) disturb(ctx context.Context, schedule []step) error {
	r.Proxy.Meddle(slowly)
	group, ctx := errgroup.WithContext(ctx)
	var busy atomic.Int32
	for _, use := range append(slices.Repeat([]func(context.Context) error{r.addGame}, submitters), r.collect) {
		busy.Add(1)
		group.Go(func() (err error) {
			defer busy.Add(-1)
			for err == nil && !r.calm.Load() {
				err = use(ctx)
			}
			return err
		})
	}
	group.Go(func() error {
		for _, s := range schedule {
			if err := r.take(ctx, &s); err != nil {
				return fmt.Errorf("%v: %w", &s, err)
			}
		}
		r.calm.Store(true)
		return r.AwaitStatus(ctx, "the last commands to end", func(*wire.Status) bool { return busy.Load() == 0 })
	})
	return group.Wait()
}

// take strikes while a shard is being built, and returns once shards are being committed again.
func (r *run) take(ctx context.Context, s *step) error {
	if err := r.AwaitStatus(ctx, "a shard to be at work", func(s *wire.Status) bool { return s.ShardsRunning > 0 }); err != nil {
		return err
	}
	time.Sleep(s.delay)
	log.Print("  ", s)
	var repairs []repair
	for _, f := range s.faults {
		repair, err := f.strike(r, ctx, s.choice)
		if err != nil {
			return err
		}
		repairs = append(repairs, repair)
		time.Sleep(s.gap)
	}
	for _, i := range s.repair {
		if err := repairs[i](); err != nil {
			return err
		}
		time.Sleep(s.gap)
	}
	committed := int64(-1)
	return r.AwaitStatus(ctx, "building to go on", func(s *wire.Status) bool {
		if committed < 0 || s.Totals.Shards < committed {
			committed = s.Totals.Shards
		}
		return s.Totals.Shards > committed
	})
}

// addGame builds and exports a game. It removes some again, so that gc has live and dead
// shaders in one pack.
func (r *run) addGame(ctx context.Context) error {
	g := game(r.games.Add(1) - 1)
	err := r.library.submit(ctx, g)
	// A restart forgets which packs an unfinished upload needs, and gc may then take them.
	for err != nil && strings.Contains(err.Error(), "submit it again") {
		log.Printf("    %v has to be submitted again", g)
		err = r.library.submit(ctx, g)
	}
	if err != nil {
		return err
	}
	if g%5 == 1 {
		// The request is repeated if its reply is lost, and the game is then already gone.
		if _, err = r.library.run(ctx, nil, "remove", g.String()); err != nil && strings.Contains(err.Error(), "there is no game") {
			return nil
		}
		return err
	}
	o, err := r.library.outcome(ctx, g)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.during[g] = o
	return err
}

func (r *run) collect(ctx context.Context) error {
	time.Sleep(2 * time.Second)
	_, err := r.library.run(ctx, nil, "gc")
	return err
}

// judge compares every game with a build of the same dump in one process that nothing disturbs.
func (r *run) judge(ctx context.Context) error {
	r.Proxy.Meddle(func(_ *http.Request, forward func() cluster.Reply) cluster.Reply { return forward() })
	undisturbed := r.library
	undisturbed.command = func(ctx context.Context, args ...string) *exec.Cmd {
		return r.Command(ctx, append(args, "--server=", "--data-dir", r.Path("undisturbed"))...)
	}
	for _, g := range slices.Sorted(maps.Keys(r.during)) {
		if err := undisturbed.submit(ctx, g); err != nil {
			return err
		}
		want, err := undisturbed.outcome(ctx, g)
		if err != nil {
			return err
		}
		got, err := r.library.outcome(ctx, g)
		if err != nil {
			return err
		}
		if got != want || r.during[g] != want {
			return fmt.Errorf("%v differs:\nundisturbed: %+v\nduring: %+v\nafter: %+v", g, want, r.during[g], got)
		}
	}
	output, err := r.library.run(ctx, nil, "verify")
	if err != nil {
		return err
	}
	var verified wire.Verified
	if err := json.Unmarshal(output, &verified); err != nil {
		return err
	}
	status, err := r.Client.Status(ctx)
	if err != nil {
		return err
	}
	if len(verified.Problems) > 0 || status.Library.Games != len(r.during) || len(r.during) == 0 {
		return fmt.Errorf("%d games were kept, the library has %d, and verify found %+v", len(r.during), status.Library.Games, verified.Problems)
	}
	log.Printf("%d games of %d shaders are identical to an undisturbed build; %d objects verified", len(r.during), status.Library.Shaders, verified.Objects)
	return nil
}

// crashes allows one way of ending unasked: the coordinator's, when it cannot start for want of its store.
func (r *run) crashes() error {
	for _, p := range r.Ours() {
		for _, exit := range p.Exits() {
			if p != r.Coordinator || exit.ExitCode() != 1 {
				return fmt.Errorf("%s ended by itself: %v", p.Name, exit)
			}
		}
	}
	return nil
}
