package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/storage/plays"
	"shadercache/translator/container"
	"shadercache/translator/contract"
)

const (
	// chunkSize is how much code waits for one question of what the coordinator lacks.
	chunkSize       = 2 << 20
	chunksInFlight  = 3
	parallelUploads = 2
)

// An Upload sends the sources that the coordinator lacks while dumps are being read, and
// then submits jobs for them as one batch. It is for one goroutine.
type Upload struct {
	client *Client
	ctx    context.Context
	id     string
	seen   map[contract.ID]struct{}
	sent   atomic.Int64

	filling *chunk
	free    chan *chunk
	// These exist from the first shader after a flush until the next flush.
	full    chan *chunk
	sending *errgroup.Group
	failed  context.Context
}

type chunk struct {
	ids, code []byte
	ends      []int
	homes     []pack.Kind
}

// NewUpload returns an upload that must be closed.
func (c *Client) NewUpload(ctx context.Context) *Upload {
	u := &Upload{client: c, ctx: ctx, id: pack.NewName(), seen: map[contract.ID]struct{}{}, free: make(chan *chunk, chunksInFlight)}
	for range chunksInFlight - 1 {
		u.free <- new(chunk)
	}
	u.filling = new(chunk)
	return u
}

// Check returns the error that a submission's game or profiles would get, before any upload.
// The game is empty if it is not yet known.
func (c *Client) Check(ctx context.Context, game string, targets wire.Targets) error {
	_, err := post[[]wire.Profile](ctx, c, "/v1/check", wire.Submission{Game: game, Targets: targets})
	return err
}

// Add copies a shader, and notes it in a draft under the name that its dump gives it.
func (u *Upload) Add(draft *Draft, shader *contract.Shader, name string) error {
	if len(shader.State) > pack.MaxStateSize {
		return fmt.Errorf("%s: its state has %d bytes, and the limit is %d", name, len(shader.State), pack.MaxStateSize)
	}
	// With the stage in the list, a game's quirk changes the keys of its compute shaders alone.
	m := pack.Member{ID: contract.Sum(shader.Code), ISA: shader.ISA, Stage: container.StageOf(shader), State: shader.State, Name: []byte(fitName(name))}
	if m.Captured() != 0 { // a play log may claim any instruction set
		m.ISA = contract.ISAUnknown
	}
	return u.add(draft, &m, shader.Code)
}

// AddObject copies an object of a capture, and notes it in a draft that has no guest shaders.
func (u *Upload) AddObject(draft *Draft, id contract.ID, o capture.Object) error {
	m := pack.CapturedMember(id, o.Kind())
	if o.Kind() == capture.VariantKind {
		variant, err := o.Variant()
		if err != nil {
			return err
		}
		m.Name = []byte(fitName(variant.String()))
	}
	return u.add(draft, &m, o)
}

// fitName keeps the end of a name, which says most.
func fitName(name string) string {
	if len(name) > pack.MaxNameSize {
		return strings.ToValidUTF8(name[len(name)-pack.MaxNameSize:], "")
	}
	return name
}

func (u *Upload) add(draft *Draft, m *pack.Member, code []byte) error {
	draft.add(m)
	if _, ok := u.seen[m.ID]; ok {
		return nil
	}
	u.seen[m.ID] = struct{}{}
	c := u.filling
	c.ids, c.code, c.homes = append(c.ids, m.ID[:]...), append(c.code, code...), append(c.homes, m.Home())
	if c.ends = append(c.ends, len(c.code)); len(c.code) < chunkSize && len(c.ends) < wire.MaxShardShaders {
		return nil
	}
	return u.handOver()
}

func (u *Upload) handOver() error {
	if u.full == nil {
		u.full = make(chan *chunk, chunksInFlight)
		u.sending, u.failed = errgroup.WithContext(u.ctx)
		u.sending.SetLimit(1 + parallelUploads)
		ctx, group, full := u.failed, u.sending, u.full
		group.Go(func() error { return u.send(ctx, group, full) })
	}
	u.full <- u.filling
	select {
	case u.filling = <-u.free:
		return nil
	case <-u.failed.Done():
		u.filling = new(chunk)
		return context.Cause(u.failed)
	}
}

