// Package remote is the client of a coordinator's HTTP API. Every request may be repeated,
// so it rides out a coordinator that restarts or a store that falters.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
)

const (
	// firstContact is how long a coordinator that has never answered is tried.
	firstContact = 3 * time.Second
	// slowAnswer is how long a request goes unanswered before the user is told.
	slowAnswer = 10 * time.Second
	pollTime   = 200 * time.Millisecond
)

// Options say how to reach a coordinator.
type Options struct {
	URL       string
	Token     string
	Transport http.RoundTripper
	// Patience is how long a failing request is repeated.
	Patience time.Duration
	// Waiting, which must be safe for concurrent use, is told what a request waits for.
	Waiting func(what string)
}

// A Client is safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	reached atomic.Bool
}

// New returns a client. It sends nothing yet.
func New(options Options) *Client {
	if options.Waiting == nil {
		options.Waiting = func(string) {}
	}
	return &Client{options: options, http: &http.Client{
		Transport:     options.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Final marks an error, as from a transport, that repeating the request cannot cure.
func Final(err error) error {
	if err == nil {
		return nil
	}
	return finalError{err}
}

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

type request struct {
	method, path string
	query        url.Values
	body         []byte
}

// do repeats a request until read has accepted a reply.
func (c *Client) do(ctx context.Context, r request, read func(io.Reader) error) error {
	var failingSince time.Time
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := c.try(ctx, r, read)
		if final, ok := errors.AsType[finalError](err); ok {
			return final.error
		}
		if err == nil || ctx.Err() != nil {
			return errors.Join(ctx.Err())
		}
		if failingSince.IsZero() {
			failingSince = time.Now()
		}
		patience, waitingFor := c.options.Patience, "the coordinator: "+err.Error()
		switch answer, answered := errors.AsType[*wire.Error](err); {
		case !answered:
			err = fmt.Errorf("cannot reach the coordinator: %w", err)
			if !c.reached.Load() {
				patience = min(patience, firstContact)
			}
		case answer.Code == wire.StillBuilding:
			failingSince, patience, pause = time.Now(), time.Hour, min(pause, pollTime)
			c.options.Waiting(answer.Message)
		case answer.Code != wire.Unavailable:
			return err
		}
		if failing := time.Since(failingSince); failing > patience {
			return err
		} else if failing > time.Second && c.reached.Load() {
			c.options.Waiting(waitingFor)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (c *Client) try(ctx context.Context, r request, read func(io.Reader) error) error {
	req, err := http.NewRequestWithContext(ctx, r.method, c.options.URL+r.path, bytes.NewReader(r.body))
	if err != nil {
		return Final(err)
	}
	req.URL.RawQuery = r.query.Encode()
	req.Header.Set(wire.ClientHeader, "1")
	if c.options.Token != "" {
		req.Header.Set("Authorization", "Bearer "+c.options.Token)
	}
	slow := time.AfterFunc(slowAnswer, func() { c.options.Waiting("the coordinator to answer") })
	response, err := c.http.Do(req)
	slow.Stop()
	if err != nil {
		if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
			c.reached.Store(true) // it was there, and died over this request
		}
		return errors.Unwrap(err) // without the URL, which says nothing for a socket
	}
	defer response.Body.Close()
	c.reached.Store(true)
	if response.StatusCode == http.StatusOK {
		return read(response.Body)
	}
	answer := &wire.Error{Code: wire.Code(response.StatusCode)}
	if json.NewDecoder(io.LimitReader(response.Body, wire.MaxRequestSize)).Decode(answer) != nil || answer.Message == "" {
		answer.Message = fmt.Sprintf("%s answers %s, not as a coordinator would", c.options.URL, response.Status)
	}
	if answer.Code == http.StatusBadGateway || answer.Code == http.StatusGatewayTimeout { // from a proxy
		answer.Code = wire.Unavailable
	}
	return answer
}

func call[A any](ctx context.Context, c *Client, r request) (answer A, err error) {
	err = c.do(ctx, r, func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, &answer); err != nil {
			return Final(fmt.Errorf("%s does not answer as a coordinator would: %w", c.options.URL, err))
		}
		return nil
	})
	return answer, err
}

func post[A, Q any](ctx context.Context, c *Client, path string, question Q) (answer A, err error) {
	body, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	return call[A](ctx, c, request{method: http.MethodPost, path: path, body: body})
}

func jobPath(id string) string { return "/v1/jobs/" + url.PathEscape(id) }

// Status returns a snapshot of the coordinator.
func (c *Client) Status(ctx context.Context) (wire.Status, error) {
	return call[wire.Status](ctx, c, request{method: http.MethodGet, path: "/v1/status"})
}

// Games lists the library.
func (c *Client) Games(ctx context.Context) ([]wire.Game, error) {
	return call[[]wire.Game](ctx, c, request{method: http.MethodGet, path: "/v1/games"})
}

// Report groups a game's refusals, with up to the given number of shaders for each cause.
// An empty profile means all that the game has.
func (c *Client) Report(ctx context.Context, game, profile string, examples int) (wire.GameReport, error) {
	query := url.Values{"game": {game}, "profile": {profile}, "examples": {strconv.Itoa(examples)}}
	return call[wire.GameReport](ctx, c, request{method: http.MethodGet, path: "/v1/report", query: query})
}

// Find lists those of a game's shaders that some text names, or all for no text.
func (c *Client) Find(ctx context.Context, game, profile, text string) ([]wire.Shader, error) {
	query := url.Values{"game": {game}, "profile": {profile}, "find": {text}}
	return call[[]wire.Shader](ctx, c, request{method: http.MethodGet, path: "/v1/shaders", query: query})
}

// Job describes a job now.
func (c *Client) Job(ctx context.Context, id string) (wire.Job, error) {
	return call[wire.Job](ctx, c, request{method: http.MethodGet, path: jobPath(id)})
}

// Await follows a job to its end, and resumes it if its coordinator is replaced. It calls
// watch several times a second, and stops if that returns an error.
func (c *Client) Await(ctx context.Context, job wire.Job, watch func(wire.Job) error) (wire.Job, error) {
	for !job.State.Ended() {
		r := request{method: http.MethodGet, path: jobPath(job.ID), query: url.Values{"wait": {pollTime.String()}}}
		if job.State == wire.Interrupted {
			r = request{method: http.MethodPost, path: jobPath(job.ID) + "/resume"}
		}
		now, err := call[wire.Job](ctx, c, r)
		if err == nil {
			job, err = now, watch(now)
		}
		if err != nil {
			return job, err
		}
	}
	return job, nil
}

// Cancel withdraws an unfinished job.
func (c *Client) Cancel(ctx context.Context, id string) (wire.Job, error) {
	return call[wire.Job](ctx, c, request{method: http.MethodPost, path: jobPath(id) + "/cancel"})
}

// Rebuild starts a job for each game.
func (c *Client) Rebuild(ctx context.Context, what wire.Rebuild) ([]wire.Job, error) {
	what.Batch = pack.NewName()
	return post[[]wire.Job](ctx, c, "/v1/rebuild", what)
}

// Compile starts a job for each game and device.
func (c *Client) Compile(ctx context.Context, what wire.Compile) ([]wire.Job, error) {
	what.Batch = pack.NewName()
	return post[[]wire.Job](ctx, c, "/v1/compile", what)
}

// Retire takes what was compiled for some devices out of the library.
func (c *Client) Retire(ctx context.Context, what wire.Retire) ([]wire.Retired, error) {
	return post[[]wire.Retired](ctx, c, "/v1/retire", what)
}

// Fix starts the jobs that games need to be built as their fixes say.
func (c *Client) Fix(ctx context.Context, what wire.FixRequest) (wire.Fixed, error) {
	what.Batch = pack.NewName()
	return post[wire.Fixed](ctx, c, "/v1/fixes", what)
}

// FixesOf returns the fixes that hold for a name, even if its game was removed or renamed.
func (c *Client) FixesOf(ctx context.Context, game string) (wire.Fixes, error) {
	return call[wire.Fixes](ctx, c, request{method: http.MethodGet, path: "/v1/fixes", query: url.Values{"game": {game}}})
}

// RemoveGame takes a game out of the library.
func (c *Client) RemoveGame(ctx context.Context, game string) (wire.Removed, error) {
	return call[wire.Removed](ctx, c, request{method: http.MethodDelete, path: "/v1/games", query: url.Values{"game": {game}}})
}

// Rename gives a game another name.
func (c *Client) Rename(ctx context.Context, what wire.Rename) (wire.Rename, error) {
	return post[wire.Rename](ctx, c, "/v1/rename", what)
}

// RemoveJob takes one submission out of its game.
func (c *Client) RemoveJob(ctx context.Context, id string) (wire.Removed, error) {
	return call[wire.Removed](ctx, c, request{method: http.MethodDelete, path: jobPath(id)})
}

// Prune removes the captures that are not recent.
func (c *Client) Prune(ctx context.Context, what wire.Prune) ([]wire.Pruned, error) {
	return post[[]wire.Pruned](ctx, c, "/v1/prune", what)
}

// Collect frees what no game needs.
func (c *Client) Collect(ctx context.Context) (wire.Collected, error) {
	return call[wire.Collected](ctx, c, request{method: http.MethodPost, path: "/v1/gc"})
}

// Verify reads the whole store. With repair, it also mends it and starts jobs.
func (c *Client) Verify(ctx context.Context, repair bool) (wire.Verified, error) {
	query := url.Values{"repair": {strconv.FormatBool(repair)}}
	return call[wire.Verified](ctx, c, request{method: http.MethodPost, path: "/v1/verify", query: query})
}
