package pull

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"shadercache/distribution"
	"shadercache/internal/mapped"
	"shadercache/storage/cachefile"
)

// checkOwner fails if a pull would replace anything but a cache of its game.
//
// A cache's header names its game. If the header cannot be read, the manifest that the last
// pull left beside the file speaks for it. With neither, only a file that is plainly a broken
// cache is replaced, since no reader can open it.
func (w workDir) checkOwner(r *Request) error {
	stat, err := os.Stat(w.cache)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !stat.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file", w.cache)
	case stat.Size() == 0:
		return nil
	}
	file, err := mapped.Open(w.cache)
	if err != nil {
		return err
	}
	defer file.Close()

	const advice = "pull to another path, or delete the file first"
	info, unreadable := cachefile.ParseInfo(file.Data)
	if unreadable == nil {
		if info.Game != r.Game {
			return fmt.Errorf("%s is the cache of %q, not of %q: %s", w.cache, info.Game, r.Game, advice)
		}
		return nil
	}
	last, err := os.ReadFile(w.manifest())
	if err == nil && isManifestOf(last, r) || err != nil && errors.Is(unreadable, cachefile.ErrDamaged) {
		return nil
	}
	return fmt.Errorf("%s is not known to be a cache of %q (%w): %s", w.cache, r.Game, unreadable, advice)
}

// isManifestOf takes any signer's word, since the publisher may have changed its key since.
func isManifestOf(signed []byte, r *Request) bool {
	_, err := distribution.Verify(signed, r.Trust, r.Game)
	if other, ok := errors.AsType[*distribution.WrongKeyError](err); ok {
		_, err = distribution.Verify(signed, other.Signer, r.Game)
	}
	return err == nil
}
