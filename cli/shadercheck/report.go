package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"shadercache/internal/check"
)

// A report prints results as they come, and counts them.
type report struct {
	out    io.Writer
	json   bool
	counts map[check.Verdict]int
	skips  map[string]int // by what the device lacks
}

func newReport(out io.Writer, json bool) *report {
	return &report{out, json, map[check.Verdict]int{}, map[string]int{}}
}

func (r *report) add(result check.Result) (err error) {
	r.counts[result.Verdict]++
	if result.Verdict == check.Skip {
		r.skips[result.Feature]++
	}
	switch {
	case r.json:
		err = json.NewEncoder(r.out).Encode(result)
	case result.Verdict == check.Fail:
		_, err = fmt.Fprintf(r.out, "FAIL %s: %s\n", oneLine(result.Name), oneLine(result.Reason))
	case result.Verdict == check.Skip:
		_, err = fmt.Fprintf(r.out, "skip %s: the device lacks %s\n", oneLine(result.Name), result.Feature)
	case result.Unvalidated != "":
		_, err = fmt.Fprintf(r.out, "pass %s, not validated: the layer is older than %s\n", oneLine(result.Name), result.Unvalidated)
	default:
		_, err = fmt.Fprintf(r.out, "pass %s\n", oneLine(result.Name))
	}
	return err
}

// oneLine keeps a case's own text from moving a terminal's cursor.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func (r *report) summarise(out io.Writer) {
	fmt.Fprintf(out, "%d passed, %d failed, %d skipped\n", r.counts[check.Pass], r.counts[check.Fail], r.counts[check.Skip])
	for _, feature := range slices.Sorted(maps.Keys(r.skips)) {
		fmt.Fprintf(out, "  %d for want of %s\n", r.skips[feature], feature)
	}
}
