package blob_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/storage/blob"
	"shadercache/storage/blob/blobtest"
)

// A fault spoils the reply that the real server gave.
type fault func(w http.ResponseWriter, r *http.Request, reply *httptest.ResponseRecorder)

func sendHalf(w http.ResponseWriter, reply *httptest.ResponseRecorder) {
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Length", fmt.Sprint(reply.Body.Len()+1))
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
	w.(http.Flusher).Flush()
}

var faults = map[string]fault{
	"lost reply": func(http.ResponseWriter, *http.Request, *httptest.ResponseRecorder) {
		panic(http.ErrAbortHandler)
	},
	"503": func(w http.ResponseWriter, _ *http.Request, _ *httptest.ResponseRecorder) {
		w.WriteHeader(http.StatusServiceUnavailable)
	},
	"cut body": func(w http.ResponseWriter, _ *http.Request, reply *httptest.ResponseRecorder) {
		sendHalf(w, reply)
		panic(http.ErrAbortHandler)
	},
	"stalled body": func(w http.ResponseWriter, r *http.Request, reply *httptest.ResponseRecorder) {
		sendHalf(w, reply)
		<-r.Context().Done()
	},
}

// faultyProxy stands before a server, and spoils one reply each time that it is armed.
func faultyProxy(t *testing.T, endpoint string, armed *atomic.Bool, spoil fault) string {
	target, err := url.Parse(endpoint)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if !armed.Swap(false) {
			proxy.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		proxy.ServeHTTP(reply, r)
		spoil(w, r, reply)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestS3(t *testing.T) {
	server := blobtest.StartMinIO(t)
	stores := 0
	fresh := func() string {
		stores++
		return fmt.Sprintf("bucket/Some Prefix/%d/", stores)
	}
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, server.Open(t, fresh())) })
	}
	t.Run("no prefix", func(t *testing.T) { suite["list"](t, server.Open(t, "whole")) })

	for name, spoil := range faults {
		t.Run(name, func(t *testing.T) {
			server.Setenv(t)
			var armed atomic.Bool
			s, err := blob.Open(t.Context(), "s3://"+fresh(), blob.Options{
				Endpoint: faultyProxy(t, server.Endpoint, &armed, spoil), Timeout: 2 * time.Second,
			})
			must(t, err)
			armed.Store(true)
			must(t, s.Create(t.Context(), "x", []byte("our own write")))
			armed.Store(true)
			wantObject(t, s, "x", "our own write")
			armed.Store(true)
			wantKeys(t, s, "", "x")
		})
	}

	t.Run("missing bucket", func(t *testing.T) {
		server.Setenv(t)
		s, err := blob.Open(t.Context(), "s3://absent", blob.Options{Endpoint: server.Endpoint})
		must(t, err)
		wantUnreachable(t, s)
	})

	t.Run("the probe leaves nothing", func(t *testing.T) {
		server.Setenv(t)
		s, err := blob.Open(t.Context(), "s3://"+fresh(), blob.Options{Probe: true})
		must(t, err)
		wantKeys(t, s, "")
	})

	t.Run("busy for ever", func(t *testing.T) {
		server.Setenv(t)
		busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }))
		defer busy.Close()
		if _, err := blob.Open(t.Context(), "s3://bucket", blob.Options{Endpoint: busy.URL, Probe: true, Timeout: time.Second}); err == nil {
			t.Error("it opened")
		}
	})

	t.Run("keys from the file", func(t *testing.T) {
		file := withoutCredentials(t, server.Endpoint)
		t.Setenv("AWS_PROFILE", "farm")
		must(t, os.WriteFile(file, fmt.Appendf(nil, "[farm]\r\naws_access_key_id = %s\r\naws_secret_access_key = %s\r\n",
			blobtest.AccessKey, blobtest.SecretKey), 0o600))
		s, err := blob.Open(t.Context(), "s3://"+fresh(), blob.Options{})
		must(t, err)
		must(t, s.Put(t.Context(), "x", nil))
	})

	t.Run("survives a restart", func(t *testing.T) {
		s := server.Open(t, fresh())
		must(t, s.Put(t.Context(), "x", []byte("kept")))
		server.Kill()
		if _, err := s.List(t.Context(), ""); err == nil {
			t.Error("a dead server gave a listing")
		}
		server.Start(t)
		wantObject(t, s, "x", "kept")
	})
}

// withoutCredentials hides the developer's own keys, and returns where the AWS file would be.
func withoutCredentials(t *testing.T, endpoint string) string {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	file := filepath.Join(t.TempDir(), "credentials")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	t.Setenv("AWS_CONFIG_FILE", file+".config")
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	return file
}

func TestErrorsNameTheCauseAndNoSecret(t *testing.T) {
	const secret = "hunter2hunter2"
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, "<Error><Code>Bad</Code><Message>bad token %s</Message></Error>", r.Header.Get("X-Amz-Security-Token"))
	}))
	defer echo.Close()

	for _, c := range []struct{ location, endpoint, env, file, want string }{
		{location: "s3://bucket", want: "no S3 credentials: set AWS_ACCESS_KEY_ID"},
		{location: "s3://bucket", env: "AWS_SECRET_ACCESS_KEY", want: "only one of"},
		{location: "s3://bucket", file: "[default]\n" + secret + "\n", want: "malformed"},
		{location: "s3://bucket", file: "[default]\nregion = x\n", want: "no S3 credentials"},
		{location: "s3://me:" + secret + "@bucket", want: "cannot hold credentials"},
		{location: "s3://", want: "s3://BUCKET"},
		{location: "https://me:" + secret + "@127.0.0.1/bucket", want: "not a https:// URL"},
		{location: "s3://bucket", endpoint: "http://me:" + secret + "@127.0.0.1", want: "cannot hold credentials"},
		{location: "s3://bucket", endpoint: "127.0.0.1:9000", want: "must be http://"},
		{location: "s3://bucket", env: "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN", want: "bad token [secret]"},
	} {
		t.Run(c.want, func(t *testing.T) {
			file := withoutCredentials(t, echo.URL)
			if c.file != "" {
				must(t, os.WriteFile(file, []byte(c.file), 0o600))
			}
			for name := range strings.FieldsSeq(c.env) {
				t.Setenv(name, secret)
			}
			s, err := blob.Open(t.Context(), c.location, blob.Options{Endpoint: c.endpoint, Region: "us-east-1"})
			if err == nil {
				_, err = s.Get(t.Context(), "x")
			}
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secret) {
				t.Errorf("got %v", err)
			}
		})
	}
}
