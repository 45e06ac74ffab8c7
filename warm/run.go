package warm

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"shadercache/translator/contract"
)

const keptFailures = 100

// A Result counts a file's pipelines: Pipelines = Built + AlreadyBuilt + Skipped + Failed, unless
// the run was interrupted.
type Result struct {
	Device       string         `json:"device"`
	Identity     Device         `json:"identity"`
	Pipelines    int            `json:"pipelines"`
	Built        int            `json:"built"`
	AlreadyBuilt int            `json:"already_built"`
	Skipped      int            `json:"skipped"`
	Failed       int            `json:"failed"`
	Lacks        map[string]int `json:"lacks,omitempty"` // skips by what the device lacks
	Failures     []Failure      `json:"failures,omitempty"`
	Variants     []Variant      `json:"variants,omitempty"` // of a file of captures
	Notes        []string       `json:"notes,omitempty"`    // whole sentences for the user
	Seconds      float64        `json:"seconds"`

	// These count what a compiled cache has just spared, and are part of AlreadyBuilt and of Failed.
	Compiled int `json:"compiled,omitempty"`
	LeftOut  int `json:"left_out,omitempty"`
}

// A Failure is one of the first pipelines that failed.
type Failure struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"result"` // always Failed
	Reason  string  `json:"reason"`
}

// Done returns the number of pipelines that have an outcome.
func (r *Result) Done() int { return r.Built + r.AlreadyBuilt + r.Skipped + r.Failed }

// FileOptions say what to do with a file.
type FileOptions struct {
	Variant string // the start of a variant's ID in hex; empty for all
	Force   bool   // try every pipeline, whatever the ledger says
	Retry   bool   // try those again that failed before

	// Start is called before the first pipeline goes to the driver, and so never if nothing is
	// new. Progress is called after each outcome from then on. Either may be nil.
	Start    func(title string, pipelines int)
	Progress func(done int)
}

// WarmFile builds the pipelines of a cache file or a Fossilize archive, the likeliest first,
// except those whose outcome the ledger has. If the ledger cannot be kept, a note says so.
func (p *Pool) WarmFile(ctx context.Context, path string, options FileOptions) (*Result, error) {
	name, stamp, err := stampFile(path, options.Variant)
	if err != nil {
		return nil, err
	}
	ledger, ledgerErr := p.openLedger()
	if ledgerErr == nil && !options.Force {
		if result, ok := ledger.recall(name, stamp); ok && (result.Failed == 0 || !options.Retry) {
			return result, nil
		}
	}
	file, err := OpenFile(path, options.Variant)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &run{pool: p, options: options, hits: map[contract.ID]bool{}, result: Result{
		Device: p.Device.Name, Identity: p.Device, Pipelines: file.Count, Lacks: map[string]int{}, Variants: file.Variants, Notes: slices.Clone(file.Notes),
	}}
	if ledgerErr == nil {
		ledgerErr = ledger.load()
	}
	if ledgerErr == nil {
		r.ledger = ledger
	}

	err = p.Build(ctx, r.pending(ctx, file), r.conclude)
	if r.ledger != nil {
		if err == nil && !r.unsettled {
			ledger.settle(name, stamp, r.result)
		}
		ledgerErr = ledger.close()
	}
	if ledgerErr != nil {
		r.result.Notes = append(r.result.Notes, fmt.Sprintf("The list of what is built cannot be kept, so the next run will repeat this one: %v.", ledgerErr))
	}
	return &r.result, err
}

// IsWarm reports whether WarmFile would find nothing to build on a device. It starts no process,
// so it cannot know whether that is still the device that the options lead to.
func IsWarm(device Device, options Options, path, variant string) bool {
	name, stamp, err := stampFile(path, variant)
	if err != nil {
		return false
	}
	ledger, err := (&Pool{Device: device, options: options}).openLedger()
	if err != nil {
		return false
	}
	_, settled := ledger.recall(name, stamp)
	return settled
}

type run struct {
	pool    *Pool
	options FileOptions
	hits    map[contract.ID]bool // by variant, whether the driver uses the compiled cache; only for pending

	mu        sync.Mutex
	ledger    *ledger // nil if it cannot be kept
	result    Result
	started   bool
	unsettled bool // some pipeline is worth another try
}

// pending yields the pipelines that are still to build, and counts the others.
func (r *run) pending(ctx context.Context, file *File) func(func(*Pipeline) bool) {
	return func(yield func(*Pipeline) bool) {
		for p, err := range file.Pipelines {
			if err == nil && r.isSpared(ctx, p) {
				continue
			}
			if r.isNew(file, p, err) && !yield(p) {
				return
			}
		}
	}
}

// isSpared counts a pipeline that the compiled cache has, or that it knows to fail.
func (r *run) isSpared(ctx context.Context, p *Pipeline) bool {
	known := r.pool.options.Compiled.outcome(r.pool.Device, p)
	if known.Failure == "" && (!known.Compiled || !r.driverHits(ctx, p)) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known.Compiled {
		r.result.Compiled++
		r.count(p, Outcome{Verdict: Built}, &r.result.AlreadyBuilt)
	} else {
		r.result.LeftOut++
		r.count(p, Outcome{Verdict: Failed, Reason: "left out, since for the host " + known.Failure}, nil)
	}
	return true
}

// driverHits lets the first compiled pipeline of each variant speak for the rest.
func (r *run) driverHits(ctx context.Context, p *Pipeline) bool {
	variant := p.Variant.ID()
	if hit, tried := r.hits[variant]; tried {
		return hit
	}
	hit := r.pool.hits(ctx, p)
	r.hits[variant] = hit
	if !hit {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Notes = append(r.result.Notes, "With this machine's settings the driver does not use the host's compiled code, so it compiles its own.")
	}
	return hit
}

func (r *run) isNew(file *File, p *Pipeline, unreadable error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if unreadable != nil {
		r.count(p, Failed.Because(unreadable), &r.result.Built)
		return false
	}
	if r.ledger != nil && !r.options.Force {
		if outcome, ok := r.ledger.lookUp(p.ID()); ok && (outcome.Verdict != Failed || !r.options.Retry) {
			r.count(p, outcome, &r.result.AlreadyBuilt)
			return false
		}
	}
	if !r.started && r.options.Start != nil {
		r.options.Start(file.Title, file.Count)
	}
	r.started = true
	return true
}

func (r *run) conclude(p *Pipeline, outcome Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if outcome.Verdict == Untried {
		r.unsettled = true
	} else if r.ledger != nil {
		r.ledger.add(p.ID(), outcome)
	}
	r.count(p, outcome, &r.result.Built)
}

func (r *run) count(p *Pipeline, outcome Outcome, built *int) {
	switch outcome.Verdict {
	case Built:
		*built++
	case Skipped:
		r.result.Skipped++
		r.result.Lacks[outcome.Reason]++
	default:
		r.result.Failed++
		if r.result.Failed <= keptFailures {
			r.result.Failures = append(r.result.Failures, Failure{p.Name, Failed, outcome.Reason})
		}
	}
	if r.started && r.options.Progress != nil {
		r.options.Progress(r.result.Done())
	}
}
