package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"shadercache/cli/dump"
	"shadercache/coordinator/wire"
)

// filesByCause returns the causes of unread files in the order met, and the files of each.
func filesByCause(unread []wire.Unread) (causes []string, files map[string][]string) {
	files = map[string][]string{}
	for _, u := range unread {
		if files[u.Cause] == nil {
			causes = append(causes, u.Cause)
		}
		files[u.Cause] = append(files[u.Cause], u.File)
	}
	return causes, files
}

// noteUnread says at once what a dump left unread, since a game with no shader gets no report.
func (s *submitter) noteUnread(stats *dump.Stats) {
	for _, game := range slices.Sorted(maps.Keys(stats.Games)) {
		causes, files := filesByCause(stats.Games[game].Unread)
		for _, cause := range causes {
			named := min(len(files[cause]), usualExamples)
			for _, file := range files[cause][:named] {
				s.progress.note("not read: %s: %s", file, cause)
			}
			if more := len(files[cause]) - named; more > 0 {
				s.progress.note("not read: %s more for the same cause", number(more))
			}
		}
	}
}

func describeSkipped(w io.Writer, l *wire.LeftOut) {
	const mostListed = 8
	var parts []string
	others := l.SkippedFiles()
	for _, kind := range l.Kinds() {
		if kind != wire.OtherKind && len(parts) < mostListed {
			parts = append(parts, number(l.SkippedKinds[kind])+" "+printable(kind))
			others -= l.SkippedKinds[kind]
		}
	}
	if others > 0 {
		parts = append(parts, number(others)+" "+wire.OtherKind)
	}
	if len(parts) > 0 {
		fmt.Fprintf(w, "  skipped\t%s with no shader: %s\n", count(l.SkippedFiles(), "file"), strings.Join(parts, ", "))
	}
}

func describeUnread(w io.Writer, l *wire.LeftOut, examples int) {
	causes, files := filesByCause(l.Unread)
	for _, cause := range causes {
		fmt.Fprintf(w, "\n%s not read: %s\n", count(len(files[cause]), "file"), printable(cause))
		named := min(len(files[cause]), examples)
		for _, file := range files[cause][:named] {
			fmt.Fprintf(w, "  %s\n", printable(file))
		}
		if more := len(files[cause]) - named; more > 0 {
			fmt.Fprintf(w, "  and %s more; --all names them\n", number(more))
		}
	}
	if l.MoreUnread > 0 {
		fmt.Fprintf(w, "\n%s more not read, whose names were not kept\n", number(l.MoreUnread))
	}
}
