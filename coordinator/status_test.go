package coordinator_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

// wantCurrent expects the status and the page to answer, and to show a game's job as running.
func (c *cluster) wantCurrent(game string, done int) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	eventually(c.t, "the status shows the job's progress", func() bool {
		status, err := c.Status(ctx)
		must(c.t, err)
		latest := status.Jobs[0]
		return latest.Game == game && latest.State == wire.Running && latest.Progress.Done == done
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+c.address, nil)
	must(c.t, err)
	reply, err := http.DefaultClient.Do(request)
	must(c.t, err)
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	if err != nil || !strings.Contains(string(page), game) {
		c.t.Errorf("the page lacks %s: %v", game, err)
	}
	_, err = c.Report(ctx, game, "", 1)
	must(c.t, err)
}

func TestAStoreThatBlocksStopsNeitherStatusNorShards(t *testing.T) {
	for name, blocked := range map[string]struct {
		verb    string
		kind    pack.Kind
		request func(*cluster)
	}{
		"gc's copy":     {"put", pack.Sources, func(c *cluster) { c.collect() }},
		"gc's lease":    {"put", pack.Leases, func(c *cluster) { c.collect() }},
		"gc's deletion": {"delete", pack.Lists, func(c *cluster) { c.collect() }},
		"verify":        {"get", pack.Lists, (*cluster).wantSound},
		"a removal":     {"put", pack.Removals, func(c *cluster) { c.remove("kept") }},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, time.Second)
			stopWorker := c.startWorker(workerOptions{})
			all := shaders("a", 100)
			c.build("gone", all)
			c.build("kept", all[:50])
			c.remove("gone")
			stopWorker()
			codes := shaders("b", wire.MaxShardShaders+1) // the last has a shard of its own
			job := c.submit("building", codes)

			held := c.store.hold(blocked.verb, blocked.kind)
			var request sync.WaitGroup
			request.Go(func() { blocked.request(c) })
			<-held.arrived
			c.wantCurrent("building", 0)
			last := newGate()
			c.startWorker(workerOptions{before: func(code string, _ func()) {
				if code == codes[wire.MaxShardShaders] {
					last.pass()
				}
			}})
			c.wantCurrent("building", wire.MaxShardShaders)

			close(last.open)
			close(held.open)
			request.Wait()
			c.await(job)
			c.wantExport("building", codes)
		})
	}
}
