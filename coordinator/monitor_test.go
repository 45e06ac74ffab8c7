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
)

func (c *cluster) get(path string) (status int, body string) {
	response, err := http.Get("http://" + c.address + path)
	must(c.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(c.t, err)
	return response.StatusCode, string(data)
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
