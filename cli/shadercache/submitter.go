package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/cli/dump"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/storage/fossilize"
	"shadercache/storage/playlog"
	"shadercache/storage/plays"
	"shadercache/translator/contract"
)

// A subject is what one job is for. A game's captures are a job apart from its shaders.
type subject struct {
	game     string
	captures bool
}

// A submitter reads the dumps of one command, and makes jobs of them.
type submitter struct {
	*app
	upload  *remote.Upload
	options dump.Options
	replace bool
	partial bool                        // a replacement may have unread files
	drafts  map[subject][]*remote.Draft // the dumps that have been read whole, and not yet submitted
	dumped  map[*remote.Draft]bool      // for a replacement, those with a shader that is not from a play log
	tally   tally

	jobs           []wire.Job
	skipped        int // files with no shader
	unread         int // files that may hold more shaders or pipelines than were found
	logs, captures int
	products       map[dump.Product]int
	faults         []error // each of one dump or game, which stops no other
}

func (a *app) newSubmitter(upload *remote.Upload, options dump.Options) *submitter {
	return &submitter{
		app: a, upload: upload, options: options,
		drafts: map[subject][]*remote.Draft{}, dumped: map[*remote.Draft]bool{},
		tally: newTally(), products: map[dump.Product]int{},
	}
}

// submitAll submits each game as soon as a dump of another game follows, so that workers
// build one while the next is read. A replacement waits for all, since a part must not replace the whole.
func (s *submitter) submitAll(ctx context.Context, sources []source) error {
	for _, source := range sources {
		drafts, err := s.read(ctx, &source)
		if err != nil {
			return err
		}
		if len(drafts) == 0 {
			continue
		}
		isOver := func(game string) bool {
			return !s.replace && drafts[subject{game, false}] == nil && drafts[subject{game, true}] == nil
		}
		if err := s.submitGames(isOver); err != nil {
			return err
		}
		for subject, draft := range drafts {
			s.drafts[subject] = append(s.drafts[subject], draft)
		}
	}
	s.noteProducts()
	if s.replace && len(s.faults) > 0 {
		return errors.Join(append(s.faults, errors.New("nothing was replaced"))...)
	}
	if s.replace && s.unread > 0 && !s.partial {
		return fmt.Errorf("nothing was replaced, since %s could not be read whole; give --partial if the game can do without such files", count(s.unread, "file"))
	}
	return s.submitGames(func(string) bool { return true })
}

// read returns a dump's drafts. A damaged dump gives none, and is noted.
func (s *submitter) read(ctx context.Context, source *source) (map[subject]*remote.Draft, error) {
	r := &reading{submitter: s, source: source, drafts: map[subject]*remote.Draft{}, ran: map[*remote.Draft]bool{}}
	options := s.options
	options.Library = source.library
	options.Console.AmongOthers = source.several
	options.Logs = dump.LogOptions{Use: r.addUse, Lost: s.noteLosses}
	options.Captures = dump.CaptureOptions{Object: r.addObject, End: r.addRuns}
	stats, err := dump.Read(ctx, source.path, options, r.addShader)
	switch {
	case r.fatal != nil || ctx.Err() != nil:
		return nil, cmp.Or(ctx.Err(), r.fatal)
	case errors.Is(err, dump.ErrNoGameName) && !source.several:
		return nil, exitError{err, exitUsage}
	case err != nil:
		s.faults = append(s.faults, err)
		return nil, nil
	}
	s.skipped += stats.Skipped
	s.tally.add(source, &stats)
	s.noteUnread(&stats)
	for _, leftOut := range stats.Games {
		s.unread += len(leftOut.Unread) + leftOut.MoreUnread
	}
	s.logs += stats.Logs
	s.captures += stats.Captures
	for product, files := range stats.Products {
		s.products[product] += files
	}
	maps.DeleteFunc(r.drafts, func(subject subject, draft *remote.Draft) bool { return subject.captures && !r.ran[draft] })
	return r.drafts, nil
}

// A reading takes in one dump.
type reading struct {
	*submitter
	source      *source
	drafts      map[subject]*remote.Draft
	ran         map[*remote.Draft]bool // those of captures that have a run
	defaultGame string
	found       int
	fatal       error // of the upload, which no other dump would get past
}

// draftFor takes a subject with no game for that of the dump itself.
func (r *reading) draftFor(subject subject, loose bool) (_ *remote.Draft, err error) {
	if subject.game == "" && r.defaultGame == "" {
		if r.defaultGame, err = r.source.defaultGame(loose); err != nil {
			return nil, err
		}
	}
	subject.game = cmp.Or(subject.game, r.defaultGame)
	if r.drafts[subject] == nil {
		r.drafts[subject] = new(remote.Draft)
	}
	r.found++
	if r.found%64 == 0 {
		r.progress.update("reading "+printable(filepath.Base(r.source.path)), r.found, 0)
	}
	return r.drafts[subject], nil
}

