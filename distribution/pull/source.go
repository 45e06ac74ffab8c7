package pull

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"shadercache/distribution"
)

const defaultStallTimeout = time.Minute

// A Source is where games are published: a web server, or a folder.
type Source struct {
	// Token, if set, is sent as a bearer token, and only to the source's own server.
	Token string
	// StallTimeout ends a request on which nothing arrives. The default is one minute.
	StallTimeout time.Duration

	base   *url.URL
	name   string
	client http.Client
}

var errLocation = errors.New("pull needs an http:// or https:// URL, or a folder that exists; for a bucket, give its public URL")

// NewSource takes an http or https URL, or the path of a folder. Either may go on to the site's page,
// as a browser shows it.
func NewSource(location string) (*Source, error) {
	if !strings.Contains(location, "://") {
		if filepath.Base(location) == distribution.PageKey {
			location = filepath.Dir(location)
		}
		if info, err := os.Stat(location); err != nil || !info.IsDir() {
			return nil, errLocation
		}
		dir, err := filepath.Abs(location)
		files := http.NewFileTransport(http.Dir(dir))
		return &Source{base: &url.URL{Scheme: "file", Path: "/"}, name: dir, client: http.Client{Transport: files}}, err
	}
	base, err := url.Parse(location)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errLocation
	}
	if path.Base(base.Path) == distribution.PageKey {
		base = base.JoinPath("..")
	}
	name := url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host), Path: strings.TrimRight(base.Path, "/")}
	return &Source{base: base, name: name.String(), client: http.Client{CheckRedirect: keepSecretsHome}}, nil
}

// TrustCertificates makes the source's server prove itself by the given PEM certificates,
// in place of the system's.
func (s *Source) TrustCertificates(pem []byte) error {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return errors.New("it holds no certificate")
	}
	if s.base.Scheme != "file" {
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
		s.client.Transport = transport
	}
	return nil
}

// keepSecretsHome is stricter than net/http, which would send the token on to a subdomain,
// another port or plain HTTP, and the query in a Referer.
func keepSecretsHome(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("too many redirects")
	}
	next.Header.Del("Referer")
	if home := via[0].URL; next.URL.Scheme != home.Scheme || next.URL.Host != home.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

// String names the source, without any password or query.
func (s *Source) String() string { return s.name }

// ErrDenied is a server's refusal, which a bucket also gives for a file that it lacks.
var ErrDenied = errors.New("access is denied")

// denial says what may be behind a refusal. A bucket marks its answers, and takes no bearer token.
func (s *Source) denial(response *http.Response) string {
	switch {
	case response.Header.Get("X-Amz-Request-Id") != "":
		return "the bucket is private, or lacks the file; check the address, and that the host's bucket policy allows everyone s3:GetObject"
	case s.Token == "":
		return "the site needs a token, or lacks the file; a token goes in SHADERCACHE_PULL_TOKEN"
	}
	return "the token is wrong, or the site lacks the file"
}

var errMissing = errors.New("not found")

// A reply is a file's bytes from some offset on.
type reply struct {
	body     io.ReadCloser
	from     int64 // 0 if the server ignored the range
	ctx      context.Context
	cancel   context.CancelCauseFunc
	watchdog *time.Timer
	patience time.Duration
}

// get asks for a file from an offset on. With fresh, caches on the way must check their copy.
func (s *Source) get(ctx context.Context, key string, from int64, fresh bool) (*reply, error) {
	r := &reply{patience: s.StallTimeout}
	if r.patience == 0 {
		r.patience = defaultStallTimeout
	}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, s.base.JoinPath(key).String(), nil)
	r.watchdog = time.AfterFunc(r.patience, func() { r.cancel(fmt.Errorf("the server sent nothing for %v", r.patience)) })
	if err != nil {
		r.Close()
		return nil, r.explain(err)
	}
	request.Header.Set("User-Agent", "shadercache")
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	if fresh {
		request.Header.Set("Cache-Control", "no-cache")
	}
	response, err := s.client.Do(request) //nolint:bodyclose // the reply closes it
	if err != nil {
		defer r.Close()
		return nil, r.explain(err)
	}
	r.body = response.Body
	status := fmt.Sprintf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	switch response.StatusCode {
	case http.StatusOK:
		return r, nil
	case http.StatusPartialContent:
		r.from = from
		return r, nil
	case http.StatusNotFound, http.StatusGone:
		err = errMissing
	case http.StatusUnauthorized, http.StatusForbidden:
		err = fmt.Errorf("%w (%s): %s", ErrDenied, status, s.denial(response))
	default:
		err = errors.New(status)
	}
	r.Close()
	return nil, err
}

// explain drops the URL from an error, as it may hold a secret.
func (r *reply) explain(err error) error {
	if cause := context.Cause(r.ctx); cause != nil {
		return cause
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

var errCut = errors.New("the connection was cut; pull again to resume")

func (r *reply) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	r.watchdog.Reset(r.patience)
	if err != nil && err != io.EOF {
		err = r.explain(err)
	}
	return n, err
}

func (r *reply) Close() {
	r.watchdog.Stop()
	if r.body != nil {
		r.body.Close()
	}
	r.cancel(nil)
}
