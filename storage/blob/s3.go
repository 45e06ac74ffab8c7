package blob

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	// minio-go retries a failed request, but not a cut or stalled reply. Our attempts do,
	// and each holds a few of its tries.
	attempts        = 3
	triesPerAttempt = 3
	firstPause      = 200 * time.Millisecond
	longestPause    = 5 * time.Second
	defaultTimeout  = time.Minute
	// A reply's declared length is believed up to here, to read it into one allocation.
	maxPreallocation = 256 << 20
)

type s3Store struct {
	core    *minio.Core
	creds   *credentials.Credentials
	bucket  string
	prefix  string // empty, or ends in a slash
	timeout time.Duration

	cacheControl func(key string) string
}

func openS3(ctx context.Context, bucketAndPrefix string, opt Options) (*s3Store, error) {
	bucket, prefix, _ := strings.Cut(bucketAndPrefix, "/")
	if strings.Contains(bucketAndPrefix, "@") {
		return nil, errors.New("an s3:// location cannot hold credentials: " + credentialsHint)
	}
	if err := s3utils.CheckValidBucketNameStrict(bucket); err != nil {
		return nil, fmt.Errorf("s3://BUCKET[/PREFIX]: %w", err)
	}
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		prefix += "/"
	}
	endpoint, err := parseEndpoint(cmp.Or(opt.NamedEndpoint(), "https://s3.amazonaws.com"))
	if err != nil {
		return nil, err
	}
	s := &s3Store{bucket: bucket, prefix: prefix, timeout: cmp.Or(opt.Timeout, defaultTimeout), cacheControl: opt.CacheControl}
	if s.creds, err = findCredentials(opt.InstanceRole); err != nil {
		return nil, err
	}
	region := cmp.Or(opt.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	s.core, err = minio.NewCore(endpoint.Host, &minio.Options{
		Creds: s.creds, Secure: endpoint.Scheme == "https", Region: region, MaxRetries: triesPerAttempt,
	})
	if err != nil {
		return nil, fmt.Errorf("the S3 endpoint: %w", err)
	}
	if opt.CreateBucket {
		err = s.retry(ctx, func(ctx context.Context) error { return s.createBucket(ctx, region) })
	}
	if err == nil && opt.Probe {
		err = s.probe(ctx)
	}
	return s, failure(s, "open", "", err)
}

// parseEndpoint never quotes its input, which may hold a password.
func parseEndpoint(text string) (*url.URL, error) {
	if strings.Contains(text, "@") {
		return nil, errors.New("the S3 endpoint cannot hold credentials: " + credentialsHint)
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		return nil, errors.New("the S3 endpoint must be http://HOST[:PORT] or https://HOST[:PORT]")
	}
	return u, nil
}

func (s *s3Store) createBucket(ctx context.Context, region string) error {
	exists, err := s.core.BucketExists(ctx, s.bucket)
	if err == nil && !exists {
		err = s.core.MakeBucket(ctx, s.bucket, minio.MakeBucketOptions{Region: region})
	}
	// Keys that may only use a prefix are not allowed to ask about the bucket.
	if code := response(err).Code; code == minio.BucketAlreadyOwnedByYou || !exists && code == minio.AccessDenied {
		return nil
	}
	return err
}

func (s *s3Store) String() string { return strings.TrimSuffix("s3://"+s.bucket+"/"+s.prefix, "/") }

// response returns the server's answer inside err, or the zero value.
func response(err error) minio.ErrorResponse {
	answer, _ := errors.AsType[minio.ErrorResponse](err)
	return answer
}

