package coordinator_test

import (
	"testing"
	"time"

	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
)

func (c *cluster) replaceAs(client *remote.Client, game string, codes []string) (wire.Job, error) {
	u := client.NewUpload(c.t.Context())
	defer u.Close()
	return u.Submit(wire.Submission{Game: game, Replace: true}, draftOf(c.t, u, codes))
}

func TestAReplacementCountsOnlyOnceItIsDone(t *testing.T) {
	c := newCluster(t, time.Second)
	old, patched := shaders("old", 3), shaders("patched", 2)
	stop := c.startWorker(workerOptions{})
	c.build("g", old)
	stop()
	cancelled, err := c.replaceAs(c.Client, "g", patched)
	must(t, err)
	_, err = c.Cancel(t.Context(), cancelled.ID)
	must(t, err)
	c.collect()
	c.wantExport("g", old)

	job, err := c.replaceAs(c.Client, "g", patched)
	must(t, err)
	c.reindex()
	_, err = c.Rename(t.Context(), wire.Rename{From: "g", To: "renamed while it runs"})
	must(t, err)
	c.startWorker(workerOptions{})
	c.await(job)
	c.collect()
	c.reindex()
	c.wantExport("renamed while it runs", patched)
	c.wantSound()
}

func TestOnlyAnAdministratorReplacesOrRenames(t *testing.T) {
	c := newCluster(t, time.Second)
	volunteer := c.requireTokens()
	c.submit("g", shaders("old", 1))
	_, replacing := c.replaceAs(volunteer, "g", shaders("new", 1))
	_, renaming := volunteer.Rename(t.Context(), wire.Rename{From: "g", To: "h"})
	if codeOf(replacing) != wire.Forbidden || codeOf(renaming) != wire.Forbidden {
		t.Errorf("got %v and %v", replacing, renaming)
	}
}
