package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"shadercache/coordinator/wire"
)

// Metrics serves a coordinator's status, and its process's, to Prometheus. No label holds a
// game or a worker, so the number of series is fixed.
func Metrics(source Source) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(statusCollector{source}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type statusCollector struct{ source Source }

// Describe is empty so that registering takes no snapshot.
func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (c statusCollector) Collect(out chan<- prometheus.Metric) {
	family := func(kind prometheus.ValueType, name, help string, label ...string) func(int64, ...string) {
		description := prometheus.NewDesc("shadercache_"+name, help, label, nil)
		return func(value int64, label ...string) {
			out <- prometheus.MustNewConstMetric(description, kind, float64(value), label...)
		}
	}
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	s := c.source.Status()
	family(gauge, "build_info", "The coordinator's version and its translator's.", "version", "translator")(1, s.Version, string(wire.BuiltinLane()))
	family(gauge, "store_up", "Whether the store answers.")(one(s.StoreTrouble == ""))
	family(gauge, "queue_up", "Whether NATS answers.")(one(s.QueueTrouble == ""))

	var running, waiting, pending, fitting, threads int64
	for _, j := range s.Jobs {
		if j.State == wire.Running {
			running, waiting = running+one(j.Waiting == ""), waiting+one(j.Waiting != "")
			pending += int64(j.Progress.Total - j.Progress.Done)
		}
	}
	for _, w := range s.Workers {
		fitting += one(w.Fits)
		threads += one(w.Fits) * int64(w.Threads)
	}
	jobs := family(gauge, "jobs", "Unfinished jobs. One that is waiting lacks a worker, the store or the queue.", "state")
	jobs(running, "running")
	jobs(waiting, "waiting")
	family(gauge, "translations_pending", "Translations that unfinished jobs still need.")(pending)
	shards := family(gauge, "shards", "Shards that have been released to workers.", "state")
	shards(int64(s.ShardsQueued), "queued")
	shards(int64(s.ShardsRunning), "running")
	workers := family(gauge, "workers", "Live workers, by whether their translator is the coordinator's.", "fits")
	workers(fitting, "true")
	workers(int64(len(s.Workers))-fitting, "false")
	family(gauge, "worker_threads", "Threads of the workers that fit.")(threads)

	l := s.Library
	family(gauge, "library_games", "Games in the library.")(int64(l.Games))
	family(gauge, "library_shaders", "Distinct shaders in the store.")(int64(l.Shaders))
	family(gauge, "library_modules", "Distinct modules in the store.")(int64(l.Modules))
	objects := family(gauge, "store_objects", "Objects of the store. One that is lost is missing or damaged.", "state")
	objects(int64(l.Objects), "sound")
	objects(int64(l.LostObjects), "lost")
	stored := family(gauge, "store_bytes", "Size of the store's sound objects.", "kind")
	stored(l.SourceBytes, "sources")
	stored(l.ModuleBytes, "modules")
	stored(l.CompiledBytes, "compiled")
	stored(l.StoredBytes-l.SourceBytes-l.ModuleBytes-l.CompiledBytes, "records")

	t := s.Totals
	family(counter, "shaders_uploaded_total", "Shaders that were new to the store.")(t.Uploaded)
	translations := family(counter, "translations_total", "Translations, one for each shader and profile.", "outcome")
	translations(t.Translated, "translated")
	translations(t.Refused, "refused")
	translations(t.Failed, "failed")
	family(counter, "shards_committed_total", "Shards whose results were committed.")(t.Shards)
	family(counter, "shards_retried_total", "Shards that a worker lost or returned.")(t.ShardsRetried)
	family(counter, "jobs_done_total", "Jobs that ran to their end.")(t.Jobs)
	family(counter, "store_requests_total", "The coordinator's own requests to the store.")(t.StoreRequests)
	family(counter, "store_errors_total", "Those of its requests that failed.")(t.StoreErrors)
}

func one(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
