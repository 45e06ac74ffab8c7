package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/cachefile"
	"shadercache/storage/mesa"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// deviceSlots lets one shard be fetched or stored while another is compiled.
const deviceSlots = 2

// A compiler runs the drivers of a worker's devices.
type compiler struct {
	pools map[wire.Lane]*warm.Pool
	// turn is held by one shard at a time, since each pool may use every thread and all the memory.
	turn    *semaphore.Weighted
	changed atomic.Pointer[error] // set once a device is no longer the one that was offered
}

func newCompiler() *compiler {
	return &compiler{pools: map[wire.Lane]*warm.Pool{}, turn: semaphore.NewWeighted(1)}
}

type outcomes map[*warm.Pipeline]warm.Outcome

// compile returns the shard's pack, or nil if there is nothing to store.
func (w *Worker) compile(ctx context.Context, shard *wire.Shard, inputs *pack.Reader, claim func(at int) error, report *wire.Report) ([]byte, error) {
	defer inputs.Close()
	pipelines, err := pipelinesOf(shard, inputs)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shard.Source, err)
	}
	found, err := w.compiler.run(ctx, shard, pipelines, claim)
	if err != nil {
		return nil, err
	}
	ids := map[*warm.Pipeline][]contract.ID{}
	var all []contract.ID
	for p, outcome := range found {
		for _, entry := range outcome.Entries {
			ids[p] = append(ids[p], contract.Sum(entry))
		}
		all = append(all, ids[p]...)
	}
	lacking, err := w.lackingBlobs(ctx, shard.Inbox, all)
	if err != nil {
		return nil, err
	}

	var builder pack.Builder
	for _, p := range pipelines {
		key, outcome := shard.Profile.BuildKey(&pack.Member{ID: p.ID()}), found[p]
		if slices.ContainsFunc(outcome.Entries, func(e mesa.Entry) bool { return len(e) > cachefile.MaxModuleSize }) {
			outcome.Entries, ids[p] = nil, nil // no cache could hold it, so players compile their own
		}
		switch reason := shorten(outcome.Reason); outcome.Verdict {
		case warm.Built:
			for i, id := range ids[p] {
				if lacking[id] {
					delete(lacking, id)
					builder.AddBlob(id, outcome.Entries[i], len(outcome.Entries[i]))
				}
			}
			builder.AddCompiled(key, ids[p])
		case warm.Skipped:
			builder.AddRefusal(key, &contract.Refusal{Kind: wire.SkippedPipeline, Reason: reason})
		case warm.Failed:
			w.log.Warn("the driver failed on a pipeline", "job", shard.Job, "pipeline", p.ID(), "device", shard.Profile.Name, "reason", outcome.Reason)
			builder.AddRefusal(key, &contract.Refusal{Kind: wire.FailedPipeline, Reason: reason})
		default:
			report.Failures = append(report.Failures, wire.Failure{Key: key, Reason: reason})
		}
	}
	return seal(&builder, shard, report), nil
}

func (c *compiler) run(ctx context.Context, shard *wire.Shard, pipelines []*warm.Pipeline, claim func(at int) error) (outcomes, error) {
	pool := c.pools[shard.Profile.Lane()]
	if pool == nil {
		return nil, fmt.Errorf("it has no device for %s", shard.Profile.Name)
	}
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.turn.Release(1)

	found := outcomes{}
	compile := func(some ...*warm.Pipeline) error {
		if err := pool.Compile(ctx, slices.Values(some), found.set); err != nil {
			return err
		}
		// A failure is final, and a machine's bad moment must not pass for one.
		failed := slices.DeleteFunc(slices.Clone(some), func(p *warm.Pipeline) bool { return found[p].Verdict != warm.Failed })
		return pool.Compile(ctx, slices.Values(failed), found.set)
	}
	var err error
	if shard.Careful {
		err = oneByOne(pipelines, claim, compile)
	} else {
		err = compile(pipelines...)
	}
	if err != nil {
		return nil, err
	}
	return found, c.confirm(ctx, pool)
}

func (o outcomes) set(p *warm.Pipeline, outcome warm.Outcome) { o[p] = outcome }

// oneByOne announces each pipeline first, since one may bring down the whole machine.
func oneByOne(pipelines []*warm.Pipeline, claim func(at int) error, compile func(...*warm.Pipeline) error) error {
	for i, p := range pipelines {
		if err := claim(i + 1); err != nil {
			return errors.Join(errUnwanted, err)
		}
		if err := compile(p); err != nil {
			return err
		}
	}
	return claim(0)
}

// confirm keeps what an upgraded driver has compiled from being stored under the old one's identity.
func (c *compiler) confirm(ctx context.Context, pool *warm.Pool) error {
	now, err := pool.Identify(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", pool.Device.Description(), err)
	}
	if now == pool.Device {
		return nil
	}
	err = fmt.Errorf("%s has become %s, and only a restart offers that", wire.NameDevice(pool.Device), wire.NameDevice(now))
	c.changed.Store(&err)
	return err
}

// pipelinesOf returns the shard's pipelines in the order of its list. They are part of the pack.
func pipelinesOf(shard *wire.Shard, inputs *pack.Reader) ([]*warm.Pipeline, error) {
	objects := make(capture.Objects, inputs.Blobs())
	for row := range inputs.Blobs() {
		object, err := inputs.Blob(row)
		if err != nil {
			return nil, err
		}
		objects[inputs.BlobID(row)] = object
	}
	rows := make(map[contract.ID]int, inputs.Results())
	for row := range inputs.Results() {
		rows[inputs.ResultKey(row)] = row
	}

	var pipelines []*warm.Pipeline
	for m := range shard.Members.All() {
		row, listed := rows[m.ID]
		if !listed {
			return nil, fmt.Errorf("%w: it lacks the pipeline %v", pack.ErrDamaged, m.ID)
		}
		detail, err := inputs.Detail(row)
		if err != nil {
			return nil, err
		}
		var input wire.Input
		if err := json.Unmarshal(detail, &input); err != nil {
			return nil, err
		}
		object, _ := inputs.ResultModule(row)
		pipelines = append(pipelines, &warm.Pipeline{Variant: objects[input.Variant], Object: objects[object], Objects: objects, Needs: input.Needs})
	}
	return pipelines, nil
}
