package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

func load(t *testing.T, name, content string, args ...string) (*Settings, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("listen", "unused default", "")
	flags.StringSlice("profile", nil, "")
	flags.Bool("strict", false, "")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return Load(path, flags)
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Setenv("SHADERCACHE_LISTEN", "variable")
	t.Setenv("SHADERCACHE_S3_REGION", "variable")
	t.Setenv("SHADERCACHE_SHADER_TIMEOUT", "2m")
	t.Setenv("SHADERCACHE_PROFILE", "a, b")
	t.Setenv("SHADERCACHE_TOKEN", "007\n")
	t.Setenv("HOME", "/home/me")
	s, err := load(t, "config", "listen: file\ns3-region: file\nthreads: 3\nstore: ~/store", "--listen=flag", "--strict")
	if err != nil || s.Listen != "flag" || s.S3Region != "variable" || s.Threads != 3 || s.ShaderTimeout != Duration(2*time.Minute) ||
		!slices.Equal(s.ProfileNames(), []string{"a", "b"}) || s.Token != "007" || s.Store != "/home/me/store" {
		t.Fatalf("%+v, %v", s, err)
	}
}

func TestOneProfileHoweverItIsSaved(t *testing.T) {
	const yaml = `profiles:
  Deck1.2:
    base: vulkan1.3-robust
    vulkan: 1.2
    remove-features: [shaderfloat64, shaderInt64]
    add-features: shaderDenormFlushToZeroFloat32
    robust: false
    dynamic-offsets: true
    push-constant-bytes: 256
`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(yaml)
	want, _ := contract.BuiltinProfile("vulkan1.3")
	want.Name, want.Vulkan, want.DynamicOffsets, want.PushConstantBytes = "deck1.2", contract.Vulkan12, true, 256
	want.Features = want.Features.Without(contract.ShaderFloat64 | contract.ShaderInt64).With(contract.ShaderDenormFlushToZeroFloat32)
	for name, content := range map[string]string{
		"plain.yaml":  yaml,
		"notepad.txt": "\uFEFF" + strings.ReplaceAll(yaml, "\n", "\r\n"),
		"utf16.YML":   utf16,
		"config.toml": "[profiles.\"deck1.2\"]\nvulkan = \"1.2\"\nremove-features = [\"shaderFloat64\", \"shaderInt64\"]\n" +
			"add-features = [\"shaderDenormFlushToZeroFloat32\"]\ndynamic-offsets = true\npush-constant-bytes = 256\n",
	} {
		s, err := load(t, name, content)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, err := s.FindProfile("DECK1.2"); err != nil || got != want {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"thread: 2":                                        "thread",
		"threads: many":                                    "threads",
		"threads: -1":                                      "threads",
		"shader-timeout: 30":                               "30s",
		"log-level: loud":                                  "log-level",
		"admin-token: 007":                                 "quotes",
		"tls-cert: a":                                      "tls-key",
		"listen: a\nlisten: b":                             "listen",
		"a: b\n\tc: d":                                     "line 2",
		"profiles: {p: {robsut: true}}":                    "robsut",
		"profiles: {p: {base: vulkan2}}":                   "vulkan1.3-robust",
		"profiles: {p: {vulkan: 1.4}}":                     "1.3",
		"profiles: {p: {add-features: [warp]}}":            "warp",
		"profiles: {p: {push-constant-bytes: 7}}":          "multiple",
		"profiles: {p: {push-constant-bytes: 4294967424}}": "4096",
		"profiles: {p: {robust: true, remove-features: [robustImageAccess2]}}": "robust",
		"profiles: {vulkan1.3: {robust: true}}":                                "built in",
		"profiles: {a/b: {robust: true}}":                                      "profile name",
		"profiles: {p: {names: '{md5}.spv'}}":                                  "need a command",
		"profiles: {p: {command: [x], robust: true}}":                          "not both",
		"profiles: {p: {command: 'x {input}'}}":                                "list",
		"profiles: {p: {command: [x], names: '{sha2}'}}":                       "{sha1}",
		"profiles: {p: {command: [x], memory: lots}}":                          "64MiB",
	} {
		if _, err := load(t, "config.yaml", content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n\n") {
			t.Errorf("%s: got %v, want %q in it", content, err, want)
		}
	}
}

func TestNoSecretIsPrinted(t *testing.T) {
	s, err := load(t, "config.yaml", `
token: sesame
nats-token: sesame
admin-token: sesame
nats: nats://me:sesame@a:4222,sesame@b:4222
server: https://me:open/sesame@host
store: s3://key:sesame@bucket
`)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(s)
	if all := fmt.Sprintf("%s %v %v", text, s.NATS, s.Token); err != nil || strings.Contains(all, "sesame") {
		t.Fatalf("%s, %v", all, err)
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "reference", "configuration.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, keys := range []reflect.Type{reflect.TypeFor[Settings](), reflect.TypeFor[OptionsSpec](), reflect.TypeFor[CommandSpec]()} {
		for field := range keys.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("docs/reference/configuration.md lacks %s", key)
			}
		}
	}
}
