//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"shadercache/internal/testsupport/cluster"
	"shadercache/storage/pack"
)

// packLatency makes a shard take long enough for a fault to find it under way, at no cost in CPU.
const packLatency = 80 * time.Millisecond

func isPack(r *http.Request) bool {
	return slices.ContainsFunc([]pack.Kind{pack.Sources, pack.Modules, pack.Inputs, pack.Compiled}, func(kind pack.Kind) bool {
		return strings.Contains(r.URL.Path, kind.Key(""))
	})
}

func slowly(r *http.Request, forward func() cluster.Reply) cluster.Reply {
	if isPack(r) && r.Header.Get("Range") == "" && r.Method != http.MethodDelete {
		time.Sleep(packLatency)
	}
	return forward()
}

// A spoiler is a cluster.Meddler that is told a number to pick its variant by, and reports
// whether it did harm.
type spoiler func(r *http.Request, forward func() cluster.Reply, turn int) (cluster.Reply, bool)

// packWeight is how many other requests count as one for a pack. They must count for
// something, since every user may be stuck on one.
const packWeight = 4

// spoil returns once the given number of requests for packs have been harmed.
func (r *run) spoil(ctx context.Context, choice, enough int, spoiler spoiler) (repair, error) {
	var turns, harmed atomic.Int64
	r.Proxy.Meddle(func(request *http.Request, forward func() cluster.Reply) cluster.Reply {
		reply, harm := spoiler(request, forward, choice+int(turns.Add(1)))
		if harm && isPack(request) {
			harmed.Add(packWeight)
		} else if harm {
			harmed.Add(1)
		}
		return reply
	})
	end := func() error {
		r.Proxy.Meddle(slowly)
		return nil
	}
	return end, cluster.Await(ctx, "requests to be spoiled", func() bool { return harmed.Load() >= int64(enough*packWeight) })
}

// failRequests goes on for longer than a client's own retries. Half of the requests take
// effect all the same.
func (r *run) failRequests(ctx context.Context, choice int) (repair, error) {
	return r.spoil(ctx, choice, 24, func(_ *http.Request, forward func() cluster.Reply, turn int) (cluster.Reply, bool) {
		if turn%2 == 0 {
			forward()
		}
		status, code := http.StatusInternalServerError, "InternalError"
		if turn%3 == 0 {
			status, code = http.StatusServiceUnavailable, "SlowDown"
		}
		return cluster.Reply{Status: status, Body: fmt.Appendf(nil, "<Error><Code>%s</Code><Message>injected</Message></Error>", code)}, true
	})
}

// stallRequests answers nothing. Half of the requests take effect at once, and the rest some
// time after their clients have given up and tried again.
func (r *run) stallRequests(ctx context.Context, choice int) (repair, error) {
	return r.spoil(ctx, choice, 1, func(request *http.Request, forward func() cluster.Reply, turn int) (cluster.Reply, bool) {
		if turn%2 == 0 {
			forward()
		}
		<-request.Context().Done()
		if turn%2 != 0 {
			time.AfterFunc(s3Timeout+time.Duration(turn%20)*heartbeat, func() { forward() })
		}
		return cluster.Reply{}, true
	})
}

// cutReplies lets every request take effect, and loses the reply or the end of its body.
func (r *run) cutReplies(ctx context.Context, choice int) (repair, error) {
	return r.spoil(ctx, choice, 12, func(_ *http.Request, forward func() cluster.Reply, turn int) (cluster.Reply, bool) {
		reply := forward()
		if len(reply.Body) == 0 {
			return cluster.Reply{}, true
		}
		reply.Body, reply.Cut = reply.Body[:len(reply.Body)*(turn%8)/8], true
		return reply, true
	})
}

func (r *run) fillStoreDisk(ctx context.Context, choice int) (repair, error) {
	if err := r.storeDisk.fill(); err != nil {
		return nil, err
	}
	end, err := r.spoil(ctx, choice, 10, func(request *http.Request, forward func() cluster.Reply, _ int) (cluster.Reply, bool) {
		reply := slowly(request, forward)
		return reply, request.Method == http.MethodPut && reply.Status >= http.StatusInternalServerError
	})
	return func() error { return cmp.Or(r.storeDisk.free(), end()) }, err
}
