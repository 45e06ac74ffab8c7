// Package config gathers settings from flags, SHADERCACHE_* variables and a config file,
// in that order of priority. docs/reference/configuration.md lists them.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"shadercache/coordinator/wire"
)

// DefaultListen is where a coordinator listens unless it is told otherwise.
const DefaultListen = "127.0.0.1:7420"

const maxThreads = 1024

// Settings has a field for each key. The key is also the flag's name, and the variable's
// in capitals.
type Settings struct {
	DataDir  Path                   `json:"data-dir"`
	JSON     bool                   `json:"json"`
	Profile  []string               `json:"profile"`
	Profiles map[string]ProfileSpec `json:"profiles"`
	Fixes    wire.Fixes             `json:"fixes"`

	Server URL    `json:"server"`
	Token  Secret `json:"token"`
	TLSCA  Path   `json:"tls-ca"`

	// PullToken is apart from Token, which must not reach whoever hosts a cache.
	PullToken Secret `json:"pull-token"`

	Store          Path   `json:"store"`
	S3Endpoint     URL    `json:"s3-endpoint"`
	S3Region       string `json:"s3-region"`
	S3InstanceRole bool   `json:"s3-instance-role"`
	// S3Timeout limits each attempt at a request.
	S3Timeout Duration `json:"s3-timeout"`

	NATS      URL    `json:"nats"`
	NATSToken Secret `json:"nats-token"`
	NATSCreds Path   `json:"nats-creds"`
	NATSCA    Path   `json:"nats-ca"`
	NATSCert  Path   `json:"nats-cert"`
	NATSKey   Path   `json:"nats-key"`

	Listen      string   `json:"listen"`
	ReadToken   Secret   `json:"read-token"`
	SubmitToken Secret   `json:"submit-token"`
	AdminToken  Secret   `json:"admin-token"`
	TLSCert     Path     `json:"tls-cert"`
	TLSKey      Path     `json:"tls-key"`
	Heartbeat   Duration `json:"heartbeat"`

	Threads       int          `json:"threads"`
	ShaderTimeout Duration     `json:"shader-timeout"`
	Devices       []DeviceSpec `json:"devices"`

	LogLevel  slog.Level `json:"log-level"`
	LogFormat string     `json:"log-format"`
}

// Load reads the file at path, or else at $SHADERCACHE_CONFIG, or else at DefaultFile if
// there is one. The flags may be nil; those that are not keys are ignored.
func Load(path string, flags *pflag.FlagSet) (*Settings, error) {
	// The delimiter is not viper's own, because profiles have dots in their names.
	v := viper.NewWithOptions(viper.KeyDelimiter("::"))
	for field := range reflect.TypeFor[Settings]().Fields() {
		key := field.Tag.Get("json")
		if key == "" || key == "fixes" || key == "devices" { // only a file can hold those
			continue
		}
		err := v.BindEnv(key, variableOf(key))
		if err == nil && flags != nil && flags.Changed(key) {
			err = v.BindPFlag(key, flags.Lookup(key))
		}
		if err != nil {
			return nil, err
		}
	}
	named := cmp.Or(path, os.Getenv("SHADERCACHE_CONFIG"))
	s := &Settings{DataDir: Path(defaultDataDir()), Listen: DefaultListen, LogFormat: "text"}
	if file := cmp.Or(named, DefaultFile()); file != "" {
		err := readFile(v, file)
		if err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)) {
			return nil, fmt.Errorf("config file %s: %w", file, err)
		}
	}

	if slices.Contains(v.AllKeys(), "fixes") { // even with nothing after it
		s.Fixes = wire.Fixes{}
	}
	err := v.UnmarshalExact(s, func(c *mapstructure.DecoderConfig) {
		c.TagName = "json"
		c.DecodeHook = mapstructure.ComposeDecodeHookFunc(checkFixText, decodeText, mapstructure.StringToWeakSliceHookFunc(","))
	})
	if err != nil {
		return nil, fmt.Errorf("bad settings: %s", explain(err))
	}
	return s, s.validate()
}

func readFile(v *viper.Viper, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return errors.Unwrap(err) // the caller names the path
	}
	v.SetConfigType("yaml")
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".toml" || extension == ".json" {
		v.SetConfigType(extension[1:])
	}
	return v.ReadConfig(asUTF8(data))
}

// explain puts mapstructure's list of errors on one line.
func explain(err error) string {
	lines := strings.Split(err.Error(), "\n")
	if len(lines) > 2 {
		lines = lines[2:]
	}
	return strings.NewReplacer("'config.Settings' has invalid keys", "unknown keys", "'' has invalid keys", "unknown keys",
		"has invalid keys", "has unknown keys").Replace(strings.Join(lines, "; "))
}

func (s *Settings) validate() error {
	switch {
	case s.Threads < 0 || s.Threads > maxThreads:
		return fmt.Errorf("threads is 0 (one for each core) to %d, not %d", maxThreads, s.Threads)
	case s.LogFormat != "text" && s.LogFormat != "json":
		return fmt.Errorf("log-format is text or json, not %q", s.LogFormat)
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return errors.New("tls-cert and tls-key go together")
	case (s.NATSCert == "") != (s.NATSKey == ""):
		return errors.New("nats-cert and nats-key go together")
	}
	return cmp.Or(s.Fixes.Check(), s.validateProfiles(), s.validateDevices())
}

// DefaultFile returns the config file that is read when none is named.
func DefaultFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "shadercache", "config.yaml")
}

// defaultDataDir avoids the folders that systems empty to save space, since the store may
// have the only copy of a dump. It returns "" for a user with no home folder.
func defaultDataDir() string {
	home, err := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(xdg):
		return filepath.Join(xdg, "shadercache")
	case err != nil:
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(cmp.Or(os.Getenv("LocalAppData"), home), "shadercache")
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "shadercache", "data")
	}
	return filepath.Join(home, ".local", "share", "shadercache")
}
