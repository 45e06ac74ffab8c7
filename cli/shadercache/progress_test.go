package main

import (
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"
)

func TestTheBarFitsOneLine(t *testing.T) {
	for _, game := range []string{"short", strings.Repeat("long ", 40), strings.Repeat("ゲーム", 20)} {
		var screen strings.Builder
		p := &progress{out: &screen, terminal: true}
		for _, done := range []int{1, 1_999_999} {
			p.shown = time.Time{}
			p.update("translating "+game, done, 2_000_000)
		}
		if !strings.Contains(screen.String(), "translating "+game[:3]) || !strings.Contains(screen.String(), "1999999/2000000") {
			t.Errorf("the bar is %q", &screen)
		}
		for line := range strings.SplitSeq(screen.String(), "\r") {
			if width := uniseg.StringWidth(line); width > 80 {
				t.Errorf("%q takes %d columns", line, width)
			}
		}
	}
}
