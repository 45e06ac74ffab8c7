package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"shadercache/cli/config"
	"shadercache/storage/blob"
	"shadercache/storage/pack"
)

// A coordinator writes even to answer questions: its lease, spares and migrations. So a library that
// cannot be written is opened through an overlay, from a temporary data folder. No other command can
// reach that folder, and so none can hand it work that would be lost with it.

// readInstead makes a command that only reads try that way, after the usual one was denied.
func (s *Session) readInstead(denied error) error {
	if s.opt.overlaid || !blob.IsDenied(denied) {
		return denied
	}
	if !s.opt.OnlyReads {
		return fmt.Errorf("this command must be able to write to the store and the data folder: %w", denied)
	}
	dir, err := os.MkdirTemp("", "shadercache-reader-")
	if err != nil {
		return errors.Join(denied, err)
	}
	settings := *s.opt.Settings
	settings.Store = cmp.Or(settings.Store, config.Path((&Folder{path: string(settings.DataDir)}).storePath()))
	s.opt.Settings, s.opt.overlaid, s.temporary = &settings, true, dir
	s.folder, err = OpenFolder(dir)
	return err
}

// openOverlay returns the settings' store without its lease, whose holder it cannot disturb.
func openOverlay(ctx context.Context, folder *Folder, s *config.Settings) (blob.Store, error) {
	lower, err := blob.Open(ctx, string(s.Store), BlobOptions(s))
	if err != nil {
		return nil, err
	}
	upper, err := blob.OpenFolder(folder.storePath())
	if err != nil {
		return nil, err
	}
	store := blob.Overlay(lower, upper)
	leases, err := store.List(ctx, pack.Leases.Key(""))
	for _, lease := range leases {
		if _, err := pack.FetchListing(ctx, store, lease.Key); errors.Is(err, pack.ErrNewerFormat) {
			return nil, err
		}
		err = errors.Join(err, store.Delete(ctx, lease.Key))
	}
	return store, err
}
