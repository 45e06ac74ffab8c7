package config

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// An origin is where a setting came from. A greater one beats a lesser.
type origin uint8

const (
	fromFile origin = iota // or the default
	fromVariable
	fromFlag
)

func variableOf(key string) string {
	return "SHADERCACHE_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
}

func originOf(key string, flags *pflag.FlagSet) origin {
	switch {
	case flags.Changed(key):
		return fromFlag
	case os.Getenv(variableOf(key)) != "":
		return fromVariable
	}
	return fromFile
}

// CheckLibrary refuses settings that name both a server and a library of this machine, unless the
// server's is the stronger. One file or environment may hold both, since the machine's own
// coordinator or worker needs the store.
func (s *Settings) CheckLibrary(flags *pflag.FlagSet) error {
	server, store := originOf("server", flags), originOf("store", flags)
	switch {
	case s.Server == "":
	case s.Store != "" && (store == fromFlag || store > server):
		return errors.New(`both a store and a server are named, and a server uses only its own store; leave the store out, or give --server ""`)
	case flags.Changed("data-dir") && server < fromFlag:
		return errors.New(`--data-dir is given, but your settings name a server, which has its own; leave it out, or give --server ""`)
	}
	return nil
}
