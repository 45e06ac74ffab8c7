package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"
)

// show prints a command's result: as JSON with --json, or else as text, in which tabs
// divide the columns of a table.
func show[T any](a *app, result T, text func(w io.Writer)) error {
	a.progress.clear()
	if a.settings.JSON {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	text(table)
	return table.Flush()
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// printable keeps a submitter's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, thing string) string { return number(n) + " " + english.PluralWord(n, thing, "") }

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

var plainWord = regexp.MustCompile(`^[\pL\pN_./:@+-]+$`)

// suggest writes a command for the user to paste, pointed at the same library as this one.
func (a *app) suggest(name, subject string, flags ...string) string {
	words := append([]string{"shadercache", name, subject}, append(flags, a.libraryFlags...)...)
	if strings.HasPrefix(subject, "-") {
		words = append(append(words[:2], words[3:]...), "--", subject)
	}
	var line []string
	for _, word := range words {
		if !plainWord.MatchString(word) {
			word = fmt.Sprintf("'%s'", strings.ReplaceAll(word, "'", `'\''`))
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}
