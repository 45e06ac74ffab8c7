package coordinator

import (
	"io"
	"net/http"

	"shadercache/coordinator/library"
	"shadercache/coordinator/monitor"
	"shadercache/coordinator/wire"
)

// monitorRoutes are for people and for the programs that watch a service.
func (c *Coordinator) monitorRoutes() []route {
	page, metrics := monitor.NewPage(c.life, c), monitor.Metrics(c)
	return []route{
		{"GET /{$}", Reader, 0, func(w http.ResponseWriter, r *request) error { return page.Write(w, r.URL.Query()) }},
		{"GET /metrics", Reader, 0, func(w http.ResponseWriter, r *request) error {
			metrics.ServeHTTP(w, r.Request)
			return nil
		}},
		{"GET /healthz", Anyone, 0, check(func() error { return nil })},
		{"GET /readyz", Anyone, 0, check(c.ready)},
	}
}

// Status returns how the coordinator stands. It waits for neither the store nor the disk.
func (c *Coordinator) Status() wire.Status {
	status := c.serviceStatus()
	c.library.Describe(&status)
	return status
}

// Overview returns all that the page shows.
func (c *Coordinator) Overview() (*library.Overview, error) {
	return c.library.Overview(c.serviceStatus())
}

// serviceStatus leaves out the library's part.
func (c *Coordinator) serviceStatus() wire.Status {
	status := wire.Status{Version: c.config.Version, Started: c.started}
	c.scheduler.Describe(&status)
	status.Totals.StoreRequests, status.Totals.StoreErrors = c.store.counts()
	status.StoreTrouble, _ = c.store.trouble()
	return status
}

// Finished returns how many translations have been committed since the start.
func (c *Coordinator) Finished() int64 {
	totals := c.scheduler.Totals()
	return totals.Translated + totals.Refused
}

// ready names no host or bucket, since anyone may ask.
func (c *Coordinator) ready() error {
	if trouble, _ := c.store.trouble(); trouble != "" {
		return wire.Errorf(wire.Unavailable, "the store is failing")
	}
	if c.scheduler.QueueTrouble() != "" {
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