// send gathers what is lacking into full packs, however thinly it is spread over the dump.
func (u *Upload) send(ctx context.Context, group *errgroup.Group, full <-chan *chunk) error {
	path := "/v1/uploads/" + u.id
	builders := map[pack.Kind]*pack.Builder{pack.Sources: {}, pack.States: {}}
	upload := func(kind pack.Kind) {
		b := builders[kind]
		builders[kind] = new(pack.Builder)
		group.Go(func() error {
			object, _ := b.Finish(u.id)
			_, err := call[struct{}](ctx, u.client, request{method: http.MethodPost, path: path + "/" + string(kind), body: object})
			u.sent.Add(int64(len(object)))
			return err
		})
	}
	for c := range full {
		// The transport may read a body after its reply has come, so it gets a copy.
		lacking, err := call[[]byte](ctx, u.client, request{method: http.MethodPost, path: path + "/lacking", body: bytes.Clone(c.ids)})
		if err != nil {
			return err
		}
		start := 0
		for i, end := range c.ends {
			builder := builders[c.homes[i]]
			if i >= len(lacking) || lacking[i] != 0 {
				builder.AddBlob(contract.ID(c.ids[i*len(contract.ID{}):]), c.code[start:end], end-start)
			}
			if start = end; builder.Rows() == wire.MaxShardShaders || builder.Size() >= wire.MaxShardBytes {
				upload(c.homes[i])
			}
		}
		*c = chunk{c.ids[:0], c.code[:0], c.ends[:0], c.homes[:0]}
		u.free <- c
	}
	for _, kind := range []pack.Kind{pack.Sources, pack.States} {
		if builders[kind].Rows() > 0 {
			upload(kind)
		}
	}
	return nil
}

// flush returns once every shader added so far is stored.
func (u *Upload) flush() error {
	var err error
	if len(u.filling.ends) > 0 {
		err = u.handOver()
	}
	return cmp.Or(u.drain(), err)
}

func (u *Upload) drain() error {
	if u.full == nil {
		return nil
	}
	close(u.full)
	u.full = nil
	return u.sending.Wait()
}

// Submit adds the shaders of some drafts to a game as one job. It fills in the
// submission's Batch, Shaders and PlaysSize. After an error the upload can only be closed.
func (u *Upload) Submit(s wire.Submission, drafts ...*Draft) (wire.Job, error) {
	if err := u.flush(); err != nil {
		return wire.Job{}, err
	}
	s.Batch, s.Shaders = u.id, 0
	var lists []pack.List
	var logs plays.Builder
	size := 0
	for _, d := range drafts {
		if err := logs.Merge(&d.Plays); err != nil {
			return wire.Job{}, err
		}
		s.Shaders += d.shaders
		lists, size = append(lists, d.sorted()), size+len(d.members)
	}
	logged := logs.Bytes()
	s.PlaysSize = len(logged)
	line, err := json.Marshal(s)
	if err != nil {
		return wire.Job{}, err
	}
	body := pack.List(append(append(slices.Grow(line, 1+len(logged)+size), '\n'), logged...))
	for m := range pack.Merge(lists) {
		body = body.Append(m)
	}
	if size = len(body) - len(logged); size > wire.MaxListSize {
		return wire.Job{}, fmt.Errorf("the list of this dump's shaders has %d bytes, and the limit is %d; submit it in parts", size, wire.MaxListSize)
	}
	return call[wire.Job](u.ctx, u.client, request{method: http.MethodPut, path: jobPath(pack.NewName()), body: body})
}

// Sent returns the size of the packs that have been uploaded. They hold only what the coordinator lacked.
func (u *Upload) Sent() int64 { return u.sent.Load() }

// Close lets gc have what was uploaded and never submitted.
func (u *Upload) Close() {
	_ = u.drain() // no job depends on what is left
	if u.seen = nil; !u.client.reached.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), time.Second)
	defer cancel()
	// If this fails, the coordinator forgets the upload within an hour.
	_, _ = call[struct{}](ctx, u.client, request{method: http.MethodDelete, path: "/v1/uploads/" + u.id})
}