// retry repeats a call, each time with a deadline, until the server gives a final answer. A server
// that is only busy gets more attempts than one that fails.
func (s *s3Store) retry(ctx context.Context, call func(context.Context) error) error {
	began, failures := time.Now(), 0
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		limited, cancel := context.WithTimeout(ctx, s.timeout)
		err := call(limited)
		cancel()
		answer := response(err)
		var final bool
		switch status := answer.StatusCode; {
		case status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests:
			final = time.Since(began) > s.timeout
		// 409 is how S3 asks the loser of two simultaneous conditional writes to try again.
		case status/100 == 4 && status != http.StatusConflict, status == http.StatusNotImplemented:
			final = true
		default:
			failures++
			final = failures == attempts
		}
		switch {
		case err == nil:
			return nil
		case answer.Code == minio.NoSuchKey:
			return ErrNotFound
		case answer.Code == minio.PreconditionFailed:
			return ErrExists
		case answer.Code == minio.NoSuchBucket:
			return fmt.Errorf("there is no bucket %q; check its name, or create it first", s.bucket)
		case final:
			return withoutSecrets(err, s.creds)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (s *s3Store) Put(ctx context.Context, key string, data []byte) error {
	return failure(s, "write", key, s.put(ctx, key, data, minio.PutObjectOptions{}))
}

func (s *s3Store) Create(ctx context.Context, key string, data []byte) error {
	err := s.putIfAbsent(ctx, key, data)
	if errors.Is(err, ErrExists) {
		// After a lost reply, the object that is in the way is our own.
		old, readErr := s.get(ctx, key, minio.GetObjectOptions{})
		if !errors.Is(readErr, ErrNotFound) && (readErr != nil || bytes.Equal(old, data)) {
			err = readErr
		}
	}
	return failure(s, "create", key, err)
}

func (s *s3Store) putIfAbsent(ctx context.Context, key string, data []byte) error {
	var opt minio.PutObjectOptions
	opt.SetMatchETagExcept("*")
	return s.put(ctx, key, data, opt)
}

func (s *s3Store) put(ctx context.Context, key string, data []byte, opt minio.PutObjectOptions) error {
	if err := checkKey(key); err != nil {
		return err
	}
	opt.DisableMultipart = true
	if strings.HasSuffix(key, ".html") { // or a browser would offer to save a site's page
		opt.ContentType = "text/html; charset=utf-8"
	}
	if s.cacheControl != nil {
		opt.CacheControl = s.cacheControl(key)
	}
	return s.retry(ctx, func(ctx context.Context) error {
		_, err := s.core.Client.PutObject(ctx, s.bucket, s.prefix+key, bytes.NewReader(data), int64(len(data)), opt)
		return err
	})
}

func (s *s3Store) Get(ctx context.Context, key string) ([]byte, error) {
	data, err := s.get(ctx, key, minio.GetObjectOptions{})
	return data, failure(s, "read", key, err)
}

func (s *s3Store) Suffix(ctx context.Context, key string, n int) ([]byte, error) {
	var opt minio.GetObjectOptions
	if err := cmp.Or(checkLength(n), opt.SetRange(0, -int64(n))); err != nil {
		return nil, failure(s, "read", key, err)
	}
	data, err := s.get(ctx, key, opt)
	if response(err).Code == minio.InvalidRange {
		return nil, nil // only an empty object has no suffix
	}
	// A server may ignore the range.
	return data[max(0, len(data)-n):], failure(s, "read", key, err)
}

func (s *s3Store) get(ctx context.Context, key string, opt minio.GetObjectOptions) ([]byte, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err := s.retry(ctx, func(ctx context.Context) error {
		body, info, _, err := s.core.GetObject(ctx, s.bucket, s.prefix+key, opt)
		if err != nil {
			return err
		}
		defer body.Close()
		data.Reset()
		data.Grow(int(min(max(info.Size, 0), maxPreallocation)) + bytes.MinRead)
		_, err = data.ReadFrom(body)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func (s *s3Store) List(ctx context.Context, prefix string) ([]Object, error) {
	if err := checkPrefix(prefix); err != nil {
		return nil, failure(s, "list", prefix, err)
	}
	// Each batch has its own deadline, so that a listing of any length can finish.
	const batch = 20_000
	var objects []Object
	opt := minio.ListObjectsOptions{Prefix: s.prefix + prefix, Recursive: true}
	for more := true; more; {
		err := s.retry(ctx, func(ctx context.Context) error {
			seen := 0
			for info := range s.core.ListObjectsIter(ctx, s.bucket, opt) {
				if info.Err != nil {
					return info.Err
				}
				opt.StartAfter = info.Key
				if key := strings.TrimPrefix(info.Key, s.prefix); checkKey(key) == nil {
					objects = append(objects, Object{key, info.Size, info.LastModified})
				}
				if seen++; seen == batch {
					return nil
				}
			}
			// The iterator ends in silence when its context does.
			more = ctx.Err() != nil
			return ctx.Err()
		})
		if err != nil {
			return nil, failure(s, "list", prefix, err)
		}
	}
	slices.SortFunc(objects, byKey)
	return objects, nil
}

func (s *s3Store) Delete(ctx context.Context, key string) error {
	err := checkKey(key)
	if err == nil {
		err = s.retry(ctx, func(ctx context.Context) error {
			return s.core.RemoveObject(ctx, s.bucket, s.prefix+key, minio.RemoveObjectOptions{})
		})
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return failure(s, "delete", key, err)
}

// NamedEndpoint returns the server's URL as the options or the environment give it, if either does.
func (o Options) NamedEndpoint() string {
	return cmp.Or(o.Endpoint, os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
}
