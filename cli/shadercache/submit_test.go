package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc/dxbctest"
)

func TestFromDumpToCache(t *testing.T) {
	u := newUser(t)
	first := printed[map[string]json.RawMessage](u.run("submit", exampleDump, "--json").want(0))
	for key, want := range map[string]string{
		"game": `"dump"`, "shaders": "5", "unique": "5", "translated": "4", "reused": "0", "refused": "1", "skipped": "1", "modules": "3",
	} {
		if string(first[key]) != want {
			t.Errorf("%s is %s, want %s", key, first[key], want)
		}
	}
	if first["seconds"] == nil {
		t.Error("there are no seconds")
	}
	u.run("submit", exampleDump, "--strict", "--data-dir", "data").want(exitRefused,
		"0 translated, 4 reused, 1 refused", "shadercache report dump --data-dir data", "shadercache export dump --format cache --out dump.cache --data-dir data")
	u.run("status", strings.Trim(string(first["job"]), `"`)).want(0, "done", "4 translated")
	u.run("status").want(0, "1 game, 5 shaders, 3 modules")
	u.run("games").want(0, "dump  vulkan1.3  5 ")
	u.run("report", "dump").want(0, "1 shader: malformed", "broken_ps")
	u.run("report", "DUMP").want(exitFailed, `did you mean "dump"`)
	u.run("verify").want(0, "0 problems")

	cache, err := cachefile.Parse(u.cache("dump"))
	if err != nil || cache.Len() != 4 || cache.Info.Game != "dump" || cache.Info.Profile != "vulkan1.3" {
		t.Fatalf("%+v, %v", cache, err)
	}
	u.run("export", "dump", "--format", "dir", "--out", "some/folder").want(0)
	modules := u.glob("some/folder/*.spv")
	if len(modules) != 4 || len(u.glob("some/folder/*")) != 8 {
		t.Fatalf("exported %v", u.glob("some/folder/*"))
	}
	for _, path := range modules {
		id := strings.TrimSuffix(filepath.Base(path), ".spv")
		for form, file := range map[string]string{"spirv": ".spv", "reflection": ".json"} {
			if u.run("translate", exampleDump, "--shader", id, "--emit", form).want(0).stdout.String() != string(u.read("some/folder/"+id+file)) {
				t.Errorf("%s%s is not what translate gives", id, file)
			}
		}
	}
	if info, err := os.Stat(u.path("data")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder: %v, %v", info.Mode(), err)
	}
}

func TestExitCodes(t *testing.T) {
	u := newUser(t)
	u.write("dumps/a.dxbc", pixelShader(t, 1))
	u.write("strays/notes.txt", []byte("no shader"))
	u.write("cut.dxbc", pixelShader(t, 1)[:100])
	u.write("cut.tar", bulk(t, 0, 10)[:5000])
	u.write("typo.yaml", []byte("data_dir: x\n"))
	for _, c := range []struct {
		line   string
		code   int
		phrase string
	}{
		{"--version", 0, "contract 1"},
		{"sumbit x", exitUsage, "submit"},
		{"submit", exitUsage, "--help"},
		{"submit dumps --nonsense", exitUsage, "nonsense"},
		{"submit dumps", exitUsage, "--game"},
		{"submit dumps --game g --detach", exitUsage, "--server"},
		{"submit dumps --game g --library", exitUsage, "library"},
		{"submit dumps --game g --profile vulkan9", exitUsage, "vulkan1.3-robust"},
		{"submit dumps --game g --isa arm", exitUsage, "gcn"},
		{"submit dumps --game g --config typo.yaml", exitUsage, "data_dir"},
		{"submit dumps --game g --config absent.yaml", exitUsage, "absent.yaml"},
		{"submit absent.tar", exitFailed, "absent.tar"},
		{"submit strays", exitFailed, "no shader in 1 file"},
		{"submit cut.tar", exitFailed, "cut.tar"},
		{"submit cut.dxbc --game refused", exitFailed, "no shader could be translated"},
		{"export refused --out x", exitFailed, "report"},
		{"export cut --out x", exitFailed, "no game"},
		{"export refused --out x --format zip", exitUsage, "cache"},
		{"export refused", exitUsage, "--out"},
		{"status 0123456789abcdef", exitFailed, "no job"},
		{"remove", exitUsage, "--job"},
		{"games --server localhost", exitUsage, "http://"},
		{"games --data-dir cut.tar", exitFailed, "data folder"},
		{"translate cut.dxbc", exitFailed, "malformed"},
		{"translate strays/notes.txt", exitFailed, "no shader"},
		{"translate " + exampleDump, exitUsage, "--shader"},
		{"translate dumps/a.dxbc --emit glsl", exitUsage, "spirv"},
		{"translate dumps/a.dxbc --emit asm", 0, "mul o0"},
		{"worker", exitUsage, "--nats"},
		{"coordinator --listen :0", exitUsage, "needs a token"},
	} {
		u.run(strings.Fields(c.line)...).want(c.code, c.phrase)
	}
	if names := u.gameNames(); !slices.Equal(names, []string{"refused:1"}) {
		t.Errorf("failed commands left the games %v", names)
	}
}

