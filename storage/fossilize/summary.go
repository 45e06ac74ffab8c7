package fossilize

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"shadercache/capture"
)

// A Summary is what Read found.
type Summary struct {
	Runs []capture.Run // none is empty

	Cut     bool               // the archive ends within an entry
	Damaged int                // entries lost to a damaged header, and damaged ones that are not objects
	LeftOut map[Reason]LeftOut // pipelines, by what is wrong with them or with something that they need

	// NotCaptured counts the objects that our layer left out, by its own words for why.
	NotCaptured map[string]int
}

// IsDamaged reports whether the archive may have held more than was read.
func (s *Summary) IsDamaged() bool { return s.Cut || s.Damaged+s.LeftOut[Damaged].Pipelines > 0 }

// LeftOut counts pipelines, and tells what was wrong with the first.
type LeftOut struct {
	Pipelines int
	First     string
}

// A Reason is why a pipeline was left out.
type Reason uint8

// The reasons.
const (
	Invalid Reason = iota
	Damaged
	Oversized
	Missing
	Unknown
	RayTracing
)

func (r Reason) String() string {
	return [...]string{
		Invalid: "invalid state", Damaged: "damage", Oversized: "going past a limit", Missing: "a missing object",
		Unknown: "an unknown structure", RayTracing: "ray tracing",
	}[r]
}

// A fault is an error that has a Reason.
type fault struct {
	reason Reason
	error
}

func because(reason Reason, format string, args ...any) error {
	return &fault{reason, fmt.Errorf(format, args...)}
}

func reasonOf(err error) Reason {
	if f, ok := errors.AsType[*fault](err); ok {
		return f.reason
	}
	if errors.As(err, new(*capture.UnknownError)) {
		return Unknown
	}
	if errors.Is(err, capture.ErrLimit) {
		return Oversized
	}
	return Invalid
}

func (s *Summary) leaveOut(err error) {
	reason := reasonOf(err)
	l := s.LeftOut[reason]
	if l.Pipelines == 0 {
		l.First = fmt.Sprintf("%.200s", err)
	}
	l.Pipelines++
	s.LeftOut[reason] = l
}

// layerReasons completes "The capture left out 3 objects" for each word that our layer writes.
var layerReasons = map[string]string{
	"unknownStructure": "with a structure that the layer does not know",
	"noCode":           "whose shaders' code the program never gave",
	"path":             "whose debug text holds a path",
	"memory":           "to keep within its memory",
	"dependency":       "that needed another that was left out",
}

// Notes tells the user, in whole sentences, of all that was not read.
func (s *Summary) Notes() (notes []string) {
	if s.Cut {
		notes = append(notes, "The archive is cut short, and was read up to the cut.")
	}
	if s.Damaged > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s.", english.Plural(s.Damaged, "damaged entry", "damaged entries")))
	}
	for _, reason := range slices.Sorted(maps.Keys(s.LeftOut)) {
		l := s.LeftOut[reason]
		notes = append(notes, fmt.Sprintf("Left out %s for %v: %s.", english.Plural(l.Pipelines, "pipeline", ""), reason, l.First))
	}
	for _, word := range slices.Sorted(maps.Keys(s.NotCaptured)) {
		notes = append(notes, fmt.Sprintf("The capture left out %s %s.", english.Plural(s.NotCaptured[word], "object", ""), layerReasons[word]))
	}
	return notes
}
