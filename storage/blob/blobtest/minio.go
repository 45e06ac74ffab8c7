// Package blobtest runs a real MinIO on loopback for tests.
package blobtest

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/blob"
)

// The static keys of every test server.
const (
	AccessKey = "shadercache-test"
	SecretKey = "not-a-real-secret-0123"
)

// MinIO is a server process that ends with its test.
type MinIO struct {
	Endpoint string // http://127.0.0.1:PORT
	dir      string
	process  *exec.Cmd
	exited   chan struct{}
}

// StartMinIO starts a server with no buckets.
func StartMinIO(tb testing.TB) *MinIO {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	listener.Close()
	m := &MinIO{Endpoint: "http://" + listener.Addr().String(), dir: tb.TempDir()}
	tb.Cleanup(m.Kill)
	m.Start(tb)
	return m
}

// Start runs the server on its address and data, as after Kill, and waits until it is ready.
func (m *MinIO) Start(tb testing.TB) {
	tb.Helper()
	log, err := os.Create(filepath.Join(m.dir, "log"))
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	process := exec.Command(testenv.Tool(tb, "minio"), "server", "--quiet",
		"--address", strings.TrimPrefix(m.Endpoint, "http://"), filepath.Join(m.dir, "data"))
	process.Env = []string{
		"HOME=" + m.dir, "MINIO_ROOT_USER=" + AccessKey, "MINIO_ROOT_PASSWORD=" + SecretKey,
		"MINIO_BROWSER=off", "MINIO_UPDATE=off", "MINIO_CI_CD=on",
	}
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		tb.Fatal(err)
	}
	exited := make(chan struct{})
	m.process, m.exited = process, exited
	go func() {
		_ = process.Wait() // it only ever ends by failing or being killed
		close(exited)
	}()

	deadline := time.After(2 * time.Minute)
	for !m.ready() {
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		tb.Fatalf("MinIO did not start:\n%s", output)
	}
}

func (m *MinIO) ready() bool {
	client := http.Client{Timeout: 5 * time.Second}
	reply, err := client.Get(m.Endpoint + "/minio/health/cluster")
	if err != nil {
		return false
	}
	reply.Body.Close()
	return reply.StatusCode == http.StatusOK
}

// Kill ends the server without warning, as kill -9 does.
func (m *MinIO) Kill() {
	if m.process != nil {
		_ = m.process.Process.Kill() // it may have ended already
		<-m.exited
		m.process = nil
	}
}

// Env returns the variables that give a child process the server's keys.
func (m *MinIO) Env() []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + AccessKey, "AWS_SECRET_ACCESS_KEY=" + SecretKey,
		"AWS_SESSION_TOKEN=", "AWS_REGION=us-east-1", "AWS_ENDPOINT_URL_S3=" + m.Endpoint,
	}
}

// Setenv sets Env for the rest of the test, which therefore cannot be parallel.
func (m *MinIO) Setenv(tb testing.TB) {
	tb.Helper()
	for _, variable := range m.Env() {
		name, value, _ := strings.Cut(variable, "=")
		tb.Setenv(name, value)
	}
}

// Open calls Setenv and returns the store at BUCKET[/PREFIX], creating the bucket.
func (m *MinIO) Open(tb testing.TB, bucketAndPrefix string) blob.Store {
	tb.Helper()
	m.Setenv(tb)
	store, err := blob.Open(tb.Context(), "s3://"+bucketAndPrefix, blob.Options{Endpoint: m.Endpoint, CreateBucket: true})
	if err != nil {
		tb.Fatal(err)
	}
	return store
}
