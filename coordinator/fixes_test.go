package coordinator_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shadercache/coordinator"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

func block(game string, codes ...string) wire.Fix {
	fix := wire.Fix{Game: game, Block: true}
	for _, code := range codes {
		fix.Shaders = append(fix.Shaders, wire.ShaderID(contract.Sum([]byte(code))))
	}
	return fix
}

func (c *cluster) submitAs(client *remote.Client, game string, codes []string, targets wire.Targets) (wire.Job, error) {
	u := client.NewUpload(c.t.Context())
	defer u.Close()
	return u.Submit(wire.Submission{Game: game, Targets: targets}, draftOf(c.t, u, codes))
}

func (c *cluster) submitFixed(game string, codes []string, fixes ...wire.Fix) wire.Job {
	c.t.Helper()
	job, err := c.submitAs(c.Client, game, codes, wire.Targets{Fixes: append(wire.Fixes{}, fixes...)})
	must(c.t, err)
	return job
}

// requireTokens makes the cluster's own client an administrator, and returns a submitter's.
func (c *cluster) requireTokens() *remote.Client {
	c.access.Tokens = map[coordinator.Role]string{coordinator.Submitter: "s", coordinator.Admin: "a"}
	c.restart()
	c.Client = remote.New(remote.Options{URL: "http://" + c.address, Patience: time.Minute, Token: "a"})
	return remote.New(remote.Options{URL: "http://" + c.address, Patience: time.Minute, Token: "s"})
}

func TestAFixOutlivesTheJobThatBroughtIt(t *testing.T) {
	for name, undo := range map[string]func(*cluster, wire.Job) error{
		"cancel":       func(c *cluster, j wire.Job) error { _, err := c.Cancel(c.t.Context(), j.ID); return err },
		"remove a job": func(c *cluster, j wire.Job) error { _, err := c.RemoveJob(c.t.Context(), j.ID); return err },
		"remove a game": func(c *cluster, j wire.Job) error {
			_, err := c.RemoveGame(c.t.Context(), j.Game)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, time.Second)
			codes := []string{"good", "bad", "worse"}
			c.submit("g", codes)
			must(t, undo(c, c.submitFixed("g", []string{"later"}, block("g", "bad"), block("", "worse"))))
			c.collect()
			c.reindex()
			c.startWorker(workerOptions{})
			c.build("g", codes)
			c.wantExport("g", []string{"good"})
		})
	}
}

func TestALiftedFixIsNamedAndStaysLifted(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := []string{"a", "b", "c"}
	quirk := wire.Fix{Game: "g", Quirks: []contract.Quirk{contract.ZeroSharedMemory}}
	c.await(c.submitFixed("g", codes, block("", "a", "b"), quirk))
	if job := c.await(c.submitFixed("g", codes, quirk, block("g", "b"), block("g", "a"))); job.Lifted != nil {
		t.Errorf("the same blocks, spelt otherwise, lift %v", job.Lifted)
	}
	job := c.await(c.submitFixed("g", codes, block("g", "b")))
	if want := []wire.Lift{{Quirk: "zero-shared-memory"}, {Shaders: 1, First: wire.ShaderID(contract.Sum([]byte("a")))}}; !slices.Equal(job.Lifted, want) {
		t.Errorf("lifted %v, want %v", job.Lifted, want)
	}
	if next := c.build("g", codes); next.Lifted != nil {
		t.Errorf("the next job lifts %v again", next.Lifted)
	}
	_, err := c.RemoveJob(t.Context(), job.ID)
	must(t, err)
	c.collect()
	c.reindex()
	c.wantExport("g", []string{"a", "c"})
	if records, lists := len(c.files(pack.Fixes)), len(c.files(pack.FixLists)); records != 1 || lists != 0 {
		t.Errorf("gc leaves %d records and %d lists of fixes", records, lists)
	}
}

func TestFixesForEveryGameAreStoredOnce(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	fix := block("", append(shaders("absent", 1000), "bad")...)
	for _, game := range shaders("game", 4) {
		c.await(c.submitFixed(game, []string{"good", "bad"}, fix, block(game, "other")))
	}
	c.collect()
	c.reindex()
	c.wantExport("game3", []string{"good"})
	copies := 0
	for _, path := range c.files("[a-r]*") { // all but the sources and the spares
		data, err := os.ReadFile(path)
		must(t, err)
		copies += bytes.Count(data, []byte(fix.Shaders[0].String()))
	}
	if copies != 1 {
		t.Errorf("the store has %d copies of the fix", copies)
	}
}

func TestALostFixIsNotALiftedOne(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes, fix := []string{"good", "bad"}, block("", "bad")
	c.build("g", codes)
	c.await(c.submitFixed("g", codes, fix))
	lose := func(kinds ...pack.Kind) {
		for _, kind := range kinds {
			must(t, os.Remove(c.files(kind)[0]))
		}
		c.reindex()
	}
	lose(pack.Fixes, pack.FixLists)
	c.wantExport("g", []string{"good"})

	lose(pack.FixLists.Twin())
	if err := c.checkExport("g", contract.DefaultProfile, codes); codeOf(err) != wire.Conflict {
		t.Errorf("with no copy of its fixes, the game's export gives %v", err)
	}
	c.await(c.submitFixed("g", codes, fix))
	c.wantExport("g", []string{"good"})
}

