package blob

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"
)

const conditionalWrites = "conditional writes (If-None-Match), which keep two coordinators or publishers " +
	"from overwriting each other; use a folder, or a server that has them"

// probe creates one object twice, and expects the server to turn the second write away.
func (s *s3Store) probe(ctx context.Context) error {
	key, data := "probe-"+strings.ToLower(rand.Text()), []byte("This object tests the server, and may be deleted.\n")
	// A read comes first, because some servers make a missing bucket for a write. Keys that may
	// not list the bucket are denied a missing object.
	_, err := s.get(ctx, key, minio.GetObjectOptions{})
	if err != nil && !errors.Is(err, ErrNotFound) && response(err).Code != minio.AccessDenied {
		return err
	}
	defer s.Delete(ctx, key) //nolint:errcheck // one that remains does no harm

	err = s.putIfAbsent(ctx, key, data)
	if status := response(err).StatusCode; status == http.StatusNotImplemented || status == http.StatusBadRequest {
		if plain := s.put(ctx, key, data, minio.PutObjectOptions{}); plain != nil {
			return plain
		}
		return fmt.Errorf("the server rejects %s", conditionalWrites)
	}
	if err != nil && !errors.Is(err, ErrExists) { // after a lost reply, ours is in the way
		return err
	}
	switch err := s.putIfAbsent(ctx, key, data); {
	case err == nil:
		return fmt.Errorf("the server ignores %s", conditionalWrites)
	case errors.Is(err, ErrExists):
		return nil
	default:
		return err
	}
}
