//go:build linux

package main

import (
	"crypto/ed25519"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"shadercache/capture/capturetest"
	"shadercache/distribution"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
)

// pageCommands returns the commands on the site's page, as a browser with no script shows them.
func (u *user) pageCommands() (commands []string) {
	for _, match := range regexp.MustCompile(`(?s)<pre>(.*?)</pre>`).FindAllSubmatch(u.read("site/index.html"), -1) {
		commands = append(commands, html.UnescapeString(regexp.MustCompile(`</?span[^>]*>`).ReplaceAllString(string(match[1]), "")))
	}
	return commands
}

func (u *user) key() (ed25519.PrivateKey, ed25519.PublicKey) {
	key, err := distribution.ReadPrivateKey(u.path("key"))
	must(u.t, err)
	return key, key.Public().(ed25519.PublicKey)
}

func (u *user) listPath() string {
	_, public := u.key()
	return "site/" + distribution.ListKey(distribution.Fingerprint(public))
}

// ageList signs the site's list as it would have been two months ago.
func (u *user) ageList() {
	key, public := u.key()
	list, err := distribution.VerifyList(u.read(u.listPath()), public)
	must(u.t, err)
	const age = 60 * 24 * time.Hour
	list.Signed, list.Expires = list.Signed.Add(-age), list.Expires.Add(-age)
	file, err := list.Sign(key)
	must(u.t, err)
	u.write(u.listPath(), file)
}

func (u *user) copyFolder(from, to string) {
	must(u.t, os.RemoveAll(u.path(to)))
	must(u.t, os.CopyFS(u.path(to), os.DirFS(u.path(from))))
}

func TestThreeCommandsPublishALibraryAndOnePlaysIt(t *testing.T) {
	p := newPlayer(t)
	must(t, os.Remove(p.path("key")))
	must(t, os.Remove(p.path("key.pub")))
	const hostile = `<script>$(touch owned)"; it's 100%!`
	p.write("dumps/Racer GT/run.foz", capturetest.Archive(emulator, 1, 0, 1, 2))
	p.write("dumps/"+hostile+"/run.foz", capturetest.Archive(emulator, 2, 3))
	p.write("dumps/Shaders/a.dxbc", pixelShader(t, 1))
	p.write("dumps/Refused/a.dxbc", pixelShader(t, 1)[:100])

	host := p.user
	host.run("keygen", "--out", "key").want(0)
	host.run("submit", "--library", "dumps", "--data-dir", "host").want(0)
	host.run("publish", "--all", "--to", "site", "--key", "key", "--url", p.site.URL, "--data-dir", "host").want(0, "Refused is left out", "lists 3 games")

	must(t, os.Remove(p.path("key.pub"))) // the player has only the page
	if page := string(p.read("site/index.html")); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Errorf("the page is\n%s", page)
	}
	commands := p.pageCommands()
	paste := func(command string) *process {
		return p.launch(nil, exec.Command("sh", "-c", "bin/"+strings.Replace(command, "EMULATOR", "sh emulator", 1)))
	}
	p.write("emulator", []byte(countBuilt))
	paste(commands[1]).want(0, "Warming 3 pipelines", "the driver has 3.").wantUnsaid("Warning")
	paste(commands[0]).want(0, "Warming 1 pipeline")
	paste(commands[2]).want(0, "Wrote caches/Shaders.cache")
	paste(commands[3]).want(0, "Wrote caches/Racer GT.cache")
	if len(p.glob("owned")) > 0 {
		t.Errorf("%s ran part of a game's name", commands[0])
	}

	p.run("play", "racer gt", "--", "sh", "emulator").want(0, "the driver has 3.")
	p.run("play", "Racer GP", "--from", p.site.URL, "--", "true").want(0, `Did you mean "Racer GT"?`)
	p.ageList()
	must(t, os.RemoveAll(p.path("data")))
	paste(commands[1]).want(0, "expired on", "the driver has 3.")
	p.down.Store(true)
	paste(commands[1]).want(0, "the driver has 3.")
}

