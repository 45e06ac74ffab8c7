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
	"strings"
	"sync"
	"testing"
	"time"

	"shadercache/internal/testsupport/testenv"
)

// A browser is headless Chromium behind its WebDriver server.
type browser struct {
	t       *testing.T
	session string // its URL
	turn    *sync.Mutex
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
	b := &browser{t, fmt.Sprintf("http://127.0.0.1:%d/session", port), new(sync.Mutex)}
	var created struct{ SessionID string }
	b.call(http.MethodPost, "", object{"capabilities": object{"alwaysMatch": object{
		"goog:chromeOptions": object{"binary": testenv.Tool(t, "chromium"), "args": args},
		"goog:loggingPrefs":  object{"browser": "SEVERE"},
	}}}, &created)
	b.session += "/" + created.SessionID
	t.Cleanup(func() { b.call(http.MethodDelete, "", object{}, nil) })
	return b
}

// lend gives the browser to one test at a time, in a window of the size of a desktop's.
func (b *browser) lend(t *testing.T) *browser {
	b.turn.Lock()
	t.Cleanup(b.turn.Unlock)
	lent := &browser{t, b.session, b.turn}
	t.Cleanup(func() { lent.open("about:blank") })
	lent.complaints()
	lent.resize(1280, 800)
	return lent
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

func (b *browser) devTools(command string, parameters object) {
	b.t.Helper()
	b.call(http.MethodPost, "/goog/cdp/execute", object{"cmd": command, "params": parameters}, nil)
}

func (b *browser) resize(width, height int) {
	b.devTools("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

// until waits for what a test observes to be right. It asks seldom, since each question costs the browser time.
func (b *browser) until(what string, observe func() string, isRight func(string) bool) {
	b.t.Helper()
	deadline := time.Now().Add(time.Minute)
	for seen := observe(); !isRight(seen); seen = observe() {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s, and see %q", what, seen)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// want waits for each phrase to be visible.
func (b *browser) want(selector string, phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		b.until(fmt.Sprintf("%q in %s", phrase, selector), func() string { return b.text(selector) },
			func(text string) bool { return strings.Contains(text, phrase) })
	}
}

// wantValue waits for an expression of JavaScript to have a value.
func (b *browser) wantValue(expression, want string) {
	b.t.Helper()
	b.until(fmt.Sprintf("%s to be %q", expression, want), func() string { return b.evaluate(expression) },
		func(value string) bool { return value == want })
}

// wantInSight waits for all of an element to be inside the window.
func (b *browser) wantInSight(selector string) {
	b.t.Helper()
	b.wantValue(fmt.Sprintf(`(r => r.width > 0 && r.left >= 0 && r.top >= 0 && r.right <= innerWidth && r.bottom <= innerHeight)(%s.getBoundingClientRect())`,
		element(selector)), "true")
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// WebDriver's names for keys.
const (
	tabKey     = "\uE004"
	enterKey   = "\uE007"
	controlKey = "\uE009"
)

// press types keys into whatever has the focus. Control stays down to the end.
func (b *browser) press(keys string) {
	b.t.Helper()
	var actions []object
	for _, key := range strings.Split(keys, "") {
		actions = append(actions, object{"type": "keyDown", "value": key})
		if key != controlKey {
			actions = append(actions, object{"type": "keyUp", "value": key})
		}
	}
	b.call(http.MethodPost, "/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}}, nil)
	b.call(http.MethodDelete, "/actions", object{}, nil)
}

func (b *browser) focus(selector string) {
	b.t.Helper()
	b.evaluate(element(selector) + ".focus()")
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.evaluate(element(selector) + ".click()")
}

// complaints returns the console's errors since the last call, which include whatever the
// page's security policy blocked.
func (b *browser) complaints() (entries []struct{ Message string }) {
	b.call(http.MethodPost, "/se/log", object{"type": "browser"}, &entries)
	return entries
}

// screenshot returns the whole page as a PNG.
func (b *browser) screenshot() []byte {
	var picture struct{ Data []byte }
	b.call(http.MethodPost, "/goog/cdp/execute", object{"cmd": "Page.captureScreenshot", "params": object{"captureBeyondViewport": true}}, &picture)
	return picture.Data
}