func TestWhichGameADumpJoins(t *testing.T) {
	u := newUser(t)
	u.write("Loose/a.dxbc", pixelShader(t, 1))
	u.write("Loose/b.bin", pixelShader(t, 2))
	u.write("one.tar", bulk(t, 0, 3))
	u.write("two.tar", bulk(t, 1, 4))
	u.submit("Loose/a.dxbc", "Loose/b.bin")
	both := printed[buildResult](u.run("submit", "--json", "one.tar", "two.tar").want(0))
	if len(both.Jobs) != 2 || both.Unique != 7 || both.Translated != 5 || both.Reused != 2 {
		t.Errorf("two games: %+v", both)
	}
	if job := u.submit("one.tar", "two.tar", "--game", "Joined"); job.Shaders != 7 || job.Unique != 5 {
		t.Errorf("two dumps of one game: %+v", job)
	}
	u.start(bytes.NewReader(bulk(t, 0, 6)), "submit", "-", "--game", "one").want(0, "1 translated, 5 reused")
	if names, want := u.gameNames(), []string{"Joined:5", "Loose:2", "one:6", "two:4"}; !slices.Equal(names, want) {
		t.Errorf("games %v, want %v", names, want)
	}
}

func TestALibraryGoesOnPastADamagedDump(t *testing.T) {
	u := newUser(t)
	u.write("all/A game v1.2/deep/down/a.dxbc", pixelShader(t, 1))
	u.write("all/Broken.tar", bulk(t, 0, 10)[:5000])
	u.write("all/Last.tar", bulk(t, 20, 3))
	u.write("all/README", []byte("my dumps"))
	u.run("submit", "--library", "all").want(exitFailed, "Broken.tar", "4 translated", "1 file skipped")
	if names, want := u.gameNames(), []string{"A game v1.2:1", "Last:3"}; !slices.Equal(names, want) {
		t.Errorf("games %v, want %v", names, want)
	}
	u.run("gc").want(0)
	u.run("status").want(0, "2 games, 4 shaders")
}

func TestAGameGoesOnPastADamagedFile(t *testing.T) {
	u := newUser(t)
	u.write("game/a.dxbc", pixelShader(t, 1))
	u.write("game/cut.tar", bulk(t, 0, 10)[:5000])
	u.write("game/mods/corrupt.zip", []byte("PK\x03\x04 and no more of a zip"))
	u.write("game/newer.foz", []byte("\x81FOSSILIZEDB\x00\x00\x00\x07"))
	u.write("game/newer.log", []byte("SHCPLAY\x02"))
	u.write("game/sound.tar", bulk(t, 20, 3))
	u.run("submit", "game").want(0, "4 translated", "not read: cut.tar: ", "the tar archive is truncated",
		"not read: mods/corrupt.zip: the zip archive is truncated", "not read: newer.foz: this Fossilize archive has version 7",
		"not read: newer.log: the play log has format version 2")
	u.run("report", "game").want(0, "mods/corrupt.zip")
	u.run("submit", "game/mods/corrupt.zip").want(exitFailed, "corrupt.zip: the zip archive is truncated")

	before := u.cache("game")
	u.write("game/sound.tar", bulk(t, 20, 3)[:2000])
	u.run("submit", "game", "--replace").want(exitFailed, "not read: sound.tar", "nothing was replaced, since 5 files could not be read")
	if !bytes.Equal(u.cache("game"), before) {
		t.Error("a damaged archive took its shaders out of the game")
	}
	u.run("submit", "game", "--partial").want(exitUsage, "--partial needs --replace")
	u.run("submit", "game", "game/cut.tar", "--game", "game", "--replace", "--partial").want(exitFailed, "nothing was replaced")
	u.run("submit", "game", "--replace", "--partial").want(0, "not read: sound.tar", "replaced   1 earlier job")
	u.run("report", "game").want(0, "game: 1 shader from")
}

