package coordinator

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"net/http"
	"strconv"
	"time"

	"shadercache/coordinator/library"
	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/storage/plays"
)

func (c *Coordinator) routes() []route {
	const small = wire.MaxRequestSize
	return []route{
		{"GET /v1/status", Reader, 0, reply(func(*request) (wire.Status, error) { return c.Status(), nil })},
		{"GET /v1/games", Reader, 0, reply(func(*request) ([]wire.Game, error) { return c.library.Games(), nil })},
		{"GET /v1/report", Reader, 0, reply(func(r *request) (wire.GameReport, error) {
			examples, _ := strconv.Atoi(r.query("examples")) // none, unless a number is given
			return c.library.FullReport(r.Context(), r.query("game"), r.query("profile"), examples)
		})},
		{"GET /v1/shaders", Reader, 0, reply(func(r *request) ([]wire.Shader, error) {
			return c.library.Find(r.query("game"), r.query("profile"), r.query("find"))
		})},
		{"GET /v1/export", Reader, 0, c.serveExport},
		{"GET /v1/fixes", Reader, 0, reply(func(r *request) (wire.Fixes, error) { return c.library.FixesOf(r.query("game")) })},
		{"POST /v1/fixes", Reader, small, exchange(func(r *request, what *wire.FixRequest) (wire.Fixed, error) {
			return c.library.ApplyFixes(r.Context(), r.isAdmin, what)
		})},
		{"GET /v1/jobs/{id}", Reader, 0, reply(func(r *request) (wire.Job, error) {
			patience, _ := time.ParseDuration(r.query("wait")) // none, unless a duration is given
			return c.library.AwaitJob(r.Context(), r.id(), min(patience, maxWait))
		})},

		{"POST /v1/check", Submitter, small, exchange(func(r *request, s *wire.Submission) ([]wire.Profile, error) {
			return c.library.CheckSubmission(r.isAdmin, s)
		})},
		{"POST /v1/uploads/{id}/lacking", Submitter, small, reply(func(r *request) ([]byte, error) {
			return c.library.LackingSources(r.id(), r.body)
		})},
		{"POST /v1/uploads/{id}/sources", Submitter, wire.MaxUploadSize, reply(func(r *request) (struct{}, error) {
			return struct{}{}, c.library.AddSources(r.Context(), r.id(), pack.Sources, r.body)
		})},
		{"POST /v1/uploads/{id}/states", Submitter, wire.MaxUploadSize, reply(func(r *request) (struct{}, error) {
			return struct{}{}, c.library.AddSources(r.Context(), r.id(), pack.States, r.body)
		})},
		{"DELETE /v1/uploads/{id}", Submitter, 0, reply(func(r *request) (struct{}, error) {
			c.library.EndUpload(r.id())
			return struct{}{}, nil
		})},
		{"PUT /v1/jobs/{id}", Submitter, wire.MaxListSize + plays.MaxSize + small, reply(func(r *request) (wire.Job, error) {
			line, rest, _ := bytes.Cut(r.body, []byte("\n"))
			s, err := decodeJSON[wire.Submission](line)
			if err != nil {
				return wire.Job{}, err
			}
			if s.PlaysSize < 0 || s.PlaysSize > min(len(rest), plays.MaxSize) {
				return wire.Job{}, wire.Errorf(wire.Invalid, "a job's plays are part of its request, and have at most %d bytes", plays.MaxSize)
			}
			return c.library.Submit(r.Context(), r.isAdmin, r.id(), s, rest[:s.PlaysSize], rest[s.PlaysSize:])
		})},
		{"POST /v1/jobs/{id}/resume", Submitter, 0, reply(func(r *request) (wire.Job, error) { return c.library.Resume(r.Context(), r.id()) })},
		{"POST /v1/jobs/{id}/cancel", Submitter, 0, reply(func(r *request) (wire.Job, error) {
			return c.library.Cancel(r.Context(), r.isAdmin, r.id())
		})},

		{"POST /v1/rebuild", Admin, small, exchange(func(r *request, what *wire.Rebuild) ([]wire.Job, error) {
			return c.library.Rebuild(r.Context(), what)
		})},
		{"POST /v1/compile", Admin, small, exchange(func(r *request, what *wire.Compile) ([]wire.Job, error) {
			return c.library.Compile(r.Context(), what)
		})},
		{"POST /v1/retire", Admin, small, exchange(func(r *request, what *wire.Retire) ([]wire.Retired, error) {
			return c.library.Retire(r.Context(), what)
		})},
		{"DELETE /v1/jobs/{id}", Admin, 0, reply(func(r *request) (wire.Removed, error) { return c.library.Remove(r.Context(), "", r.id()) })},
		{"DELETE /v1/games", Admin, 0, reply(func(r *request) (wire.Removed, error) { return c.library.Remove(r.Context(), r.query("game"), "") })},
		{"POST /v1/rename", Admin, small, exchange(func(r *request, what *wire.Rename) (wire.Rename, error) {
			return c.library.Rename(r.Context(), what)
		})},
		{"POST /v1/prune", Admin, small, exchange(func(r *request, what *wire.Prune) ([]wire.Pruned, error) {
			return c.library.Prune(r.Context(), what)
		})},
		{"POST /v1/gc", Admin, 0, reply(func(r *request) (wire.Collected, error) { return c.library.Collect(r.Context()) })},
		{"POST /v1/verify", Admin, 0, reply(func(r *request) (wire.Verified, error) {
			return c.library.Verify(r.Context(), r.query("repair") == "true")
		})},
	}
}

func (c *Coordinator) serveExport(w http.ResponseWriter, r *request) error {
	demand := library.AskedShaders
	if r.query("partial") == "true" {
		demand = library.BuiltShaders
	} else if r.query("whole") == "true" {
		demand = library.AllShaders
	}
	e, err := c.library.PlanExport(r.Context(), r.query("game"), r.query("profile"), demand)
	if err != nil {
		return err
	}
	defer e.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	out := bufio.NewWriterSize(w, 256<<10)
	err = c.catchPanic(func() error { return e.Write(r.Context(), out) })
	if err != nil {
		failure := asWireError(err)
		payload := binary.LittleEndian.AppendUint16(nil, uint16(failure.Code))
		_ = wire.WriteFrame(out, wire.ErrorFrame, append(payload, failure.Message...)) // Flush reports it
	}
	if err = cmp.Or(err, out.Flush()); err != nil && r.Context().Err() == nil {
		c.log.Warn("export failed", "game", r.query("game"), "error", err)
	}
	return nil
}
