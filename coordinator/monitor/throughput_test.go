package monitor

import (
	"testing"
	"time"
)

func TestThroughputFollowsTheLastSeconds(t *testing.T) {
	var m meter
	at, total := time.Now(), int64(0)
	run := func(samples int, perSecond int64) {
		for range samples {
			at, total = at.Add(sampleInterval), total+perSecond*int64(sampleInterval/time.Second)
			m.add(sample{at, total})
		}
	}
	for _, step := range []struct {
		samples   int
		perSecond int64
		now, peak int
	}{
		{0, 0, 0, 0},
		{1, 700, 0, 0},
		{1, 700, 700, 700},
		{smoothing, 100, 100, 700},
		{1, 0, 80, 700},
		{2 * keptSamples, 30, 30, 30},
	} {
		run(step.samples, step.perSecond)
		if got := m.throughput(); got.Now != step.now || got.Peak != step.peak {
			t.Errorf("after %+v: %d now and %d at the peak", step, got.Now, got.Peak)
		}
	}
}
