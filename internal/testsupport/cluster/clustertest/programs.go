//go:build unix

// Package clustertest gives tests the programs that a cluster runs.
package clustertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"shadercache/internal/testsupport/cluster"
	"shadercache/internal/testsupport/testenv"
)

// Build builds shadercache and nats-server as make does, into a folder of the test.
func Build(tb testing.TB) cluster.Programs {
	tb.Helper()
	dir := tb.TempDir()
	programs := cluster.Programs{
		Shadercache: filepath.Join(dir, "shadercache"), NATS: filepath.Join(dir, "nats-server"), MinIO: testenv.Tool(tb, "minio"),
	}
	build := exec.Command("go", "build", "-ldflags=-s", "-o", dir, "./cli/shadercache", "github.com/nats-io/nats-server/v2")
	build.Dir, build.Env = testenv.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if _, err := cluster.Output(build); err != nil {
		tb.Fatal(err)
	}
	return programs
}
