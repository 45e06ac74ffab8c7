package coordinator_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

func TestRemoveAndCollect(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	gone, kept := append(shaders("a", 100), "refuse this"), append(shaders("a", 30), "a50#alike", "refuse this")
	c.build("gone", gone)
	c.build("kept", kept)
	bad := c.build("kept", shaders("bad", 5))
	if collected := c.collect(); collected.Deleted != 0 {
		t.Errorf("with no garbage: %+v", collected)
	}
	c.remove("gone")
	_, err := c.RemoveJob(t.Context(), bad.ID)
	must(t, err)
	c.reindex()
	c.wantExport("kept", kept)

	collected := c.collect()
	if sources, modules := c.storedBlobs(pack.Sources), c.storedBlobs(pack.Modules); sources != 32 || modules != 31 || collected.FreedBytes <= 0 {
		t.Errorf("%d shaders and %d modules remain after %+v", sources, modules, collected)
	}
	c.reindex()
	c.wantExport("kept", kept)
	c.wantSound()
	if err := c.checkExport("gone", "", nil); codeOf(err) != wire.NotFound {
		t.Errorf("a removed game: %v", err)
	}
	c.wantCounts(c.build("gone", gone), wire.Counts{Unique: 101, Reused: 30, Translated: 70, Refused: 1, Modules: 100})

	c.remove("gone")
	c.remove("kept")
	c.collect()
	if left := c.keys(); len(left) != 2*len(c.files(pack.Removals)) {
		t.Errorf("an empty library has more than its lease and its removals: %v", left)
	}
}

// A store may carry out a write long after its client has given up and sent it again.
func TestALateWriteDoesNotBringBackARemovedGame(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	c.build("game", []string{"a"})
	path := c.files(pack.Jobs)[0]
	record, err := os.ReadFile(path)
	must(t, err)
	c.remove("game")
	c.collect()
	must(t, os.WriteFile(path, record, 0o600))
	c.reindex()
	c.wantSound()
	if c.collect(); len(c.files(pack.Jobs)) > 0 || c.coordinator.Status().Library.Games > 0 {
		t.Error("the game is back")
	}
}

// garbage leaves one source pack and one module pack that are half dead.
func (c *cluster) garbage() (all []string) {
	c.startWorker(workerOptions{})
	all = shaders("a", 100)
	c.build("gone", all)
	c.build("kept", all[:50])
	c.remove("gone")
	return all
}

func TestCollectSparesWhatAJobComesToNeed(t *testing.T) {
	c := newCluster(t, time.Second)
	all := c.garbage()
	copying := c.store.hold("put", pack.Modules)
	var gc sync.WaitGroup
	gc.Go(func() { c.collect() })
	<-copying.arrived
	c.wantCounts(c.build("revived", all), wire.Counts{Unique: 100, Reused: 100, Modules: 100})
	close(copying.open)
	gc.Wait()
	c.wantExport("revived", all)
	c.wantSound()
	if n := c.storedBlobs(pack.Modules); n != 100 {
		t.Errorf("%d modules", n)
	}
}

func TestCollectSparesAnUpload(t *testing.T) {
	c := newCluster(t, time.Second)
	all := append(c.garbage(), "new")
	u := c.NewUpload(t.Context())
	defer u.Close()
	draft := draftOf(t, u, all)
	_, err := u.Submit(submission("flushes the upload"), draftOf(t, u, all[:1]))
	must(t, err)
	c.collect()
	job, err := u.Submit(submission("game"), draft)
	must(t, err)
	c.await(job)
	c.wantExport("game", all)
}

func TestCollectWaitsForAnExport(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := shaders("a", 10)
	c.build("game", codes)
	reading := c.store.hold("get", pack.Modules)
	var both sync.WaitGroup
	both.Go(func() { c.wantExport("game", codes) })
	<-reading.arrived
	c.remove("game")
	both.Go(func() { c.collect() })
	eventually(t, "gc has dropped the pack", func() bool { return c.coordinator.Status().Library.Modules == 0 })
	time.Sleep(100 * time.Millisecond) // room for a gc that does not wait to do its harm
	close(reading.open)
	if both.Wait(); len(c.files(pack.Modules)) > 0 {
		t.Error("the pack outlived the export")
	}
}

func TestAModuleCollectedUnderAShardIsBuiltAgain(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	c.build("gone", []string{"a"})
	c.remove("gone")
	storing := c.store.hold("put", pack.Modules)
	job := c.submit("game", []string{"a#the same module"})
	<-storing.arrived // having been told that the module exists
	c.collect()
	close(storing.open)
	c.wantCounts(c.await(job), wire.Counts{Unique: 1, Translated: 1, Modules: 1})
	c.wantExport("game", []string{"a#the same module"})
}

func TestTheNextCoordinatorFinishesADeletion(t *testing.T) {
	c := newCluster(t, time.Second)
	all := c.garbage()
	deleting := make(chan struct{}, 100)
	c.store.setHook(func(verb, key string) error {
		if kind, _, _ := pack.ParseKey(key); verb == "delete" && kind.IsPack() {
			deleting <- struct{}{}
			return pack.ErrDamaged // any error that the client does not repeat
		}
		return nil
	})
	if _, err := c.Collect(t.Context()); err == nil || len(deleting) == 0 {
		t.Fatal(err)
	}
	c.store.setHook(nil)
	c.reindex()
	if games, _ := c.Games(t.Context()); len(games) != 1 || c.storedBlobs(pack.Sources) != 50 {
		t.Errorf("games %+v, and %d shaders", games, c.storedBlobs(pack.Sources))
	}
	c.wantExport("kept", all[:50])
}

