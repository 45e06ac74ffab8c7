package coordinator_test

import (
	"strings"
	"testing"

	"shadercache/coordinator"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/storage/playlog"
)

// A submitter need not have used our reader of logs.
func TestTheCoordinatorChecksPlaysItself(t *testing.T) {
	c := newCluster(t, coordinator.DefaultHeartbeat)
	u := c.NewUpload(t.Context())
	defer u.Close()
	draft := new(remote.Draft)
	must(t, draft.Plays.AddUse(&playlog.Use{Description: []byte("\x01\x00\x00\x00 and no more")}))
	if _, err := u.Submit(submission("game"), draft); codeOf(err) != wire.Invalid || !strings.Contains(err.Error(), "pipeline 0") {
		t.Errorf("got %v", err)
	}
	if stored := c.files(pack.Plays); len(stored) > 0 {
		t.Errorf("it stored %q", stored)
	}
}
