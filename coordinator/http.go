package coordinator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"time"

	"golang.org/x/sync/semaphore"

	"shadercache/coordinator/wire"
	"shadercache/storage/pack"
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

// Server returns an HTTP server for one listener. Close waits for its requests, whose
// contexts end with the coordinator's life.
func (c *Coordinator) Server(access Access) *http.Server {
	mux := http.NewServeMux()
	memory := semaphore.NewWeighted(bodyMemory)
	for _, route := range append(c.routes(), c.monitorRoutes()...) {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			err := c.catchPanic(func() error { return c.serve(w, r, route, access, memory) })
			if err != nil {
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

// catchPanic makes a panic an answer. A client would take a dropped connection for a restart, and ask again.
func (c *Coordinator) catchPanic(handle func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			c.log.Error("request panicked", "panic", fault, "stack", string(debug.Stack()))
			err = wire.Errorf(wire.Broken, "this is a fault in shadercache, so please report it with the coordinator's log: %v", fault)
		}
	}()
	return handle()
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
		scheme := "Basic"
		if r.Header.Get(wire.ClientHeader) != "" {
			scheme = "Bearer" // or a browser would hold the page's own request behind a prompt
		}
		w.Header().Set("WWW-Authenticate", scheme+` realm="shadercache"`)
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
