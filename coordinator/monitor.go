package coordinator

import (
	"io"
	"net/http"

	"shadercache/coordinator/monitor"
	"shadercache/coordinator/wire"
)

// monitorRoutes are for people and for the programs that watch a service.
func (c *Coordinator) monitorRoutes() []route {
	page, metrics := monitor.NewPage(c.life, c), monitor.Metrics(c)
	return []route{
		{"GET /{$}", Reader, 0, func(w http.ResponseWriter, r *request) error { return page.Write(w, r.query("game")) }},
		{"GET /metrics", Reader, 0, func(w http.ResponseWriter, r *request) error {
			metrics.ServeHTTP(w, r.Request)
			return nil
		}},
		{"GET /healthz", Anyone, 0, check(func() error { return nil })},
		{"GET /readyz", Anyone, 0, check(c.ready)},
	}
}

// Finished returns how many translations have been committed since the start.
func (c *Coordinator) Finished() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.totals.Translated + c.totals.Refused
}

// ready names no host or bucket, since anyone may ask.
func (c *Coordinator) ready() error {
	if _, _, trouble, _ := c.store.health(); trouble != "" {
		return wire.Errorf(wire.Unavailable, "the store is failing")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.queue.trouble() != "" {
		return wire.Errorf(wire.Unavailable, "the queue is failing")
	}
	return nil
}

// check answers by itself, so that a probe every few seconds does not fill the log.
func check(healthy func() error) func(http.ResponseWriter, *request) error {
	return func(w http.ResponseWriter, _ *request) error {
		w.Header().Set("Cache-Control", "no-store")
		if err := healthy(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		} else {
			_, _ = io.WriteString(w, "ok\n") // a client that has gone needs no answer
		}
		return nil
	}
}