func (r *reading) isWholeDump(path string) bool { return path == filepath.Base(r.source.path) }

func (r *reading) addShader(shader *dump.Shader) error {
	draft, err := r.draftFor(subject{game: shader.Game}, shader.Loose)
	place := shader.Place()
	if err == nil && shader.Missed != nil {
		place = "" // the log's name is the player's, and must not replace a dump's
		err = draft.Plays.AddMiss(plays.Miss{Need: plays.NeedOf(contract.Sum(shader.Code), &shader.Shader), Cause: *shader.Missed})
	}
	if err != nil {
		return err
	}
	if r.replace && shader.Missed == nil {
		r.dumped[draft] = true
	}
	r.fatal = r.upload.Add(draft, &shader.Shader, place)
	return r.fatal
}

func (r *reading) addUse(game, path string, use *playlog.Use) error {
	draft, err := r.draftFor(subject{game: game}, r.isWholeDump(path))
	if err != nil {
		return err
	}
	return draft.Plays.AddUse(use)
}

func (r *reading) addObject(game, path string, id contract.ID, o capture.Object) error {
	draft, err := r.draftFor(subject{game, true}, r.isWholeDump(path))
	if err != nil {
		return err
	}
	r.fatal = r.upload.AddObject(draft, id, o)
	return r.fatal
}

func (r *reading) addRuns(game, path string, summary *fossilize.Summary) error {
	for _, note := range summary.Notes() {
		r.progress.note("%s", printable(path+": "+note))
	}
	if summary.IsDamaged() {
		r.unread++
	}
	for i := range summary.Runs {
		draft, err := r.draftFor(subject{game, true}, r.isWholeDump(path))
		if err == nil {
			err = draft.Plays.AddRun(&summary.Runs[i])
		}
		if err != nil {
			return err
		}
		r.ran[draft] = true
	}
	return nil
}

func (s *submitter) noteLosses(path string, losses playlog.Losses) {
	if losses.Cut > 0 {
		s.progress.note("%s: left out %s, cut by a crash or damaged", path, count(losses.Cut, "record"))
	}
	if losses.Invalid > 0 {
		s.progress.note("%s: left out %s that cannot be used; the first: %v", path, count(losses.Invalid, "record"), losses.Why)
	}
}

func (s *submitter) noteProducts() {
	var kinds []string
	for _, product := range slices.Sorted(maps.Keys(s.products)) {
		kinds = append(kinds, count(s.products[product], string(product)))
	}
	if len(kinds) > 0 {
		s.progress.note("skipped %s: no pipeline can be built from such files. `shadercache play GAME -- EMULATOR` captures whole pipelines",
			strings.Join(kinds, ", "))
	}
}

// nothingFound explains a command that made no job.
func (s *submitter) nothingFound() error {
	var read []string
	if s.logs > 0 {
		read = append(read, count(s.logs, "play log"))
	}
	if s.captures > 0 {
		read = append(read, count(s.captures, "capture"))
	}
	if len(read) == 0 {
		return fmt.Errorf("found no shader in %s", count(s.skipped, "file"))
	}
	return fmt.Errorf("found no shader or pipeline in %s and %s", strings.Join(read, ", "), count(s.skipped, "other file"))
}

// isWhole reports whether a subject's drafts can stand for all that it had. A play log holds only what a cache missed.
func (s *submitter) isWhole(subject subject) bool {
	return subject.captures || slices.ContainsFunc(s.drafts[subject], func(draft *remote.Draft) bool { return s.dumped[draft] })
}

func (s *submitter) submitGames(chosen func(game string) bool) error {
	var games []string
	for subject := range s.drafts {
		games = append(games, subject.game)
	}
	slices.Sort(games)
	for _, game := range slices.Compact(games) {
		for _, subject := range []subject{{game, false}, {game, true}} {
			if !chosen(game) || s.drafts[subject] == nil {
				continue
			}
			replace := s.replace && s.isWhole(subject)
			if s.replace && !replace {
				s.progress.note("%s keeps its dumps: play logs alone replace nothing", printable(game))
			}
			leftOut := s.tally.take(game)
			submission := wire.Submission{Game: game, Replace: replace, Targets: s.targets(), Skipped: leftOut.SkippedFiles(), LeftOut: leftOut}
			job, err := s.upload.Submit(submission, s.drafts[subject]...)
			delete(s.drafts, subject)
			if wire.HasCode(err, wire.Conflict) { // as with a former name
				s.faults = append(s.faults, err)
				continue
			}
			if err != nil {
				return err
			}
			s.noteLifted(job)
			if job.Namesake != "" {
				s.progress.note("warning: %q is a new game beside %q. If they are one, run `%s`, and submit again under the other name",
					job.Game, job.Namesake, s.suggest("remove", job.Game))
			}
			s.jobs = append(s.jobs, job)
		}
	}
	return nil
}
