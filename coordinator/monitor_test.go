package coordinator_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"shadercache/coordinator"
	"shadercache/coordinator/remote"
	"shadercache/translator/contract"
)

func (c *cluster) get(path string) (status int, body string) {
	response, err := http.Get("http://" + c.address + path)
	must(c.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(c.t, err)
	return response.StatusCode, string(data)
}

func (b *browser) want(selector string, phrases ...string) {
	b.t.Helper()
	var text string
	for _, phrase := range phrases {
		for deadline := time.Now().Add(time.Minute); !strings.Contains(text, phrase); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.t.Fatalf("%s does not show %q but %q", selector, phrase, text)
			}
			text = b.text(selector)
		}
	}
}

func TestThePageInABrowser(t *testing.T) {
	const (
		game   = `<script>document.title="ran"</script> "Q" & <b>A</b> #1?x=%20+'`
		file   = `dump/"><img src=x onerror=document.title='ran'></td>.dxbc`
		reason = `no <i>such</i> thing &amp;`
	)
	c := newCluster(t, time.Second)
	c.access = coordinator.Access{Tokens: map[coordinator.Role]string{coordinator.Reader: "reader", coordinator.Admin: "admin"}}
	c.restart()
	c.Client = remote.New(remote.Options{URL: "http://" + c.address, Token: "admin", Patience: time.Minute})
	b := startBrowser(t)
	b.open("http://anyone:reader@" + c.address + "/")
	b.want("main", "No jobs yet", "No workers", "The library is empty", "No shader was refused")

	// From here on, the page has to follow by itself.
	u := c.NewUpload(t.Context())
	defer u.Close()
	draft := draftOf(t, u, shaders(strings.Repeat("long ", 2000)+"#", 100))
	must(t, u.Add(draft, &contract.Shader{ISA: contract.DXBC, Code: []byte("refuse " + reason)}, file))
	job, err := u.Submit(submission(game), draft)
	must(t, err)
	b.want("#jobs", game+" waiting 101 0 of 101 Waiting for a worker: there are no workers", job.ID)

	c.startWorker(workerOptions{})
	c.await(job)
	c.build("plain", []string{"fine", "refuse " + reason + "#2", "refuse other#1", "refuse other#2", "refuse other#3"}, "vulkan1.3", "vulkan1.1")
	b.want("#jobs", game+" done 101 100 translated, 0 reused, 1 refused")
	b.want("#workers", "1 with 2 threads")
	b.want("#games", game+" 101 vulkan1.3 100 1 0 0 1 1.0 MB", "plain 5 vulkan1.1 1 4 0 0 1")
	b.want("#saved", "99%", "would take 1.0 MB")
	b.want("#refusals", "5 shaders 3 unsupported op other 1 game 2 unsupported op "+reason+" 2 games")
	eventually(t, "the page shows throughput", func() bool { return !strings.HasSuffix(b.text("#throughput"), "peak 0") })

	b.click("#games a")
	b.want("#refusals", "Refusals of "+game+" 1 shader")
	if text := b.text("#refusals"); strings.Contains(text, "other") || strings.Contains(text, file) {
		t.Errorf("one game's closed refusals show %q", text)
	}
	b.click("#refusals summary")
	c.build(game, []string{"refuse " + reason + "#3"})
	b.want("#refusals", "2 shaders", file+" 0x21 "+contract.Sum([]byte("refuse "+reason)).String())
	if title := b.evaluate("document.title"); title != game+" · shadercache" {
		t.Errorf("the title is %q", title)
	}
	if made := b.evaluate(`document.querySelectorAll("main :is(script, img, i, bdi *)").length`); made != "0" {
		t.Errorf("users' text made %s elements", made)
	}
	if complaints := b.complaints(); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}

	c.stopCoordinator()
	b.want("#stale", "does not answer")
	c.startCoordinator()
	eventually(t, "the page is live again", func() bool { return b.text("#stale") == "" })
}

func TestThePageOfAnUnknownGame(t *testing.T) {
	c := newCluster(t, time.Second)
	if status, page := c.get("/?game=%3Cu%3E"); status != http.StatusNotFound || !strings.Contains(page, "no such game") || strings.Contains(page, "<u>") {
		t.Errorf("%d: %s", status, page)
	}
}

func TestMetricsFollowABuild(t *testing.T) {
	c := newCluster(t, time.Second)
	want := func(lines ...string) {
		t.Helper()
		_, metrics := c.get("/metrics")
		for _, line := range lines {
			if !strings.Contains(metrics, "\nshadercache_"+line+"\n") {
				t.Errorf("no %s in:\n%s", line, metrics)
			}
		}
		if problems, err := promlint.New(strings.NewReader(metrics)).Lint(); err != nil || len(problems) > 0 {
			t.Errorf("promlint: %v, %v", problems, err)
		}
	}
	job := c.submit("game", []string{"a#1", "a#2", "b", "refuse this"})
	want(`jobs{state="waiting"} 1`, `translations_pending 4`, `workers{fits="true"} 0`, `shaders_uploaded_total 4`, `store_up 1`)
	c.startWorker(workerOptions{})
	c.await(job)
	want(`jobs{state="waiting"} 0`, `translations_pending 0`, `workers{fits="true"} 1`, `worker_threads 2`, `queue_up 1`,
		`translations_total{outcome="translated"} 3`, `translations_total{outcome="refused"} 1`, `library_modules 2`, `library_games 1`)
}

func TestHealthChecksTellWhatFails(t *testing.T) {
	c := newCluster(t, quickBeat)
	await := func(status int, body string) {
		t.Helper()
		eventually(t, "/readyz says "+body, func() bool {
			gotStatus, gotBody := c.get("/readyz")
			return gotStatus == status && gotBody == body+"\n"
		})
		if status, _ := c.get("/healthz"); status != http.StatusOK {
			t.Errorf("/healthz: %d", status)
		}
	}
	await(http.StatusOK, "ok")
	c.store.setHook(func(string, string) error { return errors.New("secret-bucket is away") })
	await(http.StatusServiceUnavailable, "the store is failing")
	c.store.setHook(nil)
	await(http.StatusOK, "ok")
	c.nats.Shutdown()
	await(http.StatusServiceUnavailable, "the queue is failing")
}

func TestOnlyHealthChecksNeedNoToken(t *testing.T) {
	c := newCluster(t, time.Second)
	access := coordinator.Access{Tokens: map[coordinator.Role]string{coordinator.Reader: "r"}}
	for path, open := range map[string]bool{"/": false, "/metrics": false, "/healthz": true, "/readyz": true} {
		if denied := c.serve(access, "GET", path, nil) == http.StatusUnauthorized; denied == open {
			t.Errorf("%s with no token: denied is %v", path, denied)
		}
		if status := c.serve(access, "GET", path, nil, "Authorization", "Bearer r"); status != http.StatusOK {
			t.Errorf("%s with the read token: %d", path, status)
		}
	}
}
