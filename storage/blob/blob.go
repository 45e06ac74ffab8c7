// Package blob stores named objects in a folder or an S3 bucket, with the same behaviour
// in both. Every method is safe for concurrent use, also by several processes.
package blob

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	// ErrNotFound means that the store answered and lacks the key. A missing bucket or
	// folder is a different error: it says nothing about any one object.
	ErrNotFound = errors.New("no such object")
	// ErrExists means that Create found other bytes under its key.
	ErrExists = errors.New("the object already exists")
)

// A Store holds objects by key. A key is a path whose segments are made of a-z, 0-9, ".",
// "_" and "-" and do not start with a dot, so that it means the same on any file system.
// No key may be the folder of another.
type Store interface {
	// Put stores or replaces an object. It is atomic, and durable once it returns.
	Put(ctx context.Context, key string, data []byte) error
	// Create is Put for a key that must be new: of racing writers, one wins and the rest
	// get ErrExists. Finding the same bytes there is a success, so it may be repeated.
	Create(ctx context.Context, key string, data []byte) error
	// Get returns a whole object.
	Get(ctx context.Context, key string) ([]byte, error)
	// Suffix returns the last n bytes of an object, or all of a shorter one.
	Suffix(ctx context.Context, key string, n int) ([]byte, error)
	// List returns every object whose key starts with prefix, sorted by key, or an error:
	// never a partial list. Stray files whose names are not keys are left out.
	List(ctx context.Context, prefix string) ([]Object, error)
	// Delete removes an object, if it exists.
	Delete(ctx context.Context, key string) error
	// String names the store, without secrets.
	String() string
}

// An Object is an entry of a listing.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
}

// Options configure an S3 store. A folder needs none.
type Options struct {
	// Endpoint is the server's URL. The default is $AWS_ENDPOINT_URL_S3, then
	// $AWS_ENDPOINT_URL, then Amazon S3.
	Endpoint string
	// Region defaults to $AWS_REGION, then $AWS_DEFAULT_REGION, then the server's answer.
	Region string
	// InstanceRole allows asking the cloud's metadata service for credentials.
	InstanceRole bool
	// CreateBucket makes Open create a missing bucket.
	CreateBucket bool
	// Probe makes Open prove that the bucket exists and that Create has one winner there, which
	// not every server ensures. Without it or CreateBucket, Open sends no request.
	Probe bool
	// Timeout limits each attempt at a request, and the wait for a server that asks us to slow
	// down. The default is one minute.
	Timeout time.Duration
	// CacheControl, if set, gives that header for each key that is written.
	CacheControl func(key string) string
}

// Open returns the store at a location: a folder, or s3://BUCKET[/PREFIX].
func Open(ctx context.Context, location string, opt Options) (Store, error) {
	scheme, rest, isURL := strings.Cut(location, "://")
	switch {
	case location == "":
		return nil, errors.New("no store is named: give a folder or s3://BUCKET[/PREFIX]")
	case !isURL:
		return asStore(OpenFolder(location))
	case !strings.EqualFold(scheme, "s3"):
		// The rest of a URL may hold a password, so it is not repeated.
		return nil, fmt.Errorf("a store is a folder or s3://BUCKET[/PREFIX], not a %s:// URL; give the server's URL as the S3 endpoint", scheme)
	}
	return asStore(openS3(ctx, rest, opt))
}

// asStore keeps a nil pointer from becoming a non-nil Store.
func asStore[S Store](s S, err error) (Store, error) {
	if err != nil {
		return nil, err
	}
	return s, nil
}

const keySegment = `[a-z0-9_-][a-z0-9._-]*`

var (
	keyPattern    = regexp.MustCompile(`^(` + keySegment + `/)*` + keySegment + `$`)
	prefixPattern = regexp.MustCompile(`^(` + keySegment + `/)*(` + keySegment + `)?$`)
)

func checkKey(key string) error {
	if !keyPattern.MatchString(key) {
		return fmt.Errorf("%q is not a valid object key", key)
	}
	return nil
}

func checkPrefix(prefix string) error {
	if !prefixPattern.MatchString(prefix) {
		return fmt.Errorf("%q is not the start of a valid object key", prefix)
	}
	return nil
}

func byKey(a, b Object) int { return strings.Compare(a.Key, b.Key) }

// failure says which call on which store went wrong. It passes nil through.
func failure(s Store, verb, key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s/%s: %w", verb, s, key, err)
}

func checkLength(n int) error {
	if n <= 0 {
		return fmt.Errorf("a suffix cannot have %d bytes", n)
	}
	return nil
}
