package publish

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"shadercache/distribution"
	"shadercache/internal/mapped"
	"shadercache/internal/scratch"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/translator/contract"
)

// Rollback makes a new revision with the caches of an earlier one, unless they hold anything that is blocked.
func (p *Publisher) Rollback(ctx context.Context, game string, revision int, isBlocked func(contract.ID) bool) (Result, error) {
	e, err := p.begin(ctx, game)
	if err != nil {
		return Result{}, err
	}
	if !slices.Contains(e.history.revisions, revision) {
		return Result{}, fmt.Errorf("%s has no revision %d of %q; it has %v", p.Store, revision, game, e.history.revisions)
	}
	old, _, err := e.readRevision(revision)
	if err != nil {
		return Result{}, err
	}
	e.caches = slices.DeleteFunc(e.caches, func(c distribution.Cache) bool { return old.Find(c.Variant) == nil })
	e.withhold(old.Withheld)
	for _, cache := range old.Caches {
		if err := e.restore(cache, isBlocked); err != nil {
			return Result{}, fmt.Errorf("revision %d: %w", revision, err)
		}
	}
	return e.commit(cmp.Or(p.Keep, DefaultKeep), pruneGrace)
}

// restore publishes an old cache anew, so that players get it as a small change.
func (e *edit) restore(cache distribution.Cache, isBlocked func(contract.ID) bool) error {
	if cache.Format != cachefile.Format {
		e.set(cache)
		return nil
	}
	plan, err := distribution.NewPlan(&cache, new(distribution.Local), e.fetch)
	if err != nil {
		return err
	}
	file, err := scratch.Create(e.WorkDir)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := plan.Build(file, e.game, e.WorkDir, e.fetch); err != nil {
		return err
	}
	if err := checkUnblocked(file, isBlocked); err != nil {
		return err
	}
	return e.addFile(file)
}

// checkUnblocked fails for a cache that holds a blocked shader or captured pipeline. A compiled cache
// needs no check, since it has only the pipelines of the caches beside it.
func checkUnblocked(source *os.File, isBlocked func(contract.ID) bool) error {
	file, err := mapped.Map(source)
	if err != nil {
		return err
	}
	defer file.Close()
	cache, err := cachefile.Parse(file.Data)
	if err != nil {
		return err
	}
	var ids []contract.ID
	for i := range cache.Len() {
		record, err := cache.Record(i)
		if err != nil {
			return err
		}
		ids = append(ids, record.Shader)
	}
	if captures, ok := capturecache.Open(cache); ok {
		for place := range cache.Pipelines() {
			pipeline, err := captures.Pipeline(place)
			if err != nil {
				return err
			}
			ids = append(ids, pipeline.ID())
		}
	}
	if i := slices.IndexFunc(ids, isBlocked); i >= 0 {
		return fmt.Errorf("it holds %.12s, which is now blocked; choose a later revision, or remove the bad job and publish", ids[i])
	}
	return nil
}
