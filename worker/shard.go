package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

const (
	// maxReason keeps the failures of a whole shard within one NATS message.
	maxReason = 300
	// troubleBeats is how long a worker that cannot use the store leaves shards to others.
	troubleBeats = 3
)

// handle keeps to the order that loses nothing: store the pack, report it, then acknowledge.
func (w *Worker) handle(running context.Context, message jetstream.Msg) {
	shard, err := wire.Decode[wire.Shard](message.Data())
	var report *wire.Report
	if err == nil {
		report, err = w.work(running, shard, message)
	}
	// A lost acknowledgement brings a second delivery, whose claim is refused.
	if running.Err() != nil {
		_ = message.Nak()
		return
	}
	_ = message.Ack()
	switch {
	case err != nil:
		w.log.Debug("shard dropped", "shard", shard.ID, "error", err)
	case report.Trouble != "":
		w.log.Warn("shard returned", "job", shard.Job, "shard", shard.ID, "trouble", report.Trouble)
		sleep(running, troubleBeats*w.pace())
	}
}

func (w *Worker) work(running context.Context, shard *wire.Shard, message jetstream.Msg) (*wire.Report, error) {
	ctx, drop := context.WithCancel(running)
	defer drop()
	token := pack.NewName()
	claim := func(at int) error {
		return w.seek(ctx, shard.Inbox.Claims(), wire.Encode(&wire.Claim{Shard: shard.ID, Worker: w.identity.Worker, Token: token, At: at}))
	}
	if err := claim(0); err != nil {
		return nil, err
	}
	h := &holding{message: message, drop: drop}
	w.mu.Lock()
	w.held[shard.ID] = h
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.held, shard.ID)
	}()

	started := time.Now()
	report := &wire.Report{Shard: shard.ID, Token: token}
	if err := w.build(ctx, shard, h, claim, report); ctx.Err() != nil || errors.Is(err, errUnwanted) {
		return nil, cmp.Or(err, ctx.Err())
	} else if err != nil {
		*report = wire.Report{
			Shard: shard.ID, Token: token, SourceLost: pack.IsLost(err),
			Trouble: fmt.Sprintf("worker %s on %s: %v", w.identity.Worker, w.identity.Host, err),
		}
		if errors.As(err, new(storeError)) {
			report.Trouble = "the store, for " + report.Trouble
		}
	}
	encoded := wire.Encode(report)
	if int64(len(encoded)) > w.conn.MaxPayload() {
		report.Listing = nil
		encoded = wire.Encode(report)
	}
	err := w.seek(ctx, shard.Inbox.Reports(), encoded)
	w.log.Debug("shard reported", "job", shard.Job, "shard", shard.ID, "bytes", report.Size, "seconds", time.Since(started).Seconds())
	return report, err
}

// build translates or compiles a shard, stores its pack and fills in the report.
func (w *Worker) build(ctx context.Context, shard *wire.Shard, h *holding, claim func(at int) error, report *wire.Report) error {
	var sources *pack.Reader
	err := h.request(func() (err error) {
		sources, err = pack.Fetch(ctx, w.config.Store, shard.Source)
		return err
	})
	if err != nil {
		return err
	}
	work := w.translate
	if shard.Profile.Device != nil {
		work = w.compile
	}
	object, err := work(ctx, shard, sources, claim, report)
	if err != nil || object == nil {
		return err
	}
	return h.request(func() error { return w.config.Store.Put(ctx, shard.Profile.ResultKind().Key(shard.ID), object) })
}