func TestAPlayerListsPullsAndRefreshesASite(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "Pokémon: Red", "--profile", "vulkan1.3,vulkan1.1")
	u.submit(exampleDump, "--game", "Racer 2")
	u.publish("--all").want(0)
	_, public := u.key()
	fingerprint := distribution.Fingerprint(public)
	pull := func(args ...string) *process { return u.run(append([]string{"pull", "site"}, args...)...) }

	u.run("pull").want(exitUsage, "nothing has been pulled")
	pull().want(exitUsage, "--list")
	pull("--list", "--trust", strings.Repeat("0", 32)).want(exitFailed, "check the address and the fingerprint")
	u.write("site/lists/"+strings.Repeat("0", 32), u.read(u.listPath()))
	pull("--list", "--trust", strings.Repeat("0", 32)).want(exitFailed, "is signed by the key "+fingerprint)
	pull("--list", "--trust", strings.ToUpper(fingerprint)).want(0, "Pokémon: Red  vulkan1.1", "2 games")
	pull("pokemon red", "--out", "one.cache").want(0, "of Pokémon: Red for vulkan1.3")
	pull("Racer 3", "--out", "x").want(exitFailed, `did you mean "Racer 2"?`)
	pull("Nothing like it", "--out", "x").want(exitFailed, "--list")
	pull("Racer 2", "--out", "deleted.cache").want(0)
	must(t, os.Remove(u.path("deleted.cache")))
	pull("--all", "--out", "phone", "--profile", "vulkan1.1").want(0)
	pull("--all", "--out", "all").want(0)

	u.write("new.dxbc", pixelShader(t, 7))
	u.submit("new.dxbc", "--game", "Pokémon: Red")
	u.submit("new.dxbc", "--game", "Newer")
	u.publish("--all").want(0)
	u.run("pull").want(0, "one.cache: revision 2", "Wrote "+u.path("all/Newer.cache"), "revision 2 of Pokémon: Red for vulkan1.1", "Racer 2.cache is up to date")
	if len(u.glob("deleted.cache"))+len(u.glob("phone/*.cache")) != 1 {
		t.Errorf("it pulled %v", u.glob("*/*.cache"))
	}

	u.run("remove", "Newer").want(0, "\nNewer is still published", "unpublish Newer --to "+u.path("site")+" --key "+u.path("key"))
	u.run("unpublish", "Newer", "--to", "site", "--key", "key").want(0, "lists 2 games")
	if strings.Contains(string(u.read(u.listPath()))+string(u.read("site/index.html")), "Newer") {
		t.Error("the site still names a withdrawn game")
	}
	u.run("pull").want(0)
}

func TestAMirrorCannotHoldPlayersBackUnnoticed(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.submit(exampleDump, "--game", "other")
	u.publish("--all").want(0)
	u.copyFolder("site", "old")
	u.write("new.dxbc", pixelShader(t, 7))
	u.submit("new.dxbc", "--game", "dump")
	u.publish("dump", "--valid-days", "7").want(0)
	u.copyFolder("site", "whole")
	pulls := 0
	firstPull := func() *process {
		pulls++
		return u.run("pull", "site", "dump", "--out", fmt.Sprint(pulls), "--trust", "key.pub")
	}

	manifest := distribution.ManifestKey("dump")
	u.write("site/"+manifest, u.read("old/"+manifest))
	firstPull().want(exitFailed, "older than the one in the site's list")
	u.write("site/"+manifest, u.read("site/"+distribution.ManifestKey("other")))
	firstPull().want(exitFailed, "another game")
	must(t, os.Remove(u.path("site/"+manifest)))
	firstPull().want(exitFailed, "incomplete")

	u.copyFolder("whole", "site")
	u.ageList()
	firstPull().want(0, "expired on", "5 entries")
	u.run("pull", "site", "--list").want(0, "2 games; the list expired on")
	u.write("site/index.html", []byte("the host's own page"))
	u.run("renew", "--to", "site", "--key", "key").want(0, "lists 2 games until")
	renewed := printed[distribution.List](u.run("pull", "site", "--list", "--json").want(0))
	wantSame(t, "the list's lifetime", renewed.Expires.Sub(renewed.Signed), 7*24*time.Hour)
	firstPull().want(0).wantUnsaid("warning")
	if page := string(u.read("site/index.html")); page != "the host's own page" {
		t.Errorf("the page is now %s", page)
	}
	u.write(u.listPath(), u.read("site/"+manifest))
	firstPull().want(0, "damaged or forged", "5 entries")
	must(t, os.Remove(u.path(u.listPath())))
	firstPull().want(0, "should have a list", "5 entries")
	u.run("pull", "site", "--list").want(exitFailed, "pull them by name")
}

