package coordinator_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/coordinator/library"
	"shadercache/coordinator/monitor"
	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// A stage serves the page of a large, busy library that stands still until a test changes it.
type stage struct {
	url      string
	overview atomic.Pointer[library.Overview]
	// instead answers in the page's place, if it is set.
	instead atomic.Pointer[http.HandlerFunc]
}

func (s *stage) Status() wire.Status                  { return s.overview.Load().Status }
func (s *stage) Overview() (*library.Overview, error) { return s.overview.Load(), nil }
func (s *stage) Finished() int64                      { return 0 }

func newStage(t *testing.T) *stage {
	s := new(stage)
	s.overview.Store(largeLibrary())
	page := monitor.NewPage(t.Context(), s)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if instead := s.instead.Load(); instead != nil {
			(*instead)(w, r)
		} else if err := page.Write(w, r.URL.Query()); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/"
	return s
}

func (s *stage) change(edit func(*library.Overview)) {
	next := *s.overview.Load()
	next.Status.Jobs, next.Games = slices.Clone(next.Status.Jobs), slices.Clone(next.Games)
	edit(&next)
	s.overview.Store(&next)
}

func idOf(name string) contract.ID { return contract.Sum([]byte(name)) }

func causeOf(profile, kind, instruction, reason string, count int) wire.Cause {
	c := wire.Cause{Profile: profile, Kind: kind, Instruction: instruction, Reason: reason, Count: count}
	for i := range count {
		c.Shaders = append(c.Shaders, wire.Example{ID: idOf(fmt.Sprint(reason, i)), Name: fmt.Sprintf("dump/effect-%d.bin", i+1), Offset: 4 * i})
	}
	return c
}

// largeLibrary has 300 games and 30 jobs, of which the newest is running and the next has compiled.
func largeLibrary() *library.Overview {
	now := time.Now()
	device := wire.NameDevice(warm.Device{Name: "AMD Radeon RX 6800", Driver: "radv Mesa 22.3.6"})
	o := &library.Overview{UsedModuleBytes: 410e6, Status: wire.Status{
		Version: "1.0.0", Started: now.Add(-3 * time.Hour), ShardsRunning: 2, ShardsQueued: 14,
		Library: wire.Library{Games: 300, Shaders: 251_040, Modules: 198_312, StoredBytes: 690e6, SourceBytes: 230e6, CompiledBytes: 48e6},
		Workers: []wire.Worker{{ID: "5be1c0de5be1c0de", Host: "farm-1", Version: "1.0.0", Fits: true, Threads: 16, Joined: now, Devices: []wire.Device{device}}},
	}}
	names := []string{"Zone Runner", "apex", "Élan"}
	for i := range 297 {
		names = append(names, fmt.Sprintf("Racer %d", i+1))
	}
	for i, name := range names {
		built := 1000 + 7*i
		o.Games = append(o.Games, &library.GameOverview{Game: wire.Game{
			Name: name, Shaders: built, Updated: now.Add(-time.Duration(i) * time.Hour),
			Profiles: []wire.GameProfile{{Profile: "vulkan1.3", Built: built, Modules: built - 90, SPIRVBytes: 6000 * int64(built)}},
		}})
	}
	for _, name := range names[:30] {
		o.Status.Jobs = append(o.Status.Jobs, wire.Job{
			ID: idOf(name).String()[:16], Game: name, State: wire.Done, Seconds: 4.2, Counts: wire.Counts{Unique: 1000, Translated: 900, Reused: 100},
		})
	}

	running := &o.Status.Jobs[0]
	running.State, running.Progress = wire.Running, wire.Progress{Done: 400, Total: 1000}
	o.Games[0].Building = true
	o.Games[0].Causes = []wire.Cause{causeOf("vulkan1.3", "unsupported", "image_bvh_intersect_ray", "the profile has no ray queries", 60)}

	compiling := &o.Status.Jobs[1]
	compiling.Device, compiling.Counts = &device, wire.Counts{Unique: 900, Translated: 890, Reused: 3, Refused: 7, Failed: 2}
	compiled := o.Games[1]
	compiled.Profiles = append(compiled.Profiles, wire.GameProfile{Profile: "captured", Built: 300, Modules: 300, Pipelines: 900, SPIRVBytes: 2e6})
	compiled.Captured = wire.Captured{Runs: 12, Pipelines: 900}
	compiled.Variants = []wire.Variant{{ID: idOf("variant"), Name: "Dolphin 2407 (Vulkan 1.2)", Captured: compiled.Captured}}
	compiled.Compiled = []wire.Compiled{{Device: device, Pipelines: 900, Compiled: 893, Skipped: 5, Failed: 2, Bytes: 48e6}}
	compiled.DriverCauses = []wire.Cause{
		causeOf(device.Profile, wire.SkippedKind, "", "the device lacks shaderInt8", 5),
		causeOf(device.Profile, wire.FailedKind, "", "the driver crashed", 2),
	}
	return o
}
