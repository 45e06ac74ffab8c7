package coordinator

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
	"shadercache/storage/plays"
)

const (
	headerTimeout = 10 * time.Second
	// stallTimeout is how long a client may take to send or accept the next part of a body.
	stallTimeout = time.Minute
	bodyTimeout  = 30 * time.Minute
	maxWait      = 30 * time.Second
	// bodyMemory bounds the large request bodies that are held at once.
	bodyMemory = wire.MaxListSize + 2*wire.MaxUploadSize
)

// A route is one endpoint. A handler that returns an error has written nothing.
type route struct {
	pattern string
	role    Role
	maxBody int64
	handle  func(http.ResponseWriter, *request) error
}

// A request has had its body read.
type request struct {
	*http.Request
	body    []byte
	isAdmin bool
}

func (r *request) query(key string) string { return r.URL.Query().Get(key) }

func (r *request) id() string { return r.PathValue("id") }

func (c *Coordinator) routes() []route {
	const small = wire.MaxRequestSize
	return []route{
		{"GET /v1/status", Reader, 0, reply(func(*request) (wire.Status, error) { return c.Status(), nil })},
		{"GET /v1/games", Reader, 0, reply(func(*request) ([]wire.Game, error) { return c.Games(), nil })},
		{"GET /v1/report", Reader, 0, reply(func(r *request) (wire.GameReport, error) {
			examples, _ := strconv.Atoi(r.query("examples")) // none, unless a number is given
			report, err := c.Report(r.query("game"), r.query("profile"), examples)
			if err == nil {
				err = c.addHistory(&report)
			}
			return report, err
		})},
		{"GET /v1/export", Reader, 0, c.serveExport},
		{"POST /v1/fixes", Reader, small, exchange(c.applyFixes)},
		{"GET /v1/jobs/{id}", Reader, 0, reply(func(r *request) (wire.Job, error) {
			patience, _ := time.ParseDuration(r.query("wait")) // none, unless a duration is given
			return c.awaitJob(r.Context(), r.id(), min(patience, maxWait))
		})},

		{"POST /v1/check", Submitter, small, exchange(func(r *request, s *wire.Submission) ([]wire.Profile, error) {
			return c.checkSubmission(r.isAdmin, s)
		})},
		{"POST /v1/uploads/{id}/lacking", Submitter, small, reply(func(r *request) ([]byte, error) {
			return c.lackingSources(r.id(), r.body)
		})},
		{"POST /v1/uploads/{id}/sources", Submitter, wire.MaxUploadSize, reply(func(r *request) (struct{}, error) {
			return struct{}{}, c.addSources(r.Context(), r.id(), pack.Sources, r.body)
		})},
		{"POST /v1/uploads/{id}/states", Submitter, wire.MaxUploadSize, reply(func(r *request) (struct{}, error) {
			return struct{}{}, c.addSources(r.Context(), r.id(), pack.States, r.body)
		})},
		{"DELETE /v1/uploads/{id}", Submitter, 0, reply(func(r *request) (struct{}, error) {
			c.endUpload(r.id())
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
			return c.submit(r.Context(), r.isAdmin, r.id(), s, rest[:s.PlaysSize], rest[s.PlaysSize:])
		})},
		{"POST /v1/jobs/{id}/resume", Submitter, 0, reply(func(r *request) (wire.Job, error) { return c.resume(r.id()) })},
		{"POST /v1/jobs/{id}/cancel", Submitter, 0, reply(func(r *request) (wire.Job, error) { return c.cancel(r.Context(), r.id()) })},

		{"POST /v1/rebuild", Admin, small, exchange(func(r *request, what *wire.Rebuild) ([]wire.Job, error) {
			return c.rebuild(r.Context(), what)
		})},
		{"DELETE /v1/jobs/{id}", Admin, 0, reply(func(r *request) (wire.Removed, error) { return c.remove(r.Context(), "", r.id()) })},
		{"DELETE /v1/games", Admin, 0, reply(func(r *request) (wire.Removed, error) { return c.remove(r.Context(), r.query("game"), "") })},
		{"POST /v1/prune", Admin, small, exchange(func(r *request, what *wire.Prune) ([]wire.Pruned, error) {
			return c.prune(r.Context(), what)
		})},
		{"POST /v1/gc", Admin, 0, reply(func(r *request) (wire.Collected, error) { return c.collect(r.Context()) })},
		{"POST /v1/verify", Admin, 0, reply(func(r *request) (wire.Verified, error) {
			return c.verify(r.Context(), r.query("repair") == "true")
		})},
	}
}

// Server returns an HTTP server for one listener. Close waits for its requests, whose
// contexts end with the coordinator's life.
func (c *Coordinator) Server(access Access) *http.Server {
	mux := http.NewServeMux()
	memory := semaphore.NewWeighted(bodyMemory)
	for _, route := range append(c.routes(), c.monitorRoutes()...) {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			if err := c.serve(w, r, route, access, memory); err != nil {
				c.refuse(w, r, err)
			}
		})
	}
	return &http.Server{
		Handler:           mux,
		BaseContext:       func(net.Listener) context.Context { return c.life },
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       2 * stallTimeout,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(c.log.Handler(), slog.LevelWarn),
	}
}

