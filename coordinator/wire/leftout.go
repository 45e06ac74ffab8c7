package wire

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// LeftOut is what a game's dumps held that gave no shaders.
type LeftOut struct {
	// SkippedKinds counts the files with no shader, by extension.
	SkippedKinds map[string]int `json:"skipped_kinds,omitempty"`
	// Unread names files that may hold shaders but could not be read. MoreUnread counts any others.
	Unread     []Unread `json:"unread,omitempty"`
	MoreUnread int      `json:"more_unread,omitempty"`
}

// An Unread file's cause says why it was not read, and what to do instead.
type Unread struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

// OtherKind stands for the extension of a file that has none, or a rare one.
const OtherKind = "other"

// These keep a job's record small.
const (
	maxKinds      = 40
	maxUnread     = 200
	maxLeftOutKey = 32
	maxUnreadText = 400
)

// Include takes in more. A file that is named again keeps only its new cause.
func (l *LeftOut) Include(more LeftOut) {
	if l.SkippedKinds == nil {
		l.SkippedKinds = map[string]int{}
	}
	for kind, files := range more.SkippedKinds {
		if files > 0 {
			l.SkippedKinds[clip(kind, maxLeftOutKey)] += files
		}
	}
	for i, kind := range l.Kinds() {
		if i >= maxKinds && kind != OtherKind {
			l.SkippedKinds[OtherKind] += l.SkippedKinds[kind]
			delete(l.SkippedKinds, kind)
		}
	}
	l.MoreUnread += max(0, more.MoreUnread)
	for _, u := range more.Unread {
		u = Unread{clip(u.File, maxUnreadText), clip(u.Cause, maxUnreadText)}
		switch i := slices.IndexFunc(l.Unread, func(known Unread) bool { return known.File == u.File }); {
		case i >= 0:
			l.Unread[i] = u
		case len(l.Unread) < maxUnread:
			l.Unread = append(l.Unread, u)
		default:
			l.MoreUnread++
		}
	}
}

// Kinds lists the kinds of skipped files, the most common first.
func (l *LeftOut) Kinds() []string {
	return slices.SortedFunc(maps.Keys(l.SkippedKinds), func(a, b string) int {
		return cmp.Or(cmp.Compare(l.SkippedKinds[b], l.SkippedKinds[a]), cmp.Compare(a, b))
	})
}

// SkippedFiles counts the files with no shader.
func (l *LeftOut) SkippedFiles() (files int) {
	for _, n := range l.SkippedKinds {
		files += n
	}
	return files
}

// clip keeps the end of a long text, which for a path is its name.
func clip(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "")
}
