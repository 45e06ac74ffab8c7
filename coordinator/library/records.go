package library

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/blob"
	"shadercache/storage/index"
	"shadercache/storage/pack"
)

// A jobRecord is the listing of a jobs object.
type jobRecord struct {
	Number   int            `json:"number"` // orders jobs without trusting a clock
	Game     string         `json:"game"`
	Batch    string         `json:"batch"`
	List     string         `json:"list,omitempty"`  // a key; none for a rebuild, which covers the whole game
	Plays    string         `json:"plays,omitempty"` // a key; none for a dump without play logs
	Logged   wire.Logged    `json:"logged,omitzero"`
	Captured wire.Captured  `json:"captured,omitzero"` // empty unless the list and plays are those of captures
	Profiles []wire.Profile `json:"profiles"`
	Compile  *compileRecord `json:"compile,omitempty"` // of a compile job, which has no list and no profiles
	Shaders  int            `json:"shaders"`
	Skipped  int            `json:"skipped"`
	Created  time.Time      `json:"created"`
	Lifted   []wire.Lift    `json:"lifted,omitempty"`
	Replaces []string       `json:"replaces,omitempty"` // the jobs to remove when this one is done
	wire.LeftOut

	InlineFixes inlineFixes `json:"fixes,omitzero"`

	given wire.Fixes // by the command, for addJob to store
}

// An endRecord is the listing of an ends object, which has its job's name.
type endRecord struct {
	State    wire.JobState        `json:"state"`
	Ended    time.Time            `json:"ended"`
	Counts   wire.Counts          `json:"counts"`
	Profiles []wire.ProfileCounts `json:"profiles"`
	Failures []wire.Failure       `json:"failures,omitempty"`
}

// A removalRecord is the listing of a removals object.
type removalRecord struct {
	Jobs []string `json:"jobs"`
}

// record stores and applies a record. The caller holds l.recording.
func record[R jobRecord | endRecord | removalRecord | renameRecord | fixesRecord](ctx context.Context, l *Library, key string, r R) error {
	listing, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := l.storeListing(ctx, key, listing); err != nil {
		return err
	}
	l.storeSpares(ctx, key)
	return nil
}

func (l *Library) storeListing(ctx context.Context, key string, listing []byte) error {
	err := l.store.Create(ctx, key, pack.SealAs(l.lease.Format(), nil, listing))
	if errors.Is(err, blob.ErrExists) { // an earlier try arrived though its reply did not
		listing, err = pack.FetchListing(ctx, l.store, key)
	}
	if err != nil {
		return err
	}
	added := index.Record{Key: key, Size: int64(len(listing) + pack.TrailerSize), Listing: listing}
	if err := l.index.Apply(index.Change{Add: []index.Record{added}}); err != nil {
		return err
	}
	return l.edit(func(d *draft) error {
		err := d.readRecord(d.index.Object(key))
		if kind, id, _ := pack.ParseKey(key); kind == pack.Jobs { // so that nobody finds it interrupted
			l.begin(d, d.catalog.jobs[id])
		}
		return err
	})
}

// storeOnce returns the key of an object with this listing, storing one if there is none. The
// caller holds l.recording.
func (l *Library) storeOnce(ctx context.Context, kind pack.Kind, listing []byte) (string, error) {
	view := l.index.View()
	for o := range view.Objects() {
		if o.Kind != kind || o.Size != int64(len(listing)+pack.TrailerSize) || !view.IsSound(o) {
			continue
		}
		stored, err := l.index.Read(o)
		if err != nil || bytes.Equal(stored, listing) {
			return o.Key, err
		}
	}
	key := kind.Key(pack.NewName())
	return key, l.storeListing(ctx, key, listing)
}
