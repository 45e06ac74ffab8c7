package play

import (
	"fmt"
	"sync"
)

// A Reporter talks to the player. It is never called while the emulator runs, nor concurrently.
type Reporter interface {
	// Note takes whole sentences, in which strangers' text is not yet made printable.
	Note(text string)
	Progress(label string, done, total int)
	EndProgress()
}

// A voice keeps its notes back while the terminal is the emulator's.
type voice struct {
	mu       sync.Mutex
	reporter Reporter
	hushed   bool
	kept     []string
}

func (v *voice) note(format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	text := fmt.Sprintf(format, args...)
	if v.hushed {
		v.kept = append(v.kept, text)
	} else {
		v.reporter.Note(text)
	}
}

func (v *voice) progress(label string, done, total int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.hushed {
		v.reporter.Progress(label, done, total)
	}
}

func (v *voice) hush() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reporter.EndProgress()
	v.hushed = true
}

func (v *voice) resume() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, text := range v.kept {
		v.reporter.Note(text)
	}
	v.hushed, v.kept = false, nil
}