// translate returns the shard's pack, or nil if there is nothing to store.
func (w *Worker) translate(ctx context.Context, shard *wire.Shard, sources *pack.Reader, claim func(at int) error, report *wire.Report) ([]byte, error) {
	if err := w.unpacked.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer w.unpacked.Release(1)
	tasks, err := tasksOf(shard, sources)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shard.Source, err)
	}
	b := &batch{tasks: tasks, profile: &shard.Profile.Profile, captured: shard.Profile.Captured, timeout: w.config.Timeout}
	if shard.Profile.External != nil {
		if b.command = w.commands[shard.Profile.Lane()]; b.command == nil {
			return nil, fmt.Errorf("it has no command for the profile %s", shard.Profile.Name)
		}
		b.timeout += b.command.Timeout // which the command keeps to by itself
	}
	if shard.Careful {
		b.announce = claim
	}
	if err := w.pool.run(ctx, b); err != nil {
		return nil, err
	}
	if !b.abandoned { // or a goroutine may still be reading
		sources.Close()
	}

	var modules []contract.ID
	for i := range tasks {
		if tasks[i].packed != nil {
			modules = append(modules, tasks[i].module)
		}
	}
	lacking, err := w.lackingBlobs(ctx, shard.Inbox, modules)
	if err != nil {
		return nil, err
	}
	var builder pack.Builder
	for i := range tasks {
		switch t := &tasks[i]; {
		case t.refusal != nil:
			builder.AddRefusal(t.key, t.refusal)
		case t.failure != "":
			w.log.Error("translation failed", "job", shard.Job, "shader", t.id, "profile", shard.Profile.Name, "reason", t.failure)
			report.Failures = append(report.Failures, wire.Failure{Key: t.key, Reason: shorten(t.failure)})
		case t.packed != nil:
			if lacking[t.module] {
				delete(lacking, t.module)
				builder.AddBlob(t.module, t.packed, t.size)
			}
			builder.AddResult(t.key, t.module, t.detail)
			t.outcome = outcome{}
		}
	}
	return seal(&builder, shard, report), nil
}

// seal returns nil for a pack with nothing in it.
func seal(builder *pack.Builder, shard *wire.Shard, report *wire.Report) []byte {
	if builder.Rows() == 0 {
		return nil
	}
	object, listing := builder.Finish(shard.Job)
	report.Size, report.Listing = int64(len(object)), listing
	return object
}

// tasksOf puts the shaders in the order of the dump, where neighbours are alike and so
// compress well together.
func tasksOf(shard *wire.Shard, sources *pack.Reader) ([]task, error) {
	if err := sources.Preload(); err != nil {
		return nil, err
	}
	rows := make(map[contract.ID]int, sources.Blobs())
	for row := range sources.Blobs() {
		rows[sources.BlobID(row)] = row
	}
	type placed struct {
		pack.Member
		row, number int
	}
	var members []*placed
	for m := range shard.Members.All() {
		row, ok := rows[m.ID]
		if !ok {
			return nil, fmt.Errorf("%w: it lacks the shader %v", pack.ErrDamaged, m.ID)
		}
		members = append(members, &placed{*m, row, len(members) + 1})
	}
	slices.SortFunc(members, func(a, b *placed) int { return cmp.Or(a.row-b.row, a.number-b.number) })

	tasks := make([]task, len(members))
	for i, m := range members {
		code, err := sources.Blob(m.row)
		if err != nil {
			return nil, err
		}
		t := &tasks[i]
		t.id, t.key, t.number = m.ID, shard.Profile.BuildKey(&m.Member), m.number
		treatment := shard.Profile.Treatments.Of(m.ID)
		t.shader, t.blocked = contract.Shader{ISA: m.ISA, Stage: m.Stage, Code: code, Quirks: treatment.Quirks.For(m.Stage)}, treatment.Refusal()
		if len(m.State) > 0 {
			t.shader.State = m.State
		}
	}
	return tasks, nil
}

// lackingBlobs asks, once for the shard, which modules or cache entries the store does not have yet.
func (w *Worker) lackingBlobs(ctx context.Context, inbox wire.Inbox, blobs []contract.ID) (map[contract.ID]bool, error) {
	lacking := make(map[contract.ID]bool, len(blobs))
	var ids []byte
	for _, id := range blobs {
		if !lacking[id] {
			lacking[id], ids = true, append(ids, id[:]...)
		}
	}
	if len(ids) == 0 {
		return lacking, nil
	}
	answer, err := w.ask(ctx, inbox.Modules(), ids)
	if err != nil {
		return nil, errors.Join(errUnwanted, err)
	}
	for i, lacks := range answer[:min(len(answer), len(lacking))] {
		if lacks == 0 {
			delete(lacking, contract.ID(ids[i*len(contract.ID{}):]))
		}
	}
	return lacking, nil
}

// shorten returns the first line of a reason, as valid text of a bounded size.
func shorten(reason string) string {
	reason, _, _ = strings.Cut(reason, "\n")
	return strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
}
