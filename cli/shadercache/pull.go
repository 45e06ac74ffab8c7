package main

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"shadercache/distribution"
	"shadercache/distribution/pull"
)

const (
	trustUsage      = "the publisher's `KEY`, as a fingerprint or a .pub file (default: the one pinned for the URL)"
	allowOlderUsage = "take the site's revision even if it is older than the one pulled before, as after a change of mirror"
)

type pullFlags struct {
	trust     string
	list, all bool
	request   pull.Request
}

func (a *app) pullCommand() *cobra.Command {
	var f pullFlags
	command := &cobra.Command{
		Use:   "pull [URL GAME... --out PATH --trust KEY]",
		Short: "Download or update published caches",
		Long: `Pull makes PATH the game's newest published cache. It fetches only what the file lacks,
checks all of it against the publisher's key, resumes where it was cut off, and repairs a
damaged file. The old cache stays in place until the new one is whole, and an emulator may
have it open meanwhile. A file that is not this game's cache is never replaced.

For several games, or if PATH is a folder, each cache is PATH/GAME.cache. The key is pinned
for the URL once it has worked, so later pulls need no --trust. If the server wants a token,
give --token or set SHADERCACHE_PULL_TOKEN.

With no arguments, it updates everything that was pulled before and is still there.`,
		Example: `  shadercache pull https://example.org/caches --list --trust host.pub
  shadercache pull https://example.org/caches "Some Game" --out game.cache
  shadercache pull https://example.org/caches --all --out caches/
  shadercache pull`,
		RunE: func(command *cobra.Command, args []string) error { return a.pull(command, &f, args) },
	}
	flags := command.Flags()
	flags.StringVarP(&f.request.Out, "out", "o", "", "`PATH` of the cache file, or of a folder for them")
	flags.StringVar(&f.trust, "trust", "", trustUsage)
	flags.BoolVar(&f.list, "list", false, "print the site's games, and pull none")
	flags.BoolVar(&f.all, "all", false, "pull every game of the site")
	flags.BoolVar(&f.request.AllowOlder, "allow-older", false, allowOlderUsage)
	flags.BoolVar(&f.request.DryRun, "dry-run", false, "print the bytes to download, and write nothing")
	flags.Uint32Var(&f.request.Contract, "contract", 0, "binding contract `VERSION` (default: the file's, or else this program's)")
	addProfileFlag(flags, "`PROFILE` to pull (default: the file's, or the only one published, or vulkan1.3)")
	command.MarkFlagsMutuallyExclusive("list", "all")
	return command
}

func (a *app) pull(command *cobra.Command, f *pullFlags, args []string) (err error) {
	ctx := command.Context()
	switch {
	case len(args) == 0 && slices.ContainsFunc([]string{"out", "trust", "list", "all", "profile", "contract"}, command.Flags().Changed):
		return usageError("give the site's URL; with none, pull only repeats earlier pulls")
	case len(args) == 0:
		return a.pullAgain(command, f.request)
	case (len(args) > 1) == (f.list || f.all):
		return usageError("name the games to pull, or give --all or --list")
	case f.request.Out == "" && !f.list:
		return usageError("give --out PATH")
	}
	source, err := a.pullSource(command, args[0])
	if err != nil {
		return err
	}
	f.request.Profile, err = a.oneProfile(command.Flags())
	if err != nil {
		return err
	}
	p, err := a.newPuller(ctx, source, f.trust)
	if err != nil {
		return err
	}
	switch {
	case f.list:
		return p.list(f.request.DryRun)
	case f.all:
		err = p.pullAll(ctx, f.request, nil)
	default:
		err = p.pullGames(ctx, f.request, args[1:])
	}
	if (f.all || len(args) > 2) && !a.settings.JSON {
		fmt.Fprintf(a.stdout, "In all: %s\n", exactSize(p.downloaded))
	}
	return err
}

// pullAgain repeats each remembered pull, with the key that is now pinned for its site.
func (a *app) pullAgain(command *cobra.Command, request pull.Request) error {
	ctx, book := command.Context(), pull.Subscriptions(string(a.settings.DataDir))
	subscriptions, err := book.All()
	if err != nil {
		a.progress.note("warning: some earlier pulls cannot be repeated: %v", err)
	}
	byName, pulledAlone := map[string]pull.Subscription{}, map[string]bool{}
	for _, s := range subscriptions {
		if !s.IsAbandoned() { // it is kept, since its drive may come back
			byName[s.String()] = s
			pulledAlone[s.Out] = s.Game != ""
		}
	}
	if len(byName) == 0 {
		return usageError("nothing has been pulled yet; give a site's URL, and games, --all or --list")
	}
	pullers := map[[2]string]*puller{}
	return a.eachGame(ctx, slices.Sorted(maps.Keys(byName)), func(name string) error {
		s := byName[name]
		source, err := a.pullSource(command, s.Location)
		if err != nil {
			return exitError{err, exitFailed}
		}
		source.Resume(s)
		site := [2]string{s.Location, source.Token}
		if pullers[site] == nil {
			pullers[site], err = a.newPuller(ctx, source, "")
			if err != nil {
				return err
			}
		}
		request.Out, request.Profile, request.Contract = s.Out, s.Profile, s.Contract
		if s.Game == "" {
			return pullers[site].pullAll(ctx, request, pulledAlone)
		}
		return pullers[site].pullGames(ctx, request, []string{s.Game})
	})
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

func (a *app) trustedKey(ctx context.Context, source *pull.Source, trust string) (key ed25519.PublicKey, err error) {
	err = pull.ErrNotPinned
	if pins, ok := a.pins(); ok {
		key, err = pins.Key(source)
	}
	if trust != "" {
		return source.Key(ctx, trust, key)
	}
	if errors.Is(err, pull.ErrNotPinned) {
		return nil, usageError("no key is pinned for %s: get the publisher's fingerprint or KEY.pub, and give it with --trust", source)
	}
	return key, err
}

type pullResult struct {
	pull.Result
	DryRun bool `json:"dry_run"`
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

func describeList(w io.Writer, list *distribution.List) {
	fmt.Fprintln(w, "GAME\tPROFILE\tENTRIES\tPIPELINES\tSIZE\tREVISION\tPUBLISHED")
	for _, g := range list.Games {
		for _, c := range g.Caches {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%d\t%s\n", printable(g.Game), printable(c.Profile), number(c.Entries), number(c.Pipelines),
				size(c.Size), g.Revision, g.Published.Format(time.DateOnly))
		}
	}
	validity := "is good until"
	if time.Now().After(list.Expires) {
		validity = "expired on"
	}
	fmt.Fprintf(w, "\n%s; the list %s %s\n", count(len(list.Games), "game"), validity, list.Expires.Format(time.DateOnly))
}