func TestRenewNamesADamagedManifest(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.submit(exampleDump, "--game", "other")
	u.publish("--all").want(0)
	manifest := distribution.ManifestKey("other")
	u.write("site/"+manifest, u.read("site/" + manifest)[:100])
	u.run("renew", "--to", "site", "--key", "key").want(0, manifest+" is damaged", "lists 1 game")
	u.publish("--all").want(0, "lists 2 games").wantUnsaid("damaged")
	u.run("renew", "--to", "site", "--key", "key", "--valid-days", "0").want(exitUsage, "--valid-days is 1 to")
}

func TestRemovingTheLastJobSaysThatTheGameIsPublished(t *testing.T) {
	u := newUser(t)
	u.write("new.dxbc", pixelShader(t, 7))
	first, last := u.submit(exampleDump), u.submit("new.dxbc", "--game", "dump")
	u.publish("dump").want(0)
	if said := u.run("remove", "--job", first.ID).want(0).stdout.String(); strings.Contains(said, "published") {
		t.Errorf("with a job left, it says %q", said)
	}
	u.run("remove", "--job", last.ID).want(0, "dump is still published")
}

func TestAGameWithNoShaderDoesNotFailTheLibrary(t *testing.T) {
	u := newUser(t)
	playedGameOf(u).play("player.log", []int{0})
	u.submit("game")
	u.submit("player.log", "--game", "only logged")
	u.publish("--all").want(0, "only logged is left out", "lists 1 game")
	u.publish("only logged").want(exitFailed, "no module")
	u.publish("--all", "--profile", "vulkan1.1").want(exitFailed, "no game has a module")
	u.publish("--all", "--profile", "vulkan1.1,vulkan1.3").want(exitFailed, "1 of 2 games failed")
}

func TestAnotherKeyForAKnownSiteIsPointedOut(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	p.playFirst("true").want(0).wantUnsaid("takes the place")
	p.run("keygen", "--out", "other").want(0)
	p.run("publish", "game", "--to", "site", "--key", "other", "--new-key", "--data-dir", "host").want(0)
	p.run("pull").want(exitFailed, "is signed by the key")
	p.run("pull", p.site.URL, "--list", "--trust", "other.pub").want(0, "takes the place of")
	p.run("pull").want(0)
}

func TestTheWrongKeyChangesNothingThatPlayersTrust(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "old")
	u.publish("old").want(0)
	page := string(u.read("site/index.html"))
	u.submit(exampleDump, "--game", "new")
	u.run("keygen", "--out", "other").want(0)
	publish := func(args ...string) *process {
		return u.run(append([]string{"publish", "--to", "site", "--key", "other"}, args...)...)
	}
	publish("--all").want(exitFailed, "--new-key")
	wantSame(t, "the site's games", len(u.glob("site/games/*")), 1)
	publish("new").want(0) // as a second publisher
	wantSame(t, "the page", string(u.read("site/index.html")), page)
	publish("--all", "--new-key").want(0, "Its page is")
}

