package coordinator_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// A browser is headless Chromium behind its WebDriver server.
type browser struct {
	t       *testing.T
	session string // its URL
}

func startBrowser(t *testing.T) *browser {
	driver := exec.Command(testenv.Tool(t, "chromedriver"), "--port=0")
	output, err := driver.StdoutPipe()
	must(t, err)
	must(t, driver.Start())
	t.Cleanup(func() {
		_ = driver.Process.Kill() // it may have ended already
		_ = driver.Wait()
	})
	port := 0
	for lines := bufio.NewScanner(output); port == 0; {
		if !lines.Scan() {
			t.Fatal("chromedriver did not start")
		}
		_, _ = fmt.Sscanf(lines.Text(), "ChromeDriver was started successfully on port %d.", &port) // other lines do not match
	}

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1280,1000",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	b := &browser{t, fmt.Sprintf("http://127.0.0.1:%d/session", port)}
	var created struct{ SessionID string }
	b.call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": object{
		"goog:chromeOptions": object{"binary": testenv.Tool(t, "chromium"), "args": args},
		"goog:loggingPrefs":  object{"browser": "SEVERE"},
	}}}, &created)
	b.session += "/" + created.SessionID
	t.Cleanup(func() { b.call(http.MethodDelete, "", object{}, nil) })
	return b
}

type object = map[string]any

func (b *browser) call(method, path string, question object, answer any) {
	b.t.Helper()
	body, err := json.Marshal(question)
	must(b.t, err)
	request, err := http.NewRequest(method, b.session+path, bytes.NewReader(body))
	must(b.t, err)
	response, err := http.DefaultClient.Do(request)
	must(b.t, err)
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if must(b.t, err); response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s: %s", path, body)
	}
	must(b.t, json.Unmarshal(body, &struct{ Value any }{answer}))
}

func (b *browser) open(url string) { b.call(http.MethodPost, "/url", object{"url": url}, nil) }

// evaluate returns an expression of JavaScript as a string.
func (b *browser) evaluate(expression string) (value string) {
	b.t.Helper()
	b.call(http.MethodPost, "/execute/sync", object{"script": "return String(" + expression + ")", "args": []string{}}, &value)
	return value
}

// text returns what is visible of an element, with its spaces collapsed.
func (b *browser) text(selector string) string {
	b.t.Helper()
	return b.evaluate(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText).join(" ").replace(/\s+/g, " ")`, selector))
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.evaluate(fmt.Sprintf("document.querySelector(%q).click()", selector))
}

// complaints returns the console's errors since the last call, which include whatever the
// page's security policy blocked.
func (b *browser) complaints() (entries []struct{ Message string }) {
	b.call(http.MethodPost, "/se/log", object{"type": "browser"}, &entries)
	return entries
}
