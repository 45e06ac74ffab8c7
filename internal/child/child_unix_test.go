//go:build unix

package child_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"shadercache/internal/child"
)

// askDying asks a process that a signal ends before it answers.
func askDying(ctx context.Context, t *testing.T, signal string) error {
	var p child.Process[int, int]
	if err := p.Start(exec.Command("sh", "-c", "kill -"+signal+" $$")); err != nil {
		t.Fatal(err)
	}
	_, err := p.Ask(ctx, 0)
	return err
}

func TestASignalThatReachesTheChildFirstIsNoCrash(t *testing.T) {
	interrupted := errors.New("interrupted")
	for _, signal := range []string{"INT", "TERM", "HUP"} {
		ctx, cancel := context.WithTimeoutCause(t.Context(), 100*time.Millisecond, interrupted)
		defer cancel()
		if err := askDying(ctx, t, signal); !errors.Is(err, interrupted) {
			t.Errorf("after SIG%s: %v", signal, err)
		}
	}
}

func TestASignalToTheChildAloneIsACrash(t *testing.T) {
	for signal, ending := range map[string]string{"TERM": "terminated", "KILL": "killed"} {
		crash, ok := errors.AsType[*child.Crash](askDying(t.Context(), t, signal))
		if !ok || !strings.Contains(crash.Ending, ending) {
			t.Errorf("after SIG%s: %v", signal, crash)
		}
	}
}