func TestProfilesFromTheConfigFile(t *testing.T) {
	u := newUser(t)
	const source = "cs_5_0; dcl_uav_raw u0; dcl_thread_group 1,1,1; ld_raw r0.xy, l(0), u0.xy; dmul r0.xy, r0.xyxy, r0.xyxy; store_raw u0.xy, l(0), r0.xy; ret"
	u.write("game/doubles.dxbc", dxbctest.MustAssemble(t, source))
	u.write("game/plain.dxbc", pixelShader(t, 1))
	u.write(".config/shadercache/config.yaml", []byte(
		"profiles:\n  My1.1:\n    base: vulkan1.1\n    add-features: [shaderFloat64]\n    dynamic-offsets: true\n"))
	job := u.submit("game", "--profile", "vulkan1.1", "--profile", "my1.1")
	if job.Refused != 1 || job.Translated != 1 || job.Profiles[0].Refused != 1 || job.Profiles[1].Translated != 2 {
		t.Errorf("%+v", job)
	}
	u.run("report", "game").want(0, "1 shader in vulkan1.1", "shaderFloat64")
	u.run("export", "game", "--out", "x").want(exitFailed, "my1.1, vulkan1.1")
	u.run("export", "game", "--format", "dir", "--out", "dir", "--profile", "my1.1").want(0)

	one := printed[translation](u.run("translate", "game/doubles.dxbc", "--profile", "my1.1", "--json").want(0))
	if !strings.Contains(string(one.Reflection), `"push_constants":`) || one.Module != contract.Sum(u.read("dir/"+one.Shader.String()+".spv")) {
		t.Errorf("translate and export differ, or lack the offsets: %+v", one)
	}
	u.run("rebuild", "--profile", "vulkan1.3").want(0, "2 translated")
	u.run("rebuild", "game").want(0, "0 translated, 2 reused")
}

func TestUpkeepCommands(t *testing.T) {
	u := newUser(t)
	u.write("game.tar", bulk(t, 0, 50))
	u.write("bad.tar", bulk(t, 40, 50))
	u.submit("game.tar")
	want := u.cache("game")
	u.run("remove", "--job", u.submit("bad.tar", "--game", "game").ID).want(0)
	u.run("gc").want(0, "Freed")

	must(t, os.Truncate(u.glob("data/store/modules/*")[0], 100))
	u.run("export", "game", "--out", "x").want(exitFailed)
	u.run("verify").want(exitFailed, "modules/", "--repair")
	u.run("verify", "--repair").want(0, "repaired", "0 problems")
	u.write("data/index.db", []byte("not an index"))
	u.run("status").want(0, "1 game, 50 shaders, 50 modules")
	elsewhere := u.with("SHADERCACHE_STORE=data/store")
	elsewhere.run("reindex", "--data-dir", "other").want(0, "1 game, 50 shaders, 50 modules")
	if !bytes.Equal(elsewhere.cache("game", "--data-dir", "other"), want) {
		t.Error("the cache has changed")
	}

	must(t, os.Remove(u.glob("data/store/sources/*")[0]))
	u.run("verify", "--repair").want(exitFailed, "submit its dumps again")
	u.submit("game.tar")
	u.run("verify").want(0)
	u.run("remove", "game").want(0)
	u.run("games").want(0, "no games")
}

func TestTheCorpusGivesOneCacheForAnyNumberOfThreads(t *testing.T) {
	corpus, err := filepath.Abs(testenv.Shared(t, "corpus/dxbc"))
	must(t, err)
	u := newUser(t)
	job := u.submit(corpus, "--threads", "1")
	if job.Translated < 1900 || job.Refused > 0 {
		t.Errorf("%+v", job.Counts)
	}
	// In another order, and in other packs.
	u.submit(filepath.Join(corpus, "tests"), "--game", "dxbc", "--threads", "13", "--data-dir", "other")
	again := u.submit(corpus, "--threads", "13", "--data-dir", "other")
	if again.Modules != job.Modules || !bytes.Equal(u.cache("dxbc"), u.cache("dxbc", "--data-dir", "other")) {
		t.Error("the caches differ")
	}
	if again := u.submit(corpus); again.Counts != (wire.Counts{Unique: job.Unique, Reused: job.Unique, Modules: job.Modules}) {
		t.Errorf("the same dump again: %+v", again.Counts)
	}
}
