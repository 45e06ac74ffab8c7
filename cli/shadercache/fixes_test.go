//go:build unix

package main

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

const fixedGame = "Racer v1.10: GT"

func sharingShader(t *testing.T, n int) []byte {
	return dxbctest.MustAssemble(t, fmt.Sprintf(`cs_5_0; dcl_uav_raw u0; dcl_temps 1; dcl_tgsm_raw g0, 64; dcl_thread_group 8, 1, 1
		store_raw g0.x, l(0), l(1); ld_raw r0.x, l(%d), g0.xxxx; store_raw u0.x, l(0), r0.x; ret`, 4*n))
}

// writeFixable writes two dumps, and returns the ids of the first one's compute and pixel shaders.
func (u *user) writeFixable() (compute, pixel string) {
	u.write("one/c.dxbc", sharingShader(u.t, 1))
	u.write("one/p.dxbc", pixelShader(u.t, 1))
	u.write("one/q.dxbc", pixelShader(u.t, 2))
	u.write("two/c.dxbc", sharingShader(u.t, 2))
	return contract.Sum(u.read("one/c.dxbc")).String(), contract.Sum(u.read("one/p.dxbc")).String()
}

func (u *user) configure(name, format string, args ...any) *user {
	u.write(name, fmt.Appendf(nil, format, args...))
	return u.with("SHADERCACHE_CONFIG=" + name)
}

// exported returns a shader's module as a game's export has it, or nil.
func (u *user) exported(game, id string) []byte {
	u.t.Helper()
	out := fmt.Sprint("exported", len(u.glob("exported*")))
	if u.run("export", game, "--format", "dir", "--out", out).want(0); len(u.glob(out+"/"+id+".spv")) == 0 {
		return nil
	}
	return u.read(out + "/" + id + ".spv")
}

func (u *user) translated(args ...string) []byte {
	return []byte(u.run(append([]string{"translate", "one/c.dxbc"}, args...)...).want(0).stdout.String())
}

func TestAQuirkRebuildsOnlyWhatItCanChange(t *testing.T) {
	u := newUser(t)
	compute, _ := u.writeFixable()
	u.submit("one", "two", "--game", fixedGame)
	u.submit("one", "--game", "other")
	fixer := u.configure("fixes.yaml", "fixes:\n- game: %q\n  quirks: [shared-memory-barriers]\n", fixedGame)
	plain, zeroed := fixer.translated(), fixer.translated("--game", fixedGame)
	if bytes.Equal(plain, zeroed) {
		t.Fatal("the quirk changes nothing")
	}
	if job := fixer.submit("one", "--game", fixedGame); job.Translated != 1 || job.Reused != 2 {
		t.Errorf("with the quirk: %+v", job.Counts)
	}
	// The library keeps the quirk, and an export gives it to the other dump's shader too.
	u.run("export", fixedGame, "--out", "x").want(0, "applied the fixes", "1 translated")
	u.run("gc").want(0)
	u.run("reindex").want(0)
	u.run("verify").want(0, "0 problems")
	u.run("report", fixedGame).want(0, "shared-memory-barriers for the whole game")
	if !bytes.Equal(u.exported(fixedGame, compute), zeroed) || !bytes.Equal(fixer.exported("other", compute), plain) {
		t.Error("the quirk is not in just the one game")
	}

	fixer = u.configure("fixes.yaml", "fixes:\n- shaders: %s\n  quirks: shared-memory-barriers\n", compute)
	if job := printed[wire.Job](fixer.run("rebuild", "other", "--json").want(0)); job.Reused != 3 {
		t.Errorf("the same quirk by id: %+v", job.Counts)
	}
	if !bytes.Equal(u.exported("other", compute), zeroed) || !bytes.Equal(fixer.translated(), zeroed) {
		t.Error("a quirk by id does not hold for every game")
	}
	u.configure("fixes.yaml", "fixes: []\n").run("rebuild").want(0, "other: lifted the quirk shared-memory-barriers of the shader "+compute)
	if !bytes.Equal(u.exported(fixedGame, compute), plain) {
		t.Error("an empty list does not lift the quirk")
	}
}

func TestABlockedShaderIsNotHandedOut(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	u.submit("one", "--game", fixedGame)
	u.run("keygen", "--out", "key").want(0)
	fixer := u.configure("fixes.yaml", "fixes:\n- game: %q\n  shaders: [%s]\n  block: true\n  reason: hangs in level 3\n", fixedGame, pixel)
	fixer.run("publish", fixedGame, "--to", "site", "--key", "key").want(0)
	u.run("pull", u.path("site"), fixedGame, "--out", "pulled", "--trust", "key.pub").want(0)
	if id := contract.Sum(u.read("one/p.dxbc")); bytes.Contains(u.read("pulled"), id[:]) || u.exported(fixedGame, pixel) != nil {
		t.Error("the shader is still handed out")
	}
	u.run("report", fixedGame).want(0, "1 shader: blocked: hangs in level 3", pixel[:12]+"  p.dxbc\n")
	fixer.run("translate", "one/p.dxbc", "--game", fixedGame).want(exitFailed, "blocked shader: hangs in level 3")
	fixer.run("translate", "one/p.dxbc", "--game", fixedGame, "--emit", "asm").want(0, "mul o0")
	if u.configure("fixes.yaml", "fixes:\n").exported(fixedGame, pixel) == nil {
		t.Error("an empty list does not lift the block")
	}
}

