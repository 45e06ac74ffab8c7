package coordinator_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/coordinator"
	"shadercache/coordinator/library"
	"shadercache/coordinator/remote"
	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page, wide and narrow, light and dark")

func TestThePageInABrowser(t *testing.T) {
	t.Parallel()
	shared := startBrowser(t)
	for name, test := range map[string]func(*testing.T, *browser, *cluster){
		"users' text stays text":      testUsersText,
		"an outage is in sight":       testOutage,
		"a rejected token is named":   testRejectedToken,
		"games are as new as jobs":    testGamesAreCurrent,
		"a shader counts once":        testShadersCountOnce,
		"captures have runs and more": testCaptures,
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, time.Second)
			test(t, shared.lend(t), c)
		})
	}
	for name, test := range map[string]func(*testing.T, *browser, *stage){
		"a hung coordinator is not live": testHungCoordinator,
		"a refresh disturbs nothing":     testRefreshDisturbsNothing,
		"it fits the window":             testLayout,
		"games can be found":             testFindingGames,
		"lists go on":                    testListsGoOn,
		"an id is copied by keyboard":    testCopyingAnID,
		"compile jobs and drivers":       testDrivers,
	} {
		t.Run(name, func(t *testing.T) {
			s, b := newStage(t), shared.lend(t)
			b.open(s.url)
			test(t, b, s)
		})
	}
}

func (c *cluster) requireReadToken(reader string) {
	c.access = coordinator.Access{Tokens: map[coordinator.Role]string{coordinator.Reader: reader, coordinator.Admin: "admin"}}
	c.restart()
	c.Client = remote.New(remote.Options{URL: "http://" + c.address, Token: "admin", Patience: time.Minute})
}

func testUsersText(t *testing.T, b *browser, c *cluster) {
	const (
		game   = `<script>document.title="ran"</script> "Q" & <b>A</b> #1?x=%20+'`
		file   = `dump/"><img src=x onerror=document.title='ran'></td>.dxbc`
		reason = `no <i>such</i> thing &amp;`
	)
	c.requireReadToken("reader")
	b.open("http://anyone:reader@" + c.address + "/")
	b.want("main", "No jobs yet", "No workers", "The library is empty", "No shader was refused", "No game has a module")

	// From here on, the page has to follow by itself.
	u := c.NewUpload(t.Context())
	defer u.Close()
	draft := draftOf(t, u, shaders(strings.Repeat("long ", 2000)+"#", 100))
	must(t, u.Add(draft, &contract.Shader{ISA: contract.DXBC, Code: []byte("refuse " + reason)}, file))
	job, err := u.Submit(submission(game), draft)
	must(t, err)
	b.want("#jobs", game+" waiting 0 of 101 Waiting for a worker: there are no workers", job.ID)

	c.startWorker(workerOptions{})
	c.await(job)
	c.build("plain", []string{"fine", "refuse " + reason + "#2", "refuse other#1", "refuse other#2", "refuse other#3"}, "vulkan1.3", "vulkan1.1")
	b.want("#jobs", game+" done 101 shaders: 100 translated, 0 reused, 1 refused")
	b.want("#workers", "1 with 2 threads")
	b.want("#games", game+" vulkan1.3 101 100 1 0 0 1 1.0 MB", "plain vulkan1.1 5 1 4 0 0 1")
	b.want("#saved", "99%", "would take 1.0 MB")
	b.want("#refusals", "5 shaders refused 3 unsupported op other 1 game 2 unsupported op "+reason+" 2 games")
	b.wantValue(element("#throughput")+`.innerText.endsWith("peak 0")`, "false")

	b.focus("#find")
	b.press(`"q" & <b`)
	b.want("#games h2", "1 of 2")
	b.click("#games tbody a")
	b.want("#refusals", "Refusals and failures of "+game+" 1 shader refused")
	if text := b.text("#refusals"); strings.Contains(text, "other") || strings.Contains(text, file) {
		t.Errorf("one game's closed refusals show %q", text)
	}
	b.click("#refusals summary")
	c.build(game, []string{"refuse " + reason + "#3"})
	b.want("#refusals", "2 shaders refused", file+" 0x21 "+idOf("refuse "+reason).String())
	b.wantValue("document.title", game+" · shadercache")
	b.wantValue(`document.querySelectorAll("main :is(script, img, i, bdi *)").length`, "0")
	if complaints := b.complaints(); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}
}

func testOutage(_ *testing.T, b *browser, c *cluster) {
	c.awaitWaiting(c.submit("game", []string{"a"}), "no workers")
	b.resize(1280, 300)
	b.open("http://" + c.address + "/#jobs")
	b.wantValue("scrollY > 0", "true")
	c.stopCoordinator()
	b.want("#trouble", "The coordinator does not answer. This is how things stood at")
	b.wantInSight("#trouble")
	b.want("#jobs", "game was waiting")

	c.startCoordinator()
	b.want("#pulse", "Live")
	b.want("#jobs", "game waiting")
	b.wantValue(element("#trouble")+".offsetHeight", "0")
}

