// Package lease lets one coordinator at a time own a store, with nothing but create-once
// writes. The lease is the highest of a run of numbered objects. Whoever creates the next
// number holds it, so renewing and taking over are one race with one winner.
package lease

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"shadercache/storage/blob"
	"shadercache/storage/pack"
)

// ErrHeld means that another coordinator owns the store.
var ErrHeld = errors.New("another coordinator holds this store")

// Options describe who wants the lease.
type Options struct {
	// Owner names a data folder that the caller has locked. The lock proves that an earlier
	// holder with this name is dead, so its lease is taken without waiting.
	Owner string
	// Description tells a person where the holder runs.
	Description string
	// Term is how long a lease must go unrenewed before another owner takes it.
	Term time.Duration
	// Waiting is called once if the lease has to run out first.
	Waiting func(holder string, term time.Duration)
}

type record struct {
	Owner       string        `json:"owner"`
	Process     string        `json:"process"`
	Tenure      string        `json:"tenure"`
	Description string        `json:"description"`
	Term        time.Duration `json:"term_ns"`
	Released    bool          `json:"released,omitempty"`
	// Format is that of the store. The lease is sealed with it, since a coordinator reads that first.
	Format pack.Format `json:"format"`
	// Condemned objects may be deleted at any time, by this holder or by any later one.
	Condemned []string `json:"condemned,omitempty"`
}

// A Lease is safe for concurrent use.
type Lease struct {
	store  blob.Store
	tenure string

	mu     sync.Mutex
	number uint64
	record record
	// storedFormat is behind the record's until a write succeeds.
	storedFormat pack.Format
}

// Acquire takes the lease of a store. It waits out a holder that may have died, by our
// own clock, and returns ErrHeld if that holder renews meanwhile.
func Acquire(ctx context.Context, store blob.Store, opt Options) (*Lease, error) {
	l := &Lease{store: store}
	number, last, err := l.latest(ctx)
	if err == nil && number > 0 && !last.Released && last.Owner != opt.Owner {
		if last.Term == 0 {
			last.Term = opt.Term
		}
		if opt.Waiting != nil {
			opt.Waiting(last.Description, last.Term)
		}
		number, last, err = l.outwait(ctx, number, last)
	}
	if err != nil {
		return nil, err
	}
	l.number, l.tenure = number, last.Tenure
	if last.Owner != opt.Owner {
		l.tenure = pack.NewName()
	}
	l.record = record{
		Owner: opt.Owner, Process: pack.NewName(), Tenure: l.tenure,
		Description: opt.Description, Term: opt.Term, Condemned: last.Condemned,
		Format: max(last.Format, pack.FirstFormat),
	}
	if err := l.Renew(ctx); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Lease) outwait(ctx context.Context, number uint64, holder record) (uint64, record, error) {
	const looks = 20
	for range looks {
		select {
		case <-ctx.Done():
			return 0, record{}, ctx.Err()
		case <-time.After(holder.Term / looks):
		}
		now, last, err := l.latest(ctx)
		if err != nil || last.Released {
			return now, last, err
		}
		if now != number {
			return 0, record{}, heldBy(last)
		}
	}
	return number, holder, nil
}

func heldBy(holder record) error { return fmt.Errorf("%w: %s", ErrHeld, holder.Description) }

// Tenure names the present run of leases with one owner.
func (l *Lease) Tenure() string { return l.tenure }

// Renew must be called several times a term. It returns ErrHeld once the lease is lost.
func (l *Lease) Renew(ctx context.Context) error { return l.write(ctx, func(*record) {}) }

// Release lets the next coordinator start at once.
func (l *Lease) Release(ctx context.Context) error {
	return l.write(ctx, func(r *record) { r.Released = true })
}

// Format returns the format that a release must know to open the store.
func (l *Lease) Format() pack.Format {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.storedFormat
}

// RequireFormat shuts out the releases before a format, for good.
func (l *Lease) RequireFormat(ctx context.Context, format pack.Format) error {
	if l.Format() >= format {
		return nil
	}
	return l.write(ctx, func(r *record) { r.Format = max(r.Format, format) })
}

// Condemn records that objects are about to be deleted. After it succeeds, every later
// holder knows so too, and deleting them is safe however late it happens.
func (l *Lease) Condemn(ctx context.Context, keys []string) error {
	return l.write(ctx, func(r *record) { r.Condemned = append(r.Condemned, keys...) })
}

// Condemned returns the objects that may not have been deleted yet.
func (l *Lease) Condemned() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.record.Condemned)
}

// Deleted forgets the first n condemned objects.
func (l *Lease) Deleted(n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.record.Condemned = l.record.Condemned[n:]
}

func (l *Lease) write(ctx context.Context, change func(*record)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.record)
	listing, err := json.Marshal(l.record)
	if err != nil {
		return err
	}
	for {
		created := l.store.Create(ctx, key(l.number+1), pack.SealAs(l.record.Format, nil, listing))
		if created != nil && !errors.Is(created, blob.ErrExists) {
			return created
		}
		// Creating proves nothing alone: a successor deletes the numbers behind it.
		numbers, err := l.numbers(ctx)
		if err != nil {
			return err
		}
		if created == nil && len(numbers) > 0 && slices.Max(numbers) == l.number+1 {
			l.number++
			l.storedFormat = l.record.Format
			for _, old := range numbers[:len(numbers)-1] {
				_ = l.store.Delete(ctx, key(old)) // the next renewal tries again
			}
			return nil
		}
		number, last, err := l.latest(ctx)
		if err != nil {
			return err
		}
		if last.Process != l.record.Process {
			return heldBy(last)
		}
		l.number = number // an earlier write of ours arrived though its reply did not
	}
}

func key(number uint64) string { return pack.Leases.Key(fmt.Sprintf("%016x", number)) }

// numbers lists the leases in rising order.
func (l *Lease) numbers(ctx context.Context) ([]uint64, error) {
	objects, err := l.store.List(ctx, pack.Leases.Key(""))
	var numbers []uint64
	for _, o := range objects {
		if _, name, ok := pack.ParseKey(o.Key); ok {
			number, _ := strconv.ParseUint(name, 16, 64) // a name is 16 hex digits
			numbers = append(numbers, number)
		}
	}
	return numbers, err
}

// latest returns number 0 for a store that never had a lease.
func (l *Lease) latest(ctx context.Context) (uint64, record, error) {
	for {
		numbers, err := l.numbers(ctx)
		if err != nil || len(numbers) == 0 {
			return 0, record{}, err
		}
		number := slices.Max(numbers)
		listing, err := pack.FetchListing(ctx, l.store, key(number))
		var last record
		switch {
		case errors.Is(err, blob.ErrNotFound): // renewed meanwhile
			continue
		case errors.Is(err, pack.ErrDamaged):
			return number, record{Description: "unknown, since its lease is damaged"}, nil
		case err == nil:
			err = json.Unmarshal(listing, &last)
		}
		return number, last, err
	}
}
