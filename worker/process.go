package worker

import (
	"cmp"
	"io"
	"os"
	"time"
)

// A process is one run of another program. Neither it nor its children outlive the worker.
type process struct {
	args []string
	// dir is a temporary folder for it to work in, which goes if the worker is killed. If it is
	// empty, the process has the worker's folder.
	dir            string
	limits         *limits // nil for none
	stdout, stderr io.Writer
}

// limits hold for the process and for each of its children.
type limits struct {
	memory, fileSize int64
	cpuTime          time.Duration
}

// environment has none of the worker's variables but PATH, so none of its credentials.
func environment(dir string) []string {
	home := cmp.Or(dir, os.TempDir())
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "LC_ALL=C"}
}
