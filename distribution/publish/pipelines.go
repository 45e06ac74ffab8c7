package publish

import (
	"slices"

	"shadercache/distribution"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// followOn marks the new file's pipelines with the revisions that brought them, so that players
// can build only those that they lack. One whose entries have changed is new to a driver too.
func (u *upload) followOn(old *distribution.Contents, file *cachefile.Cache) error {
	if len(old.Pipelines) == 0 || len(u.local.Pipelines) == 0 {
		return nil
	}
	added := make(map[string]uint32, len(old.Pipelines))
	for _, p := range old.Pipelines {
		added[string(p.Description)] = p.Added
	}
	changed := map[contract.ID]bool{}
	for _, link := range u.local.Links {
		if !old.Links[link] {
			changed[link.Shader] = true
		}
	}
	isNew := func(s pipeline.Stage) bool {
		if !changed[s.Shader] {
			return false
		}
		record, err := file.Chosen(&s)
		return err != nil || !old.Links[record.Link()]
	}

	u.local.Lineage = old.Lineage
	for i := range u.local.Pipelines {
		stored := &u.local.Pipelines[i]
		since, kept := added[string(stored.Description)]
		// A captured pipeline names its modules by their content, so they cannot change under it.
		if kept && !u.captures {
			var p pipeline.Pipeline
			if err := p.UnmarshalBinary(stored.Description); err != nil {
				return err
			}
			kept = !slices.ContainsFunc(p.Stages, isNew)
		}
		stored.Added = since
		if !kept {
			stored.Added = uint32(u.history.next())
		}
	}
	return u.local.Rehash(file.Info, u.WorkDir)
}
