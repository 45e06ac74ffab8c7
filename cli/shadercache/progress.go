package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	redrawInterval = 100 * time.Millisecond
	lineInterval   = 2 * time.Second
	repeatInterval = time.Minute
	// barColumns is the most that follows the label. A line that wraps cannot be redrawn.
	barColumns = 52
)

// progress owns stderr: it draws a bar on a terminal, and prints a line now and then
// elsewhere. It is safe for concurrent use.
type progress struct {
	mu       sync.Mutex
	out      io.Writer
	terminal bool

	bar   *progressbar.ProgressBar
	label string
	total int

	shown      time.Time
	line       string
	waitingFor string
	warned     time.Time
}

func newProgress(out io.Writer) *progress {
	return &progress{out: out, terminal: isTerminal(out), shown: time.Now()}
}

// update takes a total of 0 for one that is not known.
func (p *progress) update(label string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.shown) < redrawInterval || !p.terminal && time.Since(p.shown) < lineInterval {
		return
	}
	p.shown = time.Now()
	if !p.terminal {
		line := fmt.Sprintf("%s: %s of %s\n", label, number(done), number(total))
		if total == 0 {
			line = fmt.Sprintf("%s: %s\n", label, count(done, "shader"))
		}
		if line != p.line {
			p.line = line
			fmt.Fprint(p.out, line)
		}
		return
	}
	if p.bar == nil || label != p.label || total != p.total {
		p.clearBar()
		p.label, p.total = label, total
		if total == 0 {
			total = -1
		}
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(fit(label, p.columns()-barColumns)), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(12), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done) // a bar that cannot be drawn stops nothing
}

func (p *progress) columns() int {
	if file, ok := p.out.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return 80
}

// fit cuts text to some columns of a terminal.
func fit(text string, columns int) string {
	if uniseg.StringWidth(text) <= columns {
		return text
	}
	var kept strings.Builder
	for letters := uniseg.NewGraphemes(text); letters.Next(); {
		if columns -= letters.Width(); columns < 1 {
			break
		}
		kept.WriteString(letters.Str())
	}
	return kept.String() + "…"
}

// waiting says once, and then once a minute, what the command waits for.
func (p *progress) waiting(what string) {
	p.mu.Lock()
	repeated := what == p.waitingFor && time.Since(p.warned) < repeatInterval || time.Since(p.warned) < lineInterval
	if !repeated {
		p.waitingFor, p.warned = what, time.Now()
	}
	p.mu.Unlock()
	if !repeated {
		p.note("waiting for %s", printable(what))
	}
}

// note prints a line that stays.
func (p *progress) note(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// Write takes the bar away first.
func (p *progress) Write(line []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearBar()
	return p.out.Write(line)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clearBar()
}

func (p *progress) clearBar() {
	if p.bar != nil {
		_ = p.bar.Clear() // as in update
		p.bar = nil
	}
}
