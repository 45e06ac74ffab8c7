package coordinator_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

// keys returns those of the store's objects, but for the lease.
func (c *cluster) keys() (keys []string) {
	objects, err := c.store.List(c.t.Context(), "")
	must(c.t, err)
	for _, o := range objects {
		if !strings.HasPrefix(o.Key, pack.Leases.Key("")) {
			keys = append(keys, o.Key)
		}
	}
	return keys
}

// lose deletes objects or whole kinds while the coordinator is stopped.
func (c *cluster) lose(withIndex bool, keys ...string) {
	c.stopCoordinator()
	for _, key := range keys {
		must(c.t, os.RemoveAll(filepath.Join(c.dir, "store", key)))
	}
	if withIndex {
		must(c.t, os.Remove(c.config.IndexPath))
	}
	c.startCoordinator()
}

// wantLossNoticed expects verify to name an object, and gc to delete nothing.
func (c *cluster) wantLossNoticed(key string) {
	c.t.Helper()
	before := c.keys()
	result, err := c.Verify(c.t.Context(), false)
	if err != nil || !slices.ContainsFunc(result.Problems, func(p wire.Problem) bool { return p.Object == key }) {
		c.t.Errorf("without %s, verify gives %+v, %v", key, result.Problems, err)
	}
	if _, err := c.Collect(c.t.Context()); codeOf(err) != wire.Conflict || !slices.Equal(c.keys(), before) {
		c.t.Fatalf("without %s, gc gives %v and leaves %v of %v", key, err, c.keys(), before)
	}
}

func TestAnyLostRecordIsNoticedAndMended(t *testing.T) {
	c := newCluster(t, time.Second)
	cancelled := c.submit("game", shaders("cancelled", 3))
	_, err := c.Cancel(t.Context(), cancelled.ID)
	must(t, err)
	c.startWorker(workerOptions{})
	codes := shaders("a", 5)
	first := c.build("game", codes)
	c.build("twin", codes) // which has neither a list nor a pack of its own
	_, err = c.Rebuild(t.Context(), wire.Rebuild{Games: []string{"game"}, Targets: wire.Targets{Profiles: []string{"vulkan1.1"}}})
	must(t, err)
	must(t, c.checkExport("game", "vulkan1.1", codes))
	removed := c.build("game", shaders("removed", 3))
	_, err = c.RemoveJob(t.Context(), removed.ID)
	must(t, err)

	losses := [][]string{{pack.Jobs.Key(first.ID), pack.Ends.Key(first.ID)}}
	for _, key := range c.keys() {
		if kind, name, _ := pack.ParseKey(key); slices.Contains([]pack.Kind{pack.Jobs, pack.Ends, pack.Removals}, kind) && name != removed.ID {
			losses = append(losses, []string{key})
		}
	}
	whole := c.keys()
	for _, withIndex := range []bool{true, false} {
		for _, keys := range losses {
			c.lose(withIndex, keys...)
			c.wantLossNoticed(keys[0])
			c.wantExport("game", codes)
			if c.repair(); !slices.Equal(c.keys(), whole) {
				t.Fatalf("without %v, a repair leaves %v of %v", keys, c.keys(), whole)
			}
			c.wantSound()
		}
	}
	c.collect()
	c.wantExport("twin", codes)
	must(t, c.checkExport("game", "vulkan1.1", codes))
}

func TestAJobThatNeverBeganIsNotLostUnnoticed(t *testing.T) {
	c := newCluster(t, time.Second)
	job := c.submit("game", []string{"a"})
	c.lose(true, pack.Jobs.Key(job.ID))
	c.wantLossNoticed(pack.Jobs.Key(job.ID))
	c.startWorker(workerOptions{})
	c.wantExport("game", []string{"a"})
}

func TestLostSparesAreWrittenAgain(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	job := c.build("game", []string{"a"})
	c.lose(true, "spares", string(pack.Leases))
	c.wantSound()
	c.lose(true, pack.Jobs.Key(job.ID))
	c.wantExport("game", []string{"a"})
}

func TestAJobLostWithItsSpareIsGivenUpOnlyByRemove(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := shaders("a", 5)
	job := c.build("game", codes)
	key := pack.Jobs.Key(job.ID)
	backup, err := c.store.Get(t.Context(), key)
	must(t, err)
	for _, also := range []pack.Kind{pack.Ends, pack.Modules} { // either one tells of the job
		c.lose(true, key, "spares", string(also))
		c.repair()
		c.wantLossNoticed(key)
		must(t, c.store.Put(t.Context(), key, backup))
		c.restart()
		c.await(job)
		c.repair()
		c.wantExport("game", codes)
	}

	job = c.build("other", []string{"b"})
	c.lose(true, pack.Jobs.Key(job.ID), "spares")
	_, removeErr := c.RemoveJob(t.Context(), job.ID)
	_, collectErr := c.Collect(t.Context())
	must(t, errors.Join(removeErr, collectErr))
	if c.wantSound(); c.storedBlobs(pack.Sources) != len(codes) {
		t.Error("the shaders of the job that was given up remain")
	}
}

func TestCollectLosesNothingMoreWhenAPackOrListIsLost(t *testing.T) {
	for _, kind := range []pack.Kind{pack.Sources, pack.Modules, pack.Lists} {
		t.Run(string(kind), func(t *testing.T) {
			c := newCluster(t, time.Second)
			c.startWorker(workerOptions{})
			codes := shaders("a", 5)
			c.build("game", codes)
			key := kind.Key(filepath.Base(c.files(kind)[0]))
			backup, err := c.store.Get(t.Context(), key)
			must(t, err)
			c.lose(true, key)
			if result, err := c.Verify(t.Context(), false); err != nil || len(result.Problems) == 0 {
				t.Errorf("verify gives %+v, %v", result, err)
			}
			_, _ = c.Collect(t.Context()) // it may refuse
			must(t, c.store.Put(t.Context(), key, backup))
			c.wantSound()
			c.wantExport("game", codes)
		})
	}
}
