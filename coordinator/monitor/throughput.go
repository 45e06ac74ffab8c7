package monitor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	sampleInterval = 2 * time.Second
	keptSamples    = 150
	// smoothing is how many intervals a rate is taken over, since results come a shard at a time.
	smoothing = 5
)

type sample struct {
	at    time.Time
	total int64
}

// A meter remembers a growing total over the last few minutes.
type meter struct {
	mu      sync.Mutex
	samples []sample
}

func (m *meter) watch(ctx context.Context, total func() int64) {
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	for {
		m.add(sample{time.Now(), total()})
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (m *meter) add(s sample) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.samples = append(m.samples[max(0, len(m.samples)-keptSamples):], s)
}

// A throughput is in translations a second.
type throughput struct {
	Now, Peak int
	// Points outline the area under the rate, in a box of 100 by 100 with the present at its right.
	Points string
}

func (m *meter) throughput() throughput {
	m.mu.Lock()
	defer m.mu.Unlock()
	rates := make([]float64, keptSamples)
	for i := 1; i < len(m.samples); i++ {
		from, to := m.samples[max(0, i-smoothing)], m.samples[i]
		rates[keptSamples-len(m.samples)+i] = float64(to.total-from.total) / to.at.Sub(from.at).Seconds()
	}
	peak := slices.Max(rates)
	var points strings.Builder
	for i, rate := range rates {
		fmt.Fprintf(&points, "%.1f,%.1f ", 100*float64(i)/(keptSamples-1), 100-95*rate/max(peak, 1))
	}
	return throughput{int(rates[keptSamples-1] + 0.5), int(peak + 0.5), "0,100 " + points.String() + "100,100"}
}
