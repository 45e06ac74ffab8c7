//go:build unix

package cluster

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"sync/atomic"
)

// A Proxy stands before an S3 server, counts its requests and lets a Meddler spoil them.
type Proxy struct {
	URL       string
	target    string
	server    *http.Server
	transport *http.Transport
	requests  atomic.Int64
	meddler   atomic.Pointer[Meddler]
}

// A Meddler answers a request in the server's place. If it calls forward, the server gets
// the request, whether or not its client is still there.
type Meddler func(r *http.Request, forward func() Reply) Reply

// A Reply with no Status closes the connection. So does, after its Body, one that is Cut.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	Cut    bool
}

// StartProxy listens on a free port of loopback.
func StartProxy(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		URL: "http://" + listener.Addr().String(), target: target,
		transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 32},
	}
	p.Meddle(func(_ *http.Request, forward func() Reply) Reply { return forward() })
	p.server = &http.Server{Handler: p}
	go p.server.Serve(listener) //nolint:errcheck // ends with Close
	return p, nil
}

// Meddle replaces the meddler for later requests.
func (p *Proxy) Meddle(m Meddler) { p.meddler.Store(&m) }

// Requests returns how many requests have arrived.
func (p *Proxy) Requests() int64 { return p.requests.Load() }

// Close cuts every connection.
func (p *Proxy) Close() {
	p.server.Close()
	p.transport.CloseIdleConnections()
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.requests.Add(1)
	body, err := readBody(r.Body, r.ContentLength)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	reply := (*p.meddler.Load())(r, func() Reply { return p.forward(r, body) })
	if reply.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.Status)
	_, _ = w.Write(reply.Body) // a client that has gone needs no answer
	if reply.Cut {
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}

// forward keeps the Host header, which the request's signature covers.
func (p *Proxy) forward(r *http.Request, body []byte) Reply {
	out := r.Clone(context.WithoutCancel(r.Context()))
	out.RequestURI, out.URL.Scheme, out.URL.Host, out.Body = "", "http", p.target, nil
	if len(body) > 0 {
		out.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := p.transport.RoundTrip(out)
	if err != nil {
		return Reply{}
	}
	defer response.Body.Close()
	answer, err := readBody(response.Body, response.ContentLength)
	return Reply{response.StatusCode, response.Header, answer, err != nil}
}

func readBody(body io.Reader, length int64) ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, max(length, 0)+bytes.MinRead))
	_, err := data.ReadFrom(body)
	return data.Bytes(), err
}