func testRejectedToken(_ *testing.T, b *browser, c *cluster) {
	c.requireReadToken("old")
	b.open("http://anyone:old@" + c.address + "/")
	b.want("#pulse", "Live")
	c.requireReadToken("new")
	b.want("#trouble", "no longer accepts your token")
}

func testHungCoordinator(t *testing.T, b *browser, s *stage) {
	var givenUp atomic.Bool
	answer := make(chan struct{})
	s.instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-answer:
			http.Error(w, "a proxy's own page", http.StatusBadGateway)
		case <-r.Context().Done():
			givenUp.Store(true)
		}
	})))
	b.want("#trouble", "slow to answer")
	b.want("#jobs", "Zone Runner was running")
	if givenUp.Load() {
		t.Error("the warning came only once the request had been given up")
	}
	close(answer)
	b.want("#trouble", "error 502")
	s.instead.Store(nil)
	b.want("#jobs", "Zone Runner running")
}

// Each page is read as it first comes, so no refresh can make up for a lag.
func testGamesAreCurrent(t *testing.T, b *browser, c *cluster) {
	wantAtOnce := func(query, selector, phrase string) {
		t.Helper()
		_, page := c.get("/" + query)
		text := b.evaluate(fmt.Sprintf(`new DOMParser().parseFromString(%q, "text/html").querySelector(%q).textContent.replace(/\s+/g, " ")`, page, selector))
		if !strings.Contains(text, phrase) {
			t.Errorf("%s shows %q, without %q", selector, text, phrase)
		}
	}
	c.startWorker(workerOptions{})
	c.build("kept", shaders(strings.Repeat("long ", 2000)+"#", 100))
	wantAtOnce("", "#saved", "99%")

	var noise []string // which no compression shrinks to the size of the kept game's modules
	for i := range 1500 {
		var code strings.Builder
		for part := range 25 {
			code.WriteString(idOf(fmt.Sprint(i, "/", part)).String())
		}
		noise = append(noise, code.String())
	}
	c.build("large", append(noise, "refuse this"))
	wantAtOnce("?game=large", "#refusals", "1 shader refused")
	c.remove("large")
	wantAtOnce("?game=large", "#refusals", "There is no such game")
	wantAtOnce("", "#saved", "99%")
	c.collect()
	wantAtOnce("", "#saved", "99%")

	for i := range 11 {
		c.build("kept", shaders("more", i+1))
	}
	wantAtOnce("?jobs=2", "#jobs", "11–12 of 12")
}

func testShadersCountOnce(_ *testing.T, b *browser, c *cluster) {
	c.startWorker(workerOptions{before: func(code string, _ func()) {
		if code == "crash" {
			panic("index out of range")
		}
	}})
	codes := []string{"a", "b", "crash", "refuse for this profile#1", "refuse for this profile#2"}
	c.build("game", codes, "vulkan1.1", "vulkan1.3", "vulkan1.3-robust")
	b.open("http://" + c.address + "/")
	b.want("#jobs", "5 shaders: 2 translated, 0 reused, 2 refused, 1 failed")
	b.want("#refusals", "2 shaders refused, 1 failed", "2 unsupported op for vulkan1.1", "2 unsupported op for vulkan1.3", "1 failed")
}

func testCaptures(t *testing.T, b *browser, c *cluster) {
	u := c.NewUpload(t.Context())
	defer u.Close()
	draft, objects := new(remote.Draft), capture.Objects{}
	dolphin, other := capturetest.Variant("Dolphin"), capturetest.Variant("<i>Other</i>")
	for _, run := range []capture.Run{
		capturetest.Run(objects, dolphin, 1, 0, 1), capturetest.Run(objects, dolphin, 2, 1, 2), capturetest.Run(objects, other, 3, 3),
	} {
		must(t, draft.Plays.AddRun(&run))
	}
	for id, object := range objects {
		must(t, u.AddObject(draft, id, object))
	}
	job, err := u.Submit(wire.Submission{Game: "game"}, draft)
	must(t, err)
	c.startWorker(workerOptions{})
	c.await(job)

	b.open("http://" + c.address + "/")
	b.want("#jobs", "game captures done 4 pipelines from 3 runs")
	b.want("#games", "game captured 4 pipelines")
	b.want("#captures", "game 4 3 2 variants, led by Dolphin")
	b.click("#captures summary")
	b.want("#captures", "3 pipelines from 2 runs "+dolphin.ID().String(), "<i>Other</i>", "1 pipeline from 1 run")
}

func testDrivers(_ *testing.T, b *browser, _ *stage) {
	const driver = "AMD Radeon RX 6800 with radv Mesa 22.3.6"
	b.want("#jobs", "apex compile for "+driver+" done 900 pipelines: 890 compiled, 3 reused, 5 skipped, 2 failed")
	b.want("#workers", "farm-1 "+driver)
	b.want("#compiled", "apex "+driver+" 893 5 2 0 48 MB")
	b.want("#uncompiled", "5 pipelines left out, 2 failed 5 skipped the device lacks shaderInt8")
	b.click("#uncompiled summary")
	b.want("#uncompiled", "5 pipelines, for "+driver)
}