func (c *Coordinator) serve(w http.ResponseWriter, r *http.Request, route route, access Access, memory *semaphore.Weighted) error {
	if !c.admit() {
		return wire.Errorf(wire.Unavailable, "the coordinator is stopping")
	}
	defer c.background.Done()
	if err := access.allow(r, route.role); err != nil {
		return err
	}
	if id := r.PathValue("id"); id != "" && !pack.IsName(id) {
		return wire.Errorf(wire.NotFound, "there is no job %q; a job's id has %d hex digits", id, pack.NameSize)
	}
	if r.ContentLength < 0 || r.ContentLength > route.maxBody {
		return wire.Errorf(wire.TooLarge, "this request takes a body of a stated length, up to %d bytes", route.maxBody)
	}
	if r.ContentLength > wire.MaxRequestSize {
		if err := memory.Acquire(r.Context(), r.ContentLength); err != nil {
			return err
		}
		defer memory.Release(r.ContentLength)
	}
	conn := patientConn{w, r.Body, http.NewResponseController(w), time.Now().Add(bodyTimeout)}
	body := make([]byte, r.ContentLength)
	if _, err := io.ReadFull(conn, body); err != nil {
		return wire.Errorf(wire.Unavailable, "reading the request: %v", err)
	}
	_ = conn.control.SetReadDeadline(time.Time{}) // as in patientConn
	return route.handle(conn, &request{r, body, access.allow(r, Admin) == nil})
}

// admit counts a request among the things that Close waits for.
func (c *Coordinator) admit() bool {
	c.admitting.Lock()
	defer c.admitting.Unlock()
	if c.life.Err() != nil {
		return false
	}
	c.background.Add(1)
	return true
}

// A patientConn lets a body take long, but not stand still. A deadline fails to set only
// on a connection that has closed, which the read or write then reports.
type patientConn struct {
	http.ResponseWriter
	body    io.Reader
	control *http.ResponseController
	readBy  time.Time
}

func (p patientConn) Read(data []byte) (int, error) {
	_ = p.control.SetReadDeadline(time.Now().Add(min(stallTimeout, time.Until(p.readBy))))
	return p.body.Read(data)
}

func (p patientConn) Write(data []byte) (int, error) {
	_ = p.control.SetWriteDeadline(time.Now().Add(stallTimeout))
	return p.ResponseWriter.Write(data)
}

// asWireError takes an error with no code for a fault of the store or the disk, which may pass.
func asWireError(err error) *wire.Error {
	if known, ok := errors.AsType[*wire.Error](err); ok {
		return known
	}
	if errors.Is(err, pack.ErrNewerFormat) || errors.Is(err, pack.ErrDamaged) {
		return wire.Errorf(wire.Broken, "%v", err)
	}
	return wire.Errorf(wire.Unavailable, "%v", err)
}

func (c *Coordinator) refuse(w http.ResponseWriter, r *http.Request, err error) {
	e := asWireError(err)
	if e.Code >= wire.Broken && r.Context().Err() == nil || e.Code == wire.Forbidden {
		c.log.Warn("request failed", "route", r.Pattern, "client", r.RemoteAddr, "error", err)
	}
	if e.Code == wire.Unauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm="shadercache"`)
	}
	if r.ContentLength != 0 {
		// The server would otherwise wait without limit for the rest of an unread body.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(headerTimeout))
	}
	writeJSON(w, int(e.Code), e)
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has gone needs no answer
}

func decodeJSON[T any](data []byte) (*T, error) {
	value := new(T)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return nil, wire.Errorf(wire.Invalid, "the request is not understood: %v", err)
	}
	return value, nil
}

// reply makes a handler that answers in JSON.
func reply[A any](answer func(*request) (A, error)) func(http.ResponseWriter, *request) error {
	return func(w http.ResponseWriter, r *request) error {
		value, err := answer(r)
		if err == nil {
			writeJSON(w, http.StatusOK, value)
		}
		return err
	}
}

// exchange makes a handler that is also asked in JSON.
func exchange[Q, A any](answer func(*request, *Q) (A, error)) func(http.ResponseWriter, *request) error {
	return reply(func(r *request) (value A, err error) {
		question, err := decodeJSON[Q](r.body)
		if err != nil {
			return value, err
		}
		return answer(r, question)
	})
}

func (c *Coordinator) serveExport(w http.ResponseWriter, r *request) error {
	demand := askedShaders
	if r.query("partial") == "true" {
		demand = builtShaders
	} else if r.query("whole") == "true" {
		demand = allShaders
	}
	e, err := c.planExport(r.query("game"), r.query("profile"), demand)
	if err != nil {
		return err
	}
	defer e.done()
	w.Header().Set("Content-Type", "application/octet-stream")
	out := bufio.NewWriterSize(w, 256<<10)
	if err = c.writeExport(r.Context(), e, out); err != nil {
		failure := asWireError(err)
		payload := binary.LittleEndian.AppendUint16(nil, uint16(failure.Code))
		_ = wire.WriteFrame(out, wire.ErrorFrame, append(payload, failure.Message...)) // Flush reports it
	}
	if err = cmp.Or(err, out.Flush()); err != nil && r.Context().Err() == nil {
		c.log.Warn("export failed", "game", e.header.Game, "error", err)
	}
	return nil
}