func TestOnlyAListOfFixesLiftsOne(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	u.configure("fixes.yaml", "fixes: [{shaders: [%s], block: true, reason: hangs}]", pixel).submit("one", "--game", "g")
	silent := u.configure("silent.yaml", "threads: 1\n")
	silent.submit("one", "--game", "g")
	silent.run("rebuild").want(0)
	if silent.exported("g", pixel) != nil {
		t.Error("a config with no fixes lifts the block")
	}
	u.configure("none.yaml", "fixes: []").run("submit", "one", "--game", "g").want(0, "g: lifted the block of the shader "+pixel+" (hangs)")
}

func TestACoordinatorWithNoFixesLiftsNone(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	first, url := u.configure("server.yaml", "fixes: [{shaders: [%s], block: true}]", pixel).startCoordinator()
	u.submit("one", "--game", "g", "--server", url)
	first.kill()
	_, url = u.configure("server.yaml", "threads: 1\n").startCoordinator()
	if u.with("SHADERCACHE_SERVER="+url).exported("g", pixel) != nil {
		t.Error("the block went with the coordinator's config")
	}
}

func TestAFixThatNamesNothingIsNoticed(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	u.submit("one", "--game", "Game")
	wrong := pixel[1:] + "f"
	for _, c := range []struct {
		fix    string
		code   int
		phrase string
	}{
		{"{game: Game, shaders: [" + wrong + "], block: true}", exitFailed, `which "Game" does not have`},
		{"{game: game, quirks: [zero-shared-memory]}", exitFailed, `did you mean "Game"`},
		{"{game: Sequel, quirks: [zero-shared-memory]}", 0, `warning: a fix names a game, but there is no game "Sequel"`},
		{"{shaders: [" + wrong + "], block: true}", 0, "which no game has"},
	} {
		fixer := u.configure("fixes.yaml", "fixes: [%s]", c.fix)
		fixer.run("export", "Game", "--out", "x").want(c.code, c.phrase)
		fixer.run("rebuild").want(c.code, c.phrase)
		fixer.run("report", "Game").want(0, c.phrase)
	}
}

func TestAMistypedIdLiftsNothing(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	wrong := pixel[1:] + "f"
	blocking := func(ids string) *user { return u.configure("fixes.yaml", "fixes: [{shaders: [%s], block: true}]", ids) }
	blocking(pixel).submit("one", "--game", "g")
	blocking(wrong).run("submit", "two", "--game", "g").want(0, "keeps its fixes")
	blocking(wrong).run("export", "g", "--out", "x").want(exitFailed, "keeps its fixes", wrong)
	blocking(wrong).run("rebuild").want(exitFailed, "keeps its fixes")
	if u.exported("g", pixel) != nil {
		t.Error("a mistyped id lifted the block")
	}
	blocking(pixel + ", " + wrong).run("rebuild").want(0)
	if blocking(wrong).exported("g", pixel) == nil {
		t.Error("one change at a time does not lift the block")
	}
}

func TestAMistypedGameLiftsNothing(t *testing.T) {
	u := newUser(t)
	_, pixel := u.writeFixable()
	blocking := func(game string) *user {
		return u.configure("fixes.yaml", "fixes: [{game: %s, shaders: [%s], block: true}, {game: later, quirks: [zero-shared-memory]}]", game, pixel)
	}
	blocking("gears").submit("one", "--game", "gears")
	blocking("gear").run("submit", "two", "--game", "gears").want(0, "keeps its fixes")
	blocking("gear").run("rebuild").want(exitFailed, "keeps its fixes", `"gear", which is no game`)
	if u.exported("gears", pixel) != nil {
		t.Error("a mistyped name lifted the block")
	}
	if u.configure("fixes.yaml", "fixes: [{game: later, quirks: [zero-shared-memory]}]").exported("gears", pixel) == nil {
		t.Error("a fix for a game that is yet to come keeps the block from being lifted")
	}
}

func TestFixesOnAServer(t *testing.T) {
	u := newUser(t)
	compute, pixel := u.writeFixable()
	cluster := u.with("SHADERCACHE_NATS=nats://"+startNATS(t, server.Options{}), "SHADERCACHE_STORE=store",
		"SHADERCACHE_SUBMIT_TOKEN=submit-0123456789abcdef", "SHADERCACHE_ADMIN_TOKEN=admin-0123456789abcdef")
	_, url := cluster.configure("server.yaml", "fixes: [{game: g, shaders: [%s], block: true}]", pixel).startCoordinator()
	cluster.run("worker")
	volunteer := u.configure("volunteer.yaml", "server: %s\ntoken: submit-0123456789abcdef", url)
	const quirk = "\nfixes: [{game: g, quirks: [zero-shared-memory]}]"
	admin := u.configure("admin.yaml", "server: %s\ntoken: admin-0123456789abcdef"+quirk, url)
	meddler := u.configure("meddler.yaml", "server: %s\ntoken: submit-0123456789abcdef"+quirk, url)

	if job := volunteer.submit("one", "--game", "g"); job.Refused != 1 {
		t.Errorf("the server's own block does not hold: %+v", job.Counts)
	}
	meddler.run("submit", "two", "--game", "g").want(exitFailed, "admin token")
	meddler.run("export", "g", "--out", "x").want(exitFailed, "admin token")
	admin.run("rebuild").want(0, "1 translated")
	volunteer.submit("two", "--game", "g")
	meddler.submit("two", "--game", "g") // who now changes nothing
	if !bytes.Equal(volunteer.exported("g", compute), admin.translated("--game", "g")) || volunteer.exported("g", pixel) != nil {
		t.Error("a submission lifted a fix")
	}
}
