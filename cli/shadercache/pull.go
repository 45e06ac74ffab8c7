package main

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"shadercache/distribution"
	"shadercache/distribution/pull"
)

type pullResult struct {
	pull.Result
	DryRun bool `json:"dry_run"`
}

func (a *app) pullCommand() *cobra.Command {
	var out, trust string
	var request pull.Request
	command := &cobra.Command{
		Use:   "pull URL GAME... --out PATH --trust KEY.pub",
		Short: "Download or update published caches",
		Long: `Pull makes PATH the game's newest published cache. It fetches only what the file lacks,
checks all of it against the publisher's key, resumes where it was cut off, and repairs a
damaged file. The old cache stays in place until the new one is whole, and an emulator may
have it open meanwhile. A file that is not this game's cache is never replaced.

For several games, or if PATH is a folder, each cache is PATH/GAME.cache. The key is pinned
for the URL once it has worked, so later pulls need no --trust. If the server wants a token,
give --token or set SHADERCACHE_PULL_TOKEN.`,
		Args: cobra.MinimumNArgs(2),
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		games := args[1:]
		source, err := a.pullSource(command, args[0])
		if err != nil {
			return err
		}
		paths, err := cachePaths(out, games)
		if err != nil {
			return err
		}
		if request.Profile, err = a.oneProfile(command.Flags()); err != nil {
			return err
		}
		if request.Trust, err = a.trustedKey(source, trust); err != nil {
			return err
		}
		var total int64
		err = a.eachGame(command.Context(), games, func(game string) error {
			request.Game, request.Out = game, paths[game]
			request.Progress = func(moved, expected int64) {
				a.progress.update("Pulling "+printable(game)+", kB", int(moved/1000), int(expected/1000)+1)
			}
			result, err := source.Pull(command.Context(), request)
			if errors.Is(err, pull.ErrDenied) && source.Token == "" {
				return fmt.Errorf("%w; a token goes in --token or SHADERCACHE_PULL_TOKEN", err)
			} else if err != nil {
				return err
			}
			if pins, ok := a.pins(); ok && !request.DryRun {
				if err := pins.Pin(source, request.Trust); err != nil {
					a.progress.note("warning: the key was not pinned: %v", err)
				}
			}
			total += result.Bytes
			shown := pullResult{result, request.DryRun}
			return show(a, shown, shown.describe)
		})
		if len(games) > 1 && !a.settings.JSON {
			fmt.Fprintf(a.stdout, "In all: %s\n", exactSize(total))
		}
		return err
	}
	flags := command.Flags()
	flags.StringVarP(&out, "out", "o", "", "`PATH` of the cache file, or of a folder for them")
	flags.StringVar(&trust, "trust", "", "the publisher's public `KEY` file (default: the one pinned for the URL)")
	flags.BoolVar(&request.DryRun, "dry-run", false, "print the bytes to download, and write nothing")
	flags.Uint32Var(&request.Contract, "contract", 0, "binding contract `VERSION` (default: the file's, or else this program's)")
	addProfileFlag(flags, "`PROFILE` to pull (default: the file's, or the only one published, or vulkan1.3)")
	return command
}

func (a *app) pullSource(command *cobra.Command, location string) (*pull.Source, error) {
	source, err := pull.NewSource(location)
	if err != nil {
		return nil, exitError{err, exitUsage}
	}
	// A token from the environment or the config file is the coordinator's.
	if source.Token = string(a.settings.PullToken); command.Flags().Changed("token") {
		source.Token = string(a.settings.Token)
	}
	if path := string(a.settings.TLSCA); path != "" {
		pem, err := os.ReadFile(path)
		if err = cmp.Or(err, source.TrustCertificates(pem)); err != nil {
			return nil, fmt.Errorf("tls-ca: %w", err)
		}
	}
	return source, nil
}

func (a *app) pins() (pull.Pins, bool) {
	return pull.Pins(filepath.Join(string(a.settings.DataDir), "pins")), a.settings.DataDir != ""
}

func (a *app) trustedKey(source *pull.Source, path string) (ed25519.PublicKey, error) {
	if path != "" {
		return distribution.ReadPublicKey(path)
	}
	if pins, ok := a.pins(); ok {
		if key, err := pins.Key(source); !errors.Is(err, pull.ErrNotPinned) {
			return key, err
		}
	}
	return nil, usageError("no key is pinned for %s: get the publisher's KEY.pub, and give it with --trust", source)
}

// cachePaths returns the file of each game.
func cachePaths(out string, games []string) (map[string]string, error) {
	if out == "" {
		return nil, usageError("give --out PATH")
	}
	info, err := os.Stat(out)
	switch {
	case len(games) == 1 && (err != nil || !info.IsDir()) && !os.IsPathSeparator(out[len(out)-1]):
		return map[string]string{games[0]: out}, nil
	case err == nil && !info.IsDir():
		return nil, usageError("--out must be a folder for several games, and %s is a file", out)
	}
	paths, owners := map[string]string{}, map[string]string{}
	for _, game := range games {
		paths[game] = filepath.Join(out, pull.FileName(game))
		folded := strings.ToLower(paths[game])
		if other, taken := owners[folded]; taken && other != game {
			return nil, usageError("%q and %q would share a file on some systems: pull each to a file of its own", other, game)
		}
		owners[folded] = game
	}
	return paths, nil
}

func exactSize(bytes int64) string {
	if bytes < 1000 {
		return count(int(bytes), "byte")
	}
	return fmt.Sprintf("%d bytes (%s)", bytes, size(bytes))
}

func (r pullResult) describe(w io.Writer) {
	what := fmt.Sprintf("revision %d of %s for %s", r.Revision, printable(r.Game), printable(r.Profile))
	switch {
	case !r.Changed:
		fmt.Fprintf(w, "%s is up to date: %s; downloaded %s\n", r.Out, what, exactSize(r.Bytes))
	case r.DryRun:
		fmt.Fprintf(w, "Would download %s in %s for %s: %s\n", exactSize(r.Bytes), count(r.Requests, "request"), r.Out, what)
	default:
		fmt.Fprintf(w, "Wrote %s: %s, %s, %s, %s; downloaded %s\n", r.Out, what, count(r.Entries, "entry"), count(r.Pipelines, "pipeline"), size(r.Size), exactSize(r.Bytes))
	}
}