func TestPublishNamesAGameThatARenameLeftBehind(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "old")
	u.publish("old").want(0)
	u.run("rename", "old", "new").want(0)
	u.publish("--all").want(0, "old has left the library", "unpublish old")
	u.run("unpublish", "old", "--to", "site", "--key", "key").want(0)
	u.publish("--all").want(0).wantUnsaid("has left")
}

func TestPlayFollowsARenameToAnotherCase(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	p.playFirst("true").want(0, "Warming 1 pipeline")
	host := func(args ...string) { p.run(append(args, "--data-dir", "host")...).want(0) }
	host("rename", "game", "Game")
	p.willUse(emulator, 1)
	host("submit", "run.foz", "--game", "Game")
	host("publish", "Game", "--to", "site", "--key", "key")
	host("unpublish", "game", "--to", "site", "--key", "key")
	p.play(untilBuilt("2")).want(0).wantUnsaid("no pipelines")
}

func TestPlayRemembersAFingerprintWhileTheSiteIsDown(t *testing.T) {
	p := newPlayer(t)
	p.publish(emulator, 0)
	_, public := p.key()
	p.down.Store(true)
	p.play("true", "--from", p.site.URL, "--trust", distribution.Fingerprint(public)).want(0, "Nothing was pulled")
	p.down.Store(false)
	p.play(untilBuilt("1")).want(0)
}

func TestAFolderFollowsEachPublishersLastMirror(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump, "--game", "a")
	u.submit(exampleDump, "--game", "b")
	u.publish("a").want(0)
	u.run("keygen", "--out", "other").want(0)
	u.run("publish", "b", "--to", "second", "--key", "other").want(0)
	u.copyFolder("site", "mirror")
	for _, site := range [][2]string{{"site", "key.pub"}, {"second", "other.pub"}, {"mirror", "key.pub"}} {
		u.run("pull", site[0], "--all", "--out", "caches", "--trust", site[1]).want(0)
	}
	must(t, os.RemoveAll(u.path("site")))
	u.run("pull").want(0, "a.cache is up to date", "b.cache is up to date")
}

