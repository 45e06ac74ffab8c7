package dump

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrNoGameName means that a dump's name does not say which game it is.
var ErrNoGameName = errors.New("name the game with --game")

// stockFolders are where emulators and tools dump, whatever the game.
var stockFolders = []string{
	"dumps", "shader", "shader_dump", "_shaders", "original", "shadercache", "shaderfixes", "captures",
}

var (
	archiveExtension = regexp.MustCompile(`(?i)(\.tar)?\.(tar|gz|tgz|xz|txz|zst|tzst|bz2|tbz2?|zip|7z)$`)
	// Any other extension has a letter in it, unlike the end of "Game v1.2".
	fileExtension = regexp.MustCompile(`\.[0-9]*[A-Za-z][0-9A-Za-z_]*$`)
	// The capture layer names each archive at random.
	captureName = regexp.MustCompile(`(?i)^[0-9a-f]{16}\.foz$`)
)

// GameName returns the game that a dump belongs to by default: a folder's name, or a
// file's without its extensions.
func GameName(path string) (string, error) {
	if path == Stdin {
		return "", fmt.Errorf("standard input has no name: %w", ErrNoGameName)
	}
	full, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(full)
	if err != nil {
		return "", err
	}
	name := printable(filepath.Base(full))
	switch {
	case info.IsDir():
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a pipe or a device: %w", path, ErrNoGameName)
	case captureName.MatchString(archiveExtension.ReplaceAllString(name, "")):
		return "", fmt.Errorf("the name of the capture %s is random: %w", name, ErrNoGameName)
	case archiveExtension.MatchString(name):
		name = strings.TrimSuffix(archiveExtension.ReplaceAllString(name, ""), ".foz")
	default:
		name = fileExtension.ReplaceAllString(name, "")
	}
	if strings.Trim(name, `/\ `) == "" {
		return "", fmt.Errorf("%s has no name: %w", path, ErrNoGameName)
	}
	if slices.Contains(stockFolders, strings.ToLower(name)) {
		return "", fmt.Errorf("%q is where an emulator dumps every game: %w", name, ErrNoGameName)
	}
	return name, nil
}

// game returns the game of a library that holds path.
func (r *reader) game(path string) string {
	if !r.opt.Library || r.stats.Loose {
		return ""
	}
	top, rest, inside := strings.Cut(path, "/")
	// Archiving a folder usually keeps the folder itself, under the archive's own name.
	if inside && top != r.name && top == trimArchiveExtension(r.name) {
		top, _, inside = strings.Cut(rest, "/")
	}
	if !inside {
		return CaptureGame(top)
	}
	return trimArchiveExtension(top)
}

// CaptureGame returns the game that a capture's file is named after, or "" for any other file.
func CaptureGame(name string) string {
	name = printable(archiveExtension.ReplaceAllString(name, ""))
	if !hasCaptureExtension(name) || captureName.MatchString(name) {
		return ""
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func hasCaptureExtension(name string) bool { return strings.EqualFold(filepath.Ext(name), ".foz") }

func trimArchiveExtension(name string) string {
	if dot := strings.IndexByte(name, '.'); dot >= 0 {
		if span := archiveExtension.FindStringIndex(name[dot:]); span != nil {
			return name[:dot+span[0]]
		}
	}
	return name
}

// maxName bounds a member's name, which is only ever shown.
const maxName = 1024

// cleanName turns a name from an archive into a relative path with forward slashes.
func cleanName(name string) string {
	name = printable(name[:min(len(name), maxName)])
	if !strings.Contains(name, `\`) && !strings.Contains(name, "./") && !strings.Contains(name, "//") && !strings.HasPrefix(name, "/") {
		return name
	}
	parts := strings.FieldsFunc(name, func(c rune) bool { return c == '/' || c == '\\' })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "." || part == ".." }), "/")
}

// printable writes control codes and bytes that are not UTF-8 as %XX. Names in an old code
// page then stay distinct, and none can drive a terminal.
func printable(name string) string {
	unfit := func(c rune) bool { return c == utf8.RuneError || unicode.IsControl(c) }
	if !strings.ContainsFunc(name, unfit) {
		return name
	}
	var text []byte
	for len(name) > 0 {
		c, size := utf8.DecodeRuneInString(name)
		if unfit(c) {
			text, size = fmt.Appendf(text, "%%%02X", name[0]), 1
		} else {
			text = append(text, name[:size]...)
		}
		name = name[size:]
	}
	return string(text)
}
