package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws a bar on a terminal, and prints a line now and then elsewhere.
type progress struct {
	out   io.Writer
	total int
	bar   *progressbar.ProgressBar
	shown time.Time
}

func newProgress(out io.Writer, total int) *progress {
	p := &progress{out: out, total: total, shown: time.Now()}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && total > 0 {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(out), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(24), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	return p
}

func (p *progress) update(done int) {
	const lineInterval = 2 * time.Second
	if p.bar != nil {
		_ = p.bar.Set(done) // a bar that cannot be drawn stops nothing
	} else if time.Since(p.shown) > lineInterval {
		p.shown = time.Now()
		fmt.Fprintf(p.out, "%d of %d\n", done, p.total)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear() // as in update
	}
}
