// Package lease lets one coordinator at a time own a store, with nothing but create-once
// writes. The lease is the highest of a run of numbered objects. Whoever creates the next
// number holds it, so renewing and taking over are one race with one winner.
//
// Writes are dear, so a holder renews seldom unless it is asked to. A newcomer knocks, by writing one
// object that the holder keeps reading, and takes over if no renewal answers within a term. Safety rests
// on the numbers alone: a knock that goes unheard costs the holder its lease, as a long pause would.
package lease

import (
	"bytes"
	"cmp"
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
	// Term is how long a knock must go unanswered before another owner takes it.
	Term time.Duration
	// Waiting is called once if the lease has to run out first.
	Waiting func(holder string, term time.Duration)
	// Lost is called with ErrHeld whenever a write finds that the lease has been taken over.
	Lost func(error)
}

const (
	knockKey = "leases/knock"
	// With no knock, a holder renews once in renewalTerms. A release that does not knock waits silentTerms.
	renewalTerms = 3
	silentTerms  = 4 * renewalTerms
)

type record struct {
	Owner       string        `json:"owner"`
	Process     string        `json:"process"`
	Tenure      string        `json:"tenure"`
	Description string        `json:"description"`
	Term        time.Duration `json:"term_ns"`
	KnockTerm   time.Duration `json:"knock_term_ns,omitempty"` // none if the holder hears no knock
	Released    bool          `json:"released,omitempty"`
	// Format is that of the store. The lease is sealed with it, since a coordinator reads that first.
	Format pack.Format `json:"format"`
	// Condemned objects may be deleted at any time, by this holder or by any later one.
	Condemned []string `json:"condemned,omitempty"`
}

// A Lease is safe for concurrent use.
type Lease struct {
	store   blob.Store
	tenure  string
	options Options

	mu     sync.Mutex
	number uint64
	record record
	// storedFormat is behind the record's until a write succeeds.
	storedFormat pack.Format
	renewed      time.Time
	answered     []byte // the last knock
}

// Acquire takes the lease of a store. It waits out a holder that may have died, by our
// own clock, and returns ErrHeld if that holder renews meanwhile.
func Acquire(ctx context.Context, store blob.Store, opt Options) (*Lease, error) {
	l := &Lease{store: store, options: opt}
	number, last, err := l.latest(ctx)
	if err == nil && number > 0 && !last.Released && last.Owner != opt.Owner {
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
		Description: opt.Description, Term: silentTerms * opt.Term, KnockTerm: opt.Term, Condemned: last.Condemned,
		Format: max(last.Format, pack.FirstFormat),
	}
	if err := l.Renew(ctx); err != nil {
		return nil, err
	}
	if number > 0 && !last.Released { // so that a holder which was only paused learns of it at once
		_ = l.knock(ctx) // or else at its next renewal
	}
	return l, nil
}

func (l *Lease) knock(ctx context.Context) error {
	l.answered = []byte(pack.NewName())
	return l.store.Put(ctx, knockKey, l.answered)
}

func (l *Lease) outwait(ctx context.Context, number uint64, holder record) (uint64, record, error) {
	if err := l.knock(ctx); err != nil {
		return 0, record{}, err
	}
	term := cmp.Or(holder.KnockTerm, holder.Term, l.options.Term)
	if l.options.Waiting != nil {
		l.options.Waiting(holder.Description, term)
	}
	const looks = 20
	for range looks {
		select {
		case <-ctx.Done():
			return 0, record{}, ctx.Err()
		case <-time.After(term / looks):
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

// Keep must be called several times a term, by one goroutine. It renews the lease if somebody has
// knocked, or if that is due.
func (l *Lease) Keep(ctx context.Context) error {
	knock, err := l.store.Get(ctx, knockKey)
	unsure := err != nil && !errors.Is(err, blob.ErrNotFound)
	l.mu.Lock()
	due := time.Since(l.renewed) >= renewalTerms*l.options.Term
	l.mu.Unlock()
	if !unsure && !due && bytes.Equal(knock, l.answered) {
		return nil
	}
	if err := l.Renew(ctx); err != nil {
		return err
	}
	l.answered = knock
	return nil
}

// Renew returns ErrHeld once the lease is lost.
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
			l.renewed = time.Now()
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
			if l.options.Lost != nil {
				l.options.Lost(heldBy(last))
			}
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
