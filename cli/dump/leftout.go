package dump

import (
	"path"
	"regexp"
	"strings"

	"shadercache/coordinator/wire"
)

// These keep a game's wire.LeftOut small, whatever the dump.
const (
	maxKinds  = 1000
	maxUnread = 1000
)

var usualExtension = regexp.MustCompile(`^\.[0-9]*[a-z][0-9a-z_]{0,19}$`)

func (r *reader) leftOut(path string) *wire.LeftOut {
	game := r.game(path)
	if r.stats.Games[game] == nil {
		r.stats.Games[game] = &wire.LeftOut{SkippedKinds: map[string]int{}}
	}
	return r.stats.Games[game]
}

// count adds a file to the stats. One that has no shader is skipped, and so is one with no
// content to search, such as a link or a device.
func (r *reader) count(path string, skipped bool) {
	r.stats.Files++
	r.leftOut(path)
	if skipped {
		r.addSkipped(path, 1)
	}
}

func (r *reader) addSkipped(file string, files int) {
	r.stats.Skipped += files
	kinds, kind := r.leftOut(file).SkippedKinds, strings.ToLower(path.Ext(file))
	if _, known := kinds[kind]; !known && (len(kinds) >= maxKinds || !usualExtension.MatchString(kind)) {
		kind = wire.OtherKind
	}
	kinds[kind] += files
}

// enter notes a folder or an archive, which may be a game that turns out to hold nothing.
func (r *reader) enter(p place) { r.leftOut(strings.TrimSuffix(p.path, "/") + "/") }

func (r *reader) noteUnread(path, cause string) { r.noteUnreadIn(r.leftOut(path), path, cause) }

// noteUnreadArchive allows for an archive that is itself a game of a library.
func (r *reader) noteUnreadArchive(path, cause string) {
	r.noteUnreadIn(r.leftOut(path+"/"), path, cause)
}

// noteUnreadIn keeps a file's first fault. Its others mostly repeat that one.
func (r *reader) noteUnreadIn(l *wire.LeftOut, path, cause string) {
	switch {
	case path == r.lastUnread:
	case len(l.Unread) == maxUnread:
		l.MoreUnread++
	default:
		l.Unread = append(l.Unread, wire.Unread{File: path, Cause: printable(cause)})
	}
	r.lastUnread = path
}
