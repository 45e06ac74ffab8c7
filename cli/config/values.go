package config

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// asUTF8 drops a byte order mark, and decodes the UTF-16 that PowerShell writes.
func asUTF8(data []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
}

// decodeText gives a type that reads text the chance to judge a bare number too. Otherwise
// a duration of 30 would be 30 ns, and Vulkan 1.2 would be the enumeration's value 1.
func decodeText(from, to reflect.Value) (any, error) {
	target, ok := reflect.New(to.Type()).Interface().(encoding.TextUnmarshaler)
	if !ok || from.Type() == to.Type() {
		return from.Interface(), nil
	}
	if _, secret := target.(*Secret); secret && from.Kind() != reflect.String {
		return nil, errors.New("must be text; put it in quotes") // YAML has already changed 007 to 7
	}
	if from.Kind() == reflect.Map || from.Kind() == reflect.Slice {
		return nil, errors.New("must be a single value")
	}
	err := target.UnmarshalText(fmt.Append(nil, from.Interface()))
	return reflect.ValueOf(target).Elem().Interface(), err
}

const hidden = "(hidden)"

// A Secret is never printed.
type Secret string

func (s Secret) String() string {
	if s == "" {
		return ""
	}
	return hidden
}

// MarshalText hides the secret.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText drops the line end that a secret has when it comes from a file.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = Secret(bytes.TrimSpace(text))
	return nil
}

// A URL, or several with commas between, is printed without its user and password.
type URL string

var userInfo = regexp.MustCompile(`^([a-zA-Z0-9]+://)?.*@`)

func (u URL) String() string { return userInfo.ReplaceAllString(string(u), "${1}"+hidden+"@") }

// MarshalText hides the user and password.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// A Path may start with "~/", which no shell expands in a file or after "=".
type Path string

// UnmarshalText expands a leading "~".
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	if rest, ok := strings.CutPrefix(string(text), "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		*p = Path(filepath.Join(home, rest))
		return err
	}
	return nil
}

// MarshalText hides the password of a URL that was given in place of a path.
func (p Path) MarshalText() ([]byte, error) {
	if strings.Contains(string(p), "://") {
		return URL(p).MarshalText()
	}
	return []byte(p), nil
}

// Resolved spells a folder or bucket in one way, with a slash at its end.
func (p Path) Resolved() string {
	location := string(p)
	if !strings.Contains(location, "://") {
		if full, err := filepath.Abs(location); err == nil {
			location = full
		}
		if target, err := filepath.EvalSymlinks(location); err == nil {
			location = target
		}
	}
	return strings.TrimRight(filepath.ToSlash(location), "/") + "/"
}

// A Duration has a unit. Zero stands for the default.
type Duration time.Duration

// UnmarshalText reads a time such as "30s".
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if *d = Duration(parsed); err != nil || parsed != 0 && parsed < time.Millisecond {
		return fmt.Errorf("%q is not a time such as 500ms, 30s or 2m", text)
	}
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// A Size is a number of bytes. Zero stands for the default.
type Size int64

// UnmarshalText reads a size such as "512MiB".
func (s *Size) UnmarshalText(text []byte) error {
	parsed, err := humanize.ParseBytes(string(text))
	if *s = Size(parsed); err != nil || parsed > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 64MiB or 2GB", text)
	}
	return nil
}