func testRefreshDisturbsNothing(_ *testing.T, b *browser, s *stage) {
	job := s.Status().Jobs[0]
	b.resize(390, 800)
	b.click("#refusals summary")
	b.focus("#jobs .id")
	b.evaluate("getSelection().selectAllChildren(" + element("#jobs bdi") + ")")
	b.evaluate(element("#games .scrolls") + ".scrollTo(120, 200)")
	wantUndisturbed := func() {
		b.t.Helper()
		b.wantValue("document.activeElement.textContent", job.ID)
		b.wantValue("getSelection()", job.Game)
		b.wantValue("(e => [e.scrollLeft, e.scrollTop])("+element("#games .scrolls")+")", "120,200")
		b.wantValue(element("#refusals details")+".open", "true")
	}
	wantUndisturbed()

	// The job's row goes down, and a section goes from above the open cause.
	s.change(func(o *library.Overview) {
		o.Status.Jobs[0].Progress.Done = 700
		o.Status.Jobs[5].State = wire.Running
		o.Games[1] = &library.GameOverview{Game: wire.Game{Name: "apex 2", Profiles: o.Games[1].Profiles}}
	})
	b.want("#jobs", "700 of 1,000")
	b.want("#games", "apex 2")
	wantUndisturbed()

	// It comes up again, past a row that stays.
	s.change(func(o *library.Overview) { o.Status.Jobs[5].State = wire.Done })
	b.wantValue(element("#jobs bdi")+".textContent", job.Game)
	wantUndisturbed()
}

func testLayout(t *testing.T, b *browser, _ *stage) {
	b.click("#refusals summary")
	b.click("#captures summary")
	for _, width := range []int{390, 800, 1040, 1280} {
		b.resize(width, 500)
		b.evaluate(element("#jobs") + ".scrollIntoView()")
		b.wantInSight("#jobs progress")
		b.wantValue(`[document.documentElement, ...document.querySelectorAll(".card")].some(e => e.scrollWidth > e.clientWidth)`, "false")

		b.evaluate(element("#games tbody:last-child th") + `.scrollIntoView({block: "end"})`)
		b.wantInSight("#games thead th")
		b.wantValue(`(r => document.elementFromPoint(r.x + 5, r.y + r.height / 2).textContent)(`+element("#games thead th")+`.getBoundingClientRect())`, "Game")
	}
	if *screenshots == "" {
		return
	}
	for _, width := range []int{390, 1280} {
		for _, scheme := range []string{"dark", "light"} {
			b.devTools("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
			b.resize(width, 800)
			b.evaluate("scrollTo(0, 0)")
			must(t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%d-%s.png", width, scheme)), b.screenshot(), 0o600))
		}
	}
}

func testFindingGames(_ *testing.T, b *browser, _ *stage) {
	const names = "#games tbody bdi"
	b.want(names, "apex Élan Racer 1 Racer 2 Racer 3")
	b.focus("#find")
	b.press("rACER 29")
	b.want("#games h2", "9 of 300")
	b.want(names, "Racer 29 Racer 290")

	b.press(tabKey + tabKey + tabKey + enterKey) // past the table and its first heading, to Shaders
	b.want(names, "Racer 297 Racer 296")
	b.focus("#find")
	b.press("x")
	b.want("#games", "No game has that in its name")
}

func testListsGoOn(t *testing.T, b *browser, s *stage) {
	b.focus("#jobs [data-key=next]")
	b.press(enterKey)
	b.want("#jobs", "11–20 of 30")
	b.press(enterKey)
	b.want("#jobs", "21–30 of 30", "Racer 27")
	b.evaluate("history.back()")
	b.want("#jobs", "11–20 of 30")

	b.click("#refusals summary")
	b.focus("#refusals [data-key=next]")
	for _, shown := range []string{"1–25 of 60", "26–50 of 60", "51–60 of 60"} {
		b.press(enterKey)
		b.want("#refusals", shown)
	}
	b.want("#refusals", "effect-60.bin")
	b.want("#jobs", "11–20 of 30")

	b.open(s.url + "?games=99999999999999999999&jobs=-1&workers=x")
	b.want("#games", "276–300 of 300", "Zone Runner")
	s.change(func(o *library.Overview) { o.Games = slices.Delete(o.Games, 3, 273) })
	b.want("#games", "26–30 of 30")
	if complaints := b.complaints(); len(complaints) > 0 {
		t.Errorf("the console has %q", complaints)
	}
}

func testCopyingAnID(_ *testing.T, b *browser, s *stage) {
	b.focus("#refusals summary")
	b.press(enterKey + tabKey + enterKey)
	b.focus("#find")
	b.press(controlKey + "v")
	b.wantValue(element("#find")+".value", s.overview.Load().Games[0].Causes[0].Shaders[0].ID.String())
}
