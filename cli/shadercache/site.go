package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"shadercache/cli/config"
	"shadercache/cli/node"
	"shadercache/distribution"
	"shadercache/distribution/publish"
	"shadercache/internal/notebook"
	"shadercache/storage/blob"
)

const maxValidDays = 3650

// siteFlags say where games are published, and with which key.
type siteFlags struct {
	to, key, url string
	validDays    int
	publish.Publisher

	app     *app
	given   func(flag string) bool
	creates bool // the command may start a site
	touched bool // a game was written, so the list must follow
}

func (s *siteFlags) add(command *cobra.Command) {
	s.creates = command.Name() == "publish"
	flags := command.Flags()
	s.given = flags.Changed
	flags.StringVar(&s.to, "to", "", "`FOLDER` or s3://BUCKET[/PREFIX] that is served to players")
	flags.StringVar(&s.key, "key", "", "private `KEY` file, from keygen")
	flags.StringVar(&s.url, "url", "", "`URL` at which players reach the site, for its page (default: the last one given)")
	flags.IntVar(&s.validDays, "valid-days", 0, "let the list of games expire after `N` days (default: as last time, or 30)")
	if command.Name() != "renew" {
		flags.BoolVar(&s.NewKey, "new-key", false, "start afresh on a game that another key signed, and take over the site's page")
	}
	cobra.CheckErr(errors.Join(command.MarkFlagRequired("to"), command.MarkFlagRequired("key")))
}

func (s *siteFlags) open(ctx context.Context, a *app) (err error) {
	s.app = a
	if err := publish.CheckURL(s.url); err != nil {
		return usageError("--url: %v", err)
	}
	if s.given("valid-days") && (s.validDays < 1 || s.validDays > maxValidDays) {
		return usageError("--valid-days is 1 to %d", maxValidDays)
	}
	if s.Key, err = distribution.ReadPrivateKey(s.key); err != nil {
		return err
	}
	served := func(location string) bool {
		return location != "" && strings.HasPrefix(config.Path(location).Resolved(), config.Path(s.to).Resolved())
	}
	const advice = "which would be served to everyone; publish to a place of its own"
	if served(s.key) {
		return usageError("--to holds the private key, " + advice)
	}
	if served(cmp.Or(string(a.settings.Store), string(a.settings.DataDir))) {
		return usageError("--to holds the library's guest shaders, " + advice)
	}
	if _, err := os.Stat(s.to); !s.creates && os.IsNotExist(err) && !strings.Contains(s.to, "://") {
		return fmt.Errorf("there is no site in %s: the folder does not exist", s.to)
	}
	s.Store, err = blob.Open(ctx, s.to, publish.StoreOptions(node.BlobOptions(a.settings)))
	return err
}

// report shows what became of a game, and remembers where it is published.
func (s *siteFlags) report(r publish.Result, err error) error {
	s.touched = s.touched || r.Revision > 0
	if err != nil {
		return err
	}
	record := publication{Game: r.Game, To: s.Store.String(), KeyFile: s.key}
	if key, err := filepath.Abs(s.key); err == nil {
		record.KeyFile = key
	}
	remember := s.app.publications().Put
	if len(r.Profiles) == 0 {
		remember = s.app.publications().Delete
	}
	_ = remember(record) // it only makes advice more exact
	return s.app.showRevision(r)
}

func (s *siteFlags) renew(ctx context.Context) (publish.Renewal, error) {
	renewal, err := s.Renew(ctx, publish.ListOptions{URL: s.url, Lifetime: time.Duration(s.validDays) * 24 * time.Hour})
	for _, key := range renewal.Damaged {
		s.app.progress.note("warning: %s/%s is damaged, so its game is not listed; publishing the game again repairs it", s.Store, printable(key))
	}
	return renewal, err
}

// renewAfter ends a command that has changed games, of which some may have failed.
func (s *siteFlags) renewAfter(ctx context.Context, failure error) error {
	if !s.touched || ctx.Err() != nil {
		return failure
	}
	renewal, err := s.renew(ctx)
	if err != nil {
		return errors.Join(failure, fmt.Errorf("the site's list of games was not renewed: %w", err))
	}
	if !s.app.settings.JSON {
		s.describe(s.app.stdout, renewal)
	}
	return failure
}

func (s *siteFlags) describe(w io.Writer, r publish.Renewal) {
	fmt.Fprintf(w, "The site lists %s until %s; any publish, or `shadercache renew`, extends that.\n", count(r.Games, "game"), r.Expires.Format(time.DateOnly))
	if r.Games == 0 {
		return
	}
	if r.Page {
		fmt.Fprintf(w, "Its page is %s/index.html. ", s.Store)
	}
	fmt.Fprintf(w, "Players run:\n  shadercache play GAME --from %s --trust %s -- EMULATOR\n", cmp.Or(r.URL, "URL"), r.Fingerprint)
}

func (a *app) renewCommand() *cobra.Command {
	var site siteFlags
	command := &cobra.Command{
		Use:   "renew --to FOLDER|s3://BUCKET[/PREFIX] --key KEY",
		Short: "Sign a site's list of games again, before it expires",
		Long: `Renew writes the site's list and page anew, from the games that the key has published there.
It needs no library. Once a list has expired, players are warned that the site may be out of
date, and can still pull and play.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := site.open(command.Context(), a); err != nil {
				return err
			}
			renewal, err := site.renew(command.Context())
			if err != nil {
				return err
			}
			return show(a, renewal, func(w io.Writer) { site.describe(w, renewal) })
		},
	}
	site.add(command)
	return command
}

// A publication is a game that was published from this data folder, and not withdrawn.
type publication struct {
	Game    string `json:"game"`
	To      string `json:"to"`
	KeyFile string `json:"key"`
}

func (p publication) Key() string { return p.Game + "\n" + p.To }

func (a *app) publications() notebook.Book[publication] {
	return notebook.In[publication](string(a.settings.DataDir), "published")
}

// warnOfLeftBehind names the site's games that have left the library, as by a rename.
func (s *siteFlags) warnOfLeftBehind(library []string) {
	all, _ := s.app.publications().All() // it only gives advice
	for _, p := range all {
		if p.To == s.Store.String() && !slices.Contains(library, p.Game) {
			s.app.progress.note("warning: %s has left the library, so its players get no updates or blocks. To withdraw it: %s",
				printable(p.Game), s.app.suggest("unpublish", p.Game, "--to", s.to, "--key", s.key))
		}
	}
}

// describePublications is for a name that has just left the library, which no site knows of.
func (a *app) describePublications(w io.Writer, game string) {
	all, _ := a.publications().All() // with none, the advice is general
	known := slices.DeleteFunc(all, func(p publication) bool { return p.Game != game })
	if len(known) == 0 {
		fmt.Fprintf(w, "If %s was published, it is still published. To withdraw it:\n", game)
		known = append(known, publication{To: "SITE", KeyFile: "KEY"})
	} else {
		fmt.Fprintf(w, "%s is still published. To withdraw it:\n", game)
	}
	for _, p := range known {
		flags := []string{"--to", p.To, "--key", p.KeyFile}
		fmt.Fprintf(w, "  %s\n", a.suggest("unpublish", game, flags...))
	}
}
