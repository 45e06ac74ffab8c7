//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/blob/blobtest"
)

// front stands before a real S3 server. Its function may answer a request in the server's place.
func front(t *testing.T, server *blobtest.MinIO, answered func(http.ResponseWriter, *http.Request) bool) string {
	target, err := url.Parse(server.Endpoint)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !answered(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func answerS3(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%[1]s</Message></Error>", code)
}

func TestBuckets(t *testing.T) {
	u := newUser(t)
	server := blobtest.StartMinIO(t)
	u = u.with(server.Env()...)
	u.run("keygen", "--out", "key").want(0)
	u.submit(exampleDump, "--store", "s3://bucket/library")
	run := func(t *testing.T, args ...string) *process {
		return (&user{t, u.home, u.env}).with("SHADERCACHE_STORE=s3://bucket/library").run(args...)
	}
	site := func(t *testing.T, command, to string, flags ...string) *process {
		return run(t, append([]string{command, "dump", "--to", to, "--key", "key"}, flags...)...)
	}

	t.Run("players read it once it has the manual's policy", func(t *testing.T) {
		address := server.Endpoint + "/bucket/open"
		pull := func(args ...string) *process {
			return run(t, append([]string{"pull", address, "--out", "caches/", "--trust", "key.pub"}, args...)...)
		}
		site(t, "publish", "s3://bucket/open").want(0)
		pull("dump").want(exitFailed, "the bucket is private")

		manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "hosting.md"))
		must(t, err)
		policy := strings.Replace(regexp.MustCompile(`(?s)\{"Version".*?\]\}`).FindString(string(manual)), "BUCKET/PREFIX", "bucket/open", 1)
		admin, err := minio.New(strings.TrimPrefix(server.Endpoint, "http://"), &minio.Options{Creds: credentials.NewStaticV4(blobtest.AccessKey, blobtest.SecretKey, "")})
		must(t, err)
		must(t, admin.SetBucketPolicy(t.Context(), "bucket", policy))
		pull("--all").want(0, "4 entries")
		pull("dupm").want(exitFailed, `did you mean "dump"`)
		page, err := http.Get(address + "/index.html")
		must(t, err)
		defer page.Body.Close()
		if kind := page.Header.Get("Content-Type"); !strings.HasPrefix(kind, "text/html") {
			t.Errorf("the page is served as %s", kind)
		}
	})

	t.Run("a mistyped one is not made", func(t *testing.T) {
		const absent = `there is no bucket "buckte"`
		site(t, "publish", "s3://buckte").want(exitFailed, absent)
		site(t, "unpublish", "s3://buckte").want(exitFailed, absent)
		run(t, "submit", exampleDump, "--store", "s3://buckte").want(exitFailed, absent)
		run(t, "reindex", "--store", "s3://buckte").want(exitFailed, absent)
		run(t, "verify", "--store", "s3://buckte", "--data-dir", "restored").want(exitFailed, absent)
	})

	for want, status := range map[string]int{"ignores": http.StatusOK, "rejects": http.StatusNotImplemented} {
		t.Run("a server that "+want+" conditions gets no data", func(t *testing.T) {
			endpoint := front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method == http.MethodPut && !strings.Contains(r.URL.Path, "/probe-") {
					t.Errorf("%s was written", r.URL.Path)
				}
				conditional := r.Header.Get("If-None-Match") != ""
				if conditional && status != http.StatusOK {
					answerS3(w, status, "NotImplemented")
				}
				return conditional
			})
			message := "the server " + want + " conditional writes"
			site(t, "publish", "s3://bucket/site", "--s3-endpoint", endpoint).want(exitFailed, message)
			site(t, "unpublish", "s3://bucket/site", "--s3-endpoint", endpoint).want(exitFailed, message)
			run(t, "coordinator", "--listen", "127.0.0.1:0", "--s3-endpoint", endpoint).want(exitFailed, message)
		})
	}

	t.Run("a publish outlasts SlowDown and says what to cache", func(t *testing.T) {
		var headers sync.Map
		relents := sync.OnceValue(func() time.Time { return time.Now().Add(5 * time.Second) })
		endpoint := front(t, server, func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodPut || !strings.HasPrefix(r.URL.Path, "/bucket/site/games/") {
				return false
			}
			headers.Store(strings.Split(r.URL.Path, "/")[5], r.Header.Get("Cache-Control"))
			busy := time.Now().Before(relents())
			if busy {
				answerS3(w, http.StatusServiceUnavailable, "SlowDown")
			}
			return busy
		})
		site(t, "publish", "s3://bucket/site", "--s3-endpoint", endpoint).want(0, "Published revision 1")
		for name, want := range map[string]string{"objects": "max-age=31536000, immutable", "manifest": "max-age=60"} {
			if got, _ := headers.Load(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	})
}
