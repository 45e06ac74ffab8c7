//go:build linux

package deployments

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shadercache/internal/testsupport/cluster"
)

// testLocal follows the instructions that make cluster prints, twice on one folder.
func testLocal(t *testing.T, programs cluster.Programs) {
	dir := t.TempDir()
	local := filepath.Join(dir, "local")
	output(t, exec.Command("go", "build", "-ldflags=-s", "-o", local, "./local"))
	for _, want := range []string{"4 translated", "4 reused"} {
		p := supervise(t, exec.Command(local, "-dir", dir, "-port", "0", "-shadercache", programs.Shadercache, "-nats-server", programs.NATS, "-minio", programs.MinIO))
		t.Cleanup(p.Stop)
		var submit []string
		must(t, cluster.Await(t.Context(), "the instructions", func() bool {
			submit = regexp.MustCompile(`Submit: +(.*)\n`).FindStringSubmatch(read(t, p.Log))
			return submit != nil
		}))
		words := strings.Fields(submit[1])
		cmd := tool(t, words[0], words[1:]...)
		cmd.Dir = ".."
		if job := string(output(t, cmd)); !strings.Contains(strings.Join(strings.Fields(job), " "), want) {
			t.Errorf("submit should have said %q:\n%s", want, job)
		}
		p.Stop()
	}
}