func TestPlayKeepsOneFolderForEachGameOfTheSite(t *testing.T) {
	p := newPlayer(t)
	p.write("run.foz", capturetest.Archive(emulator, 1, 0))
	for _, game := range []string{"Racer", "Racer+"} {
		p.run("submit", "run.foz", "--game", game, "--data-dir", "host").want(0)
	}
	p.run("publish", "Racer", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
	play := func(game string, folders int) {
		p.run("play", game, "--from", "site", "--trust", "key.pub", "--", "true").want(0)
		wantSame(t, "the folders after "+game, len(p.glob("data/play/*")), folders)
	}
	play("Racer", 1)
	play("RACER!", 1)
	p.run("publish", "Racer+", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
	play("Racer+", 2)
}

func TestAMistypedProfileIsNotRemembered(t *testing.T) {
	p := newPlayer(t)
	p.write("game/a.dxbc", sharingShader(t, 1))
	p.run("submit", "game", "--data-dir", "host").want(0)
	p.run("publish", "game", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
	p.playFirst("true", "--profile", "vulkan1.1").want(0, "has no profile vulkan1.1")
	if remembered := string(p.read(gameFolder + "game.json")); strings.Contains(remembered, "vulkan1.1") {
		t.Errorf("it remembers %s", remembered)
	}
}

func TestAPlayerChangesMirror(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.publish("dump").want(0)
	publishLater := func() { u.run("publish", "dump", "--to", "later", "--key", "key").want(0) }
	pull := func(site string, flags ...string) *process {
		return u.run(append([]string{"pull", site, "dump", "--out", "cache", "--trust", "key.pub"}, flags...)...)
	}
	publishLater()
	pull("later").want(0)
	pull("site").want(0, "up to date")

	u.write("new.dxbc", pixelShader(t, 7))
	u.submit("new.dxbc", "--game", "dump")
	publishLater()
	pull("later").want(0, "5 entries")
	pull("site").want(exitFailed, "older than the one already pulled", "--allow-older")
	pull("site", "--allow-older").want(0, "4 entries")
	pull("site").want(0, "up to date")
}

func TestARepeatedPullTakesEachFileFromItsLatestSite(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.publish("dump").want(0)
	u.copyFolder("site", "mirror")
	u.write("new.dxbc", pixelShader(t, 7))
	u.submit("new.dxbc", "--game", "dump")
	u.publish("dump").want(0)
	wantRepeated := func(revision string) {
		t.Helper()
		said := u.run("pull").want(0, "up to date: "+revision).stdout.String()
		if strings.Count(said, "\n") != 1 {
			t.Errorf("the file was pulled more than once:\n%s", said)
		}
	}

	u.run("pull", "site", "--all", "--out", "caches/", "--trust", "key.pub").want(0)
	u.run("pull", "mirror", "dump", "--out", "caches/", "--trust", "key.pub", "--allow-older").want(0)
	wantRepeated("revision 1")
	u.run("pull", "site", "--all", "--out", "caches/", "--dry-run").want(0)
	wantRepeated("revision 1")
	u.run("pull", "site", "--all", "--out", "caches/").want(0)
	wantRepeated("revision 2")
}

func TestASlipInASitesFolderMakesNoFolder(t *testing.T) {
	u := newUser(t)
	u.run("keygen", "--out", "key").want(0)
	u.run("renew", "--to", "slip", "--key", "key").want(exitFailed, "no site in slip")
	u.run("unpublish", "game", "--to", "slip", "--key", "key").want(exitFailed, "no site in slip")
	wantSame(t, "folders", u.glob("slip"), nil)
}

func TestARepeatedPullSendsATokenOnlyToItsSite(t *testing.T) {
	u := newUser(t)
	u.submit(exampleDump)
	u.publish("dump").want(0)
	serve := func(token string) (string, *atomic.Int32) {
		strange := new(atomic.Int32)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") != token {
				strange.Add(1)
			}
			http.FileServer(http.Dir(u.path("site"))).ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		return server.URL, strange
	}
	private, lacking := serve("member")
	public, leaked := serve("")
	member := u.with("SHADERCACHE_PULL_TOKEN=member")
	member.run("pull", private, "dump", "--out", "a", "--trust", "key.pub").want(0)
	u.run("pull", public, "dump", "--out", "b", "--trust", "key.pub").want(0)
	member.run("pull").want(0, "a is up to date", "b is up to date")
	if lacking.Load()+leaked.Load() > 0 || strings.Contains(string(u.read("data/pulled/"+contract.Sum([]byte(u.path("a"))).String()[:32]+".json")), "member") {
		t.Errorf("%d requests lacked the token and %d leaked it, or it was stored", lacking.Load(), leaked.Load())
	}
}

func TestPlayPicksTheProfileThatFitsTheDevice(t *testing.T) {
	p := newPlayer(t)
	p.write("game/a.dxbc", sharingShader(t, 1))
	p.run("submit", "game", "--profile", "vulkan1.1,vulkan1.3-robust,vulkan1.3-offsets", "--data-dir", "host").want(0)
	p.run("publish", "game", "--to", "site", "--key", "key", "--data-dir", "host").want(0)
	for _, c := range []struct {
		vulkan, want string
		flags        []string
	}{
		{"1.2", "vulkan1.1", nil},
		{"1.3", "vulkan1.3-offsets", nil},
		{"1.3", "vulkan1.1", []string{"--profile", "Vulkan1.1"}},
		{"1.3", "vulkan1.1", nil},
	} {
		p.with(fakeVulkan+"="+c.vulkan, "VK_DRIVER_FILES="+c.vulkan).playFirst("until grep -q "+c.want+" "+gameFolder+"records.cache; do sleep 0.05; done", c.flags...).want(0)
		info, err := cachefile.ParseInfo(p.read(gameFolder + "records.cache"))
		must(t, err)
		wantSame(t, "the profile for Vulkan "+c.vulkan, info.Profile, c.want)
	}
}