func TestRandomUpkeepBesideBuilds(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	stop := make(chan struct{})
	var upkeep, builders sync.WaitGroup
	upkeep.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(2 * time.Millisecond):
				c.collect()
			}
		}
	})
	for seed := range uint64(3) {
		builders.Go(func() {
			random, game := rand.New(rand.NewPCG(seed, 1)), fmt.Sprint("game", seed)
			for range 12 {
				var codes []string
				for range 40 {
					codes = append(codes, fmt.Sprintf("a%d#%d", random.IntN(60), random.IntN(2)))
				}
				if job := c.build(game, codes); job.Refused > 0 {
					t.Errorf("%+v", job)
				}
				if err := c.checkExport(game, contract.DefaultProfile, codes); err != nil {
					t.Error(err)
				}
				c.remove(game)
			}
		})
	}
	builders.Wait()
	close(stop)
	upkeep.Wait()
	c.wantSound()
}

func (c *cluster) repair() (found []wire.Problem) {
	c.t.Helper()
	result, err := c.Verify(c.t.Context(), true)
	must(c.t, err)
	for _, job := range result.Jobs {
		c.await(job)
	}
	return result.Problems
}

func TestRepair(t *testing.T) {
	harms := map[string]func(*testing.T, string){
		"start flipped": func(t *testing.T, path string) { flip(t, path, 5) },
		"end flipped":   func(t *testing.T, path string) { flip(t, path, -20) },
		"emptied":       func(t *testing.T, path string) { must(t, os.Truncate(path, 0)) },
		"deleted":       func(t *testing.T, path string) { must(t, os.Remove(path)) },
	}
	for _, kind := range []pack.Kind{pack.Modules, pack.Sources, pack.Lists, pack.Jobs, pack.Ends, pack.Jobs.Twin()} {
		t.Run(string(kind), func(t *testing.T) {
			c := newCluster(t, time.Second)
			c.startWorker(workerOptions{})
			codes := append(shaders("a", 50), "refuse this")
			c.build("game", codes)
			for name, harm := range harms {
				path := c.files(kind)[0]
				harm(t, path)
				result, err := c.Verify(t.Context(), false)
				if err != nil || len(result.Problems) == 0 || result.Problems[0].Object != kind.Key(filepath.Base(path)) {
					t.Fatalf("%s: %+v, %v", name, result, err)
				}
				if _, err := c.Collect(t.Context()); codeOf(err) != wire.Conflict {
					t.Errorf("%s: gc of a damaged store: %v", name, err)
				}
				c.repair()
				c.wantExport("game", codes)
				if kind == pack.Sources { // which only their dump can bring back
					c.wantCounts(c.build("game", codes), wire.Counts{Unique: 51, Reused: 50, Refused: 1, Modules: 50})
				}
				c.reindex()
				c.wantSound()
				c.wantExport("game", codes)
			}
		})
	}
}

func TestRepairWithNoIndex(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := shaders("a", 50)
	c.build("lost", []string{"b"})
	list := c.files(pack.Lists)[0]
	c.build("game", codes)
	flip(t, list, 0)
	for _, path := range c.files(pack.Modules) {
		must(t, os.Remove(path))
	}
	c.reindex()
	if _, err := c.Collect(t.Context()); codeOf(err) != wire.Conflict {
		t.Errorf("gc with a damaged list: %v", err)
	}
	found := c.repair()
	if !slices.ContainsFunc(found, func(p wire.Problem) bool { return p.Game == "lost" && p.Final }) ||
		!slices.ContainsFunc(found, func(p wire.Problem) bool { return p.Game == "game" && !p.Final }) {
		t.Errorf("found %+v", found)
	}
	c.wantSound()
	c.wantExport("game", codes)
}

func TestAnExportOfADamagedPackFails(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	c.build("game", []string{"a"})
	flip(t, c.files(pack.Modules)[0], 5)
	if err := c.checkExport("game", "", nil); codeOf(err) != wire.Broken {
		t.Fatal(err)
	}
}

func TestReindexRestoresEverything(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	job := c.build("game", append(shaders("a", 2500), "refuse this"), "vulkan1.1", "vulkan1.3")
	c.build("other", shaders("a", 10))
	observe := func() []any {
		games, gamesErr := c.Games(t.Context())
		report, reportErr := c.Report(t.Context(), "game", "", 5)
		status, jobErr := c.Job(t.Context(), job.ID)
		must(t, errors.Join(gamesErr, reportErr, jobErr))
		return []any{games, report, status, c.coordinator.Status().Library}
	}
	c.wantSound() // which waits for the spare of the last job's end
	before := observe()
	must(t, os.WriteFile(filepath.Join(c.dir, "store", "modules", "thumbs.db"), []byte("stray"), 0o600))
	if c.reindex(); !reflect.DeepEqual(before, observe()) {
		t.Errorf("before: %+v\nafter: %+v", before, observe())
	}
	c.wantSound()
}

// The listings of a large store are indexed a few at a time, and in no useful order.
func TestReindexFindsAResultWhoseModuleIsInALaterPack(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	const packs = 80
	var all []string
	for i := range packs {
		codes := []string{fmt.Sprint("a", i), fmt.Sprintf("a%d#shares the last pack's module", i-1)}
		c.build("game", codes)
		all = append(all, codes...)
	}
	c.reindex()
	c.collect()
	c.wantExport("game", all)
}