func formatOf(t *testing.T, path string) pack.Format {
	data, err := os.ReadFile(path)
	must(t, err)
	return pack.Format(binary.LittleEndian.Uint32(data[len(data)-pack.TrailerSize+4:]))
}

// inlineFixes rewrites a job as format 1 had it.
func (c *cluster) inlineFixes(job wire.Job, client, server wire.Fixes) {
	path := filepath.Join(c.dir, "store", pack.Jobs.Key(job.ID))
	data, err := os.ReadFile(path)
	must(c.t, err)
	listing, err := pack.Unseal(data)
	must(c.t, err)
	fixes, err := json.Marshal(map[string]wire.Fixes{"client": client, "server": server})
	must(c.t, err)
	listing = []byte(strings.TrimSuffix(string(listing), "}") + `,"fixes":` + string(fixes) + "}")
	must(c.t, os.WriteFile(path, pack.Seal(nil, listing), 0o600))
	must(c.t, os.RemoveAll(filepath.Join(c.dir, "store", "spares")))
}

func TestFixesInJobsOfFormat1StayInForce(t *testing.T) {
	c := newCluster(t, time.Second)
	c.startWorker(workerOptions{})
	codes := []string{"good", "bad", "worse"}
	c.build("fixed", codes)
	carrier, once := c.build("fixed", codes), c.build("lifted", codes)
	lifter := c.build("lifted", codes)
	c.stopCoordinator()
	if format := formatOf(t, c.files(pack.Leases)[0]); format != pack.FirstFormat {
		t.Errorf("a store with no fixes has format %d", format)
	}
	c.inlineFixes(carrier, wire.Fixes{block("fixed", "bad")}, wire.Fixes{block("", "worse")})
	c.inlineFixes(once, wire.Fixes{block("", "bad")}, nil)
	must(t, os.Remove(c.config.IndexPath))
	for _, kind := range []pack.Kind{pack.Fixes, pack.Jobs} { // the store fails at each step in turn
		c.store.setHook(func(verb, key string) error {
			if verb == "put" && strings.HasPrefix(key, kind.Key("")) {
				return errors.New("the store fails")
			}
			return nil
		})
		if _, err := coordinator.Open(t.Context(), c.config); err == nil {
			t.Fatalf("the migration wrote no %s", kind)
		}
	}
	c.store.setHook(nil)
	c.startCoordinator()
	for _, path := range append(c.files(pack.Jobs), c.files(pack.Jobs.Twin())...) {
		if data, err := os.ReadFile(path); err != nil || bytes.Contains(data, []byte(`"fixes"`)) {
			t.Errorf("%s still has fixes: %v", path, err)
		}
	}
	if verified, err := c.Verify(t.Context(), false); err != nil || slices.ContainsFunc(verified.Problems, func(p wire.Problem) bool { return p.Object != "" }) {
		t.Errorf("verify: %v, %v", verified.Problems, err)
	}
	if games, err := c.Games(t.Context()); err != nil || !slices.Equal(games[1].Jobs, []string{once.ID, lifter.ID}) {
		t.Errorf("games: %+v, %v", games, err)
	}
	for _, job := range []wire.Job{carrier, lifter} {
		_, err := c.RemoveJob(t.Context(), job.ID)
		must(t, err)
	}
	c.reindex()
	fixed, err := c.Fix(t.Context(), wire.FixRequest{})
	must(t, err)
	c.wantExport("fixed", []string{"good"})
	c.wantExport("lifted", codes)

	// An earlier release would overlook the fixes, so it must refuse the store, with or without its lease.
	c.stopCoordinator()
	for _, path := range []string{c.files(pack.Leases)[0], filepath.Join(c.dir, "store", pack.Jobs.Key(fixed.Jobs[0].ID))} {
		if format := formatOf(t, path); format != pack.FixesFormat {
			t.Errorf("%s has format %d", path, format)
		}
	}
}

func TestAQueuedSubmissionCannotUndoAFix(t *testing.T) {
	c := newCluster(t, time.Second)
	volunteer := c.requireTokens()
	c.startWorker(workerOptions{})
	codes := []string{"good", "bad"}
	c.build("g", codes)

	writing, errs := c.store.hold("put", pack.Fixes), make(chan error, 2)
	go func() {
		_, err := c.Fix(t.Context(), wire.FixRequest{Fixes: wire.Fixes{block("g", "bad")}})
		errs <- err
	}()
	<-writing.arrived
	go func() {
		_, err := c.submitAs(volunteer, "g", codes, wire.Targets{Fixes: wire.Fixes{}})
		errs <- err
	}()
	time.Sleep(300 * time.Millisecond) // for it to queue; if it comes later, it is refused just the same
	close(writing.open)
	if got := []wire.Code{codeOf(<-errs), codeOf(<-errs)}; !slices.Contains(got, wire.Forbidden) {
		t.Errorf("the two requests give %v", got)
	}
	c.wantExport("g", []string{"good"})
}
