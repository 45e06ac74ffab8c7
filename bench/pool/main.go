//go:build unix

// Command pool measures how a worker's rate grows with its cores, from one to all that the
// machine has. The clock runs from the worker's start to the commit of its last shard, so it
// covers the queue, the store and the index, which share the worker's cores.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"

	"shadercache/bench"
	"shadercache/cli/node"
	"shadercache/coordinator"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/bulkdump"
	"shadercache/storage/blob"
	"shadercache/translator/contract"
	"shadercache/worker"
)

var (
	cores   = flag.Int("cores", runtime.GOMAXPROCS(0), "the most cores to use")
	each    = flag.Int("shaders", 24_000, "distinct shaders for each core")
	rounds  = flag.Int("rounds", 3, "times to measure each number of cores")
	latency = flag.Duration("latency", 0, "a delay for each of the worker's requests, as from a distant store")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 || min(*cores, *each, *rounds) < 1 {
		log.Fatal("usage: pool [flags] FOLDER-OF-DXBC")
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

type timing struct{ wall, cpu time.Duration }

func run(folder string) error {
	seeds, err := bulkdump.ReadSeeds(folder)
	if err != nil || len(seeds) == 0 {
		return errors.Join(err, fmt.Errorf("%s gives no shaders", folder))
	}
	var counts []int
	for n := 1; n < *cores; n *= 2 {
		counts = append(counts, n)
	}
	counts = append(counts, *cores)
	timings := map[int][]timing{}
	for range *rounds {
		for _, n := range counts {
			t, err := measure(context.Background(), seeds, n)
			if err != nil {
				return err
			}
			timings[n] = append(timings[n], t)
		}
	}

	median := func(n int) timing {
		return slices.SortedFunc(slices.Values(timings[n]), func(a, b timing) int { return int(a.wall - b.wall) })[*rounds/2]
	}
	fmt.Printf("%d distinct shaders for each core; medians of %d rounds\n", *each, *rounds)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "cores\tshaders a second\tefficiency\tcores busy\tCPU µs each")
	for _, n := range counts {
		t, shaders := median(n), float64(n**each)
		fmt.Fprintf(out, "%d\t%.0f\t%.0f%%\t%.2f\t%.1f\n", n, shaders/t.wall.Seconds(), 100*median(1).wall.Seconds()/t.wall.Seconds(),
			t.cpu.Seconds()/t.wall.Seconds(), 1e6*t.cpu.Seconds()/shaders)
	}
	return out.Flush()
}

// measure builds a new library with the whole process held to the given cores.
func measure(ctx context.Context, seeds []bulkdump.Seed, cores int) (timing, error) {
	dir, err := os.MkdirTemp("", "shadercache-pool")
	if err != nil {
		return timing{}, err
	}
	defer os.RemoveAll(dir)
	store, err := blob.OpenFolder(filepath.Join(dir, "store"))
	if err != nil {
		return timing{}, err
	}
	conn, stopNATS, err := node.StartNATS(filepath.Join(dir, "queue"))
	if err != nil {
		return timing{}, err
	}
	defer stopNATS()
	c, err := coordinator.Open(ctx, coordinator.Config{Store: store, IndexPath: filepath.Join(dir, "index.db"), Owner: "bench"})
	if err != nil {
		return timing{}, err
	}
	defer c.Close()
	w, err := worker.New(conn, worker.Config{Store: distantStore{store}, Threads: cores})
	if err = errors.Join(err, c.Start(conn)); err == nil {
		err = submit(ctx, c, seeds, cores**each)
	}
	if err != nil {
		return timing{}, err
	}

	runtime.GC()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	ctx, stop := context.WithTimeout(ctx, 10*time.Minute)
	defer stop()
	started, cpu, stopped := time.Now(), bench.CPUTime(), make(chan error)
	go func() { stopped <- w.Run(ctx) }()
	for c.Finished() < int64(cores**each) && ctx.Err() == nil {
		time.Sleep(2 * time.Millisecond)
	}
	t, err := timing{time.Since(started), bench.CPUTime() - cpu}, ctx.Err()
	stop()
	return t, errors.Join(err, <-stopped)
}

func submit(ctx context.Context, c *coordinator.Coordinator, seeds []bulkdump.Seed, count int) error {
	server := httptest.NewServer(c.Server(coordinator.Access{}).Handler)
	defer server.Close()
	upload := remote.New(remote.Options{URL: server.URL}).NewUpload(ctx)
	defer upload.Close()
	var draft remote.Draft
	shader := contract.Shader{ISA: contract.DXBC}
	for n := range count {
		shader.Code = bulkdump.AppendShader(shader.Code[:0], seeds, n)
		if err := upload.Add(&draft, &shader, fmt.Sprint(n)); err != nil {
			return err
		}
	}
	_, err := upload.Submit(wire.Submission{Game: "bench", Targets: wire.Targets{Profiles: []string{contract.DefaultProfile}}}, &draft)
	return err
}

type distantStore struct{ blob.Store }

func (s distantStore) Get(ctx context.Context, key string) ([]byte, error) {
	time.Sleep(*latency)
	return s.Store.Get(ctx, key)
}

func (s distantStore) Put(ctx context.Context, key string, data []byte) error {
	time.Sleep(*latency)
	return s.Store.Put(ctx, key, data)
}
