package node

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"shadercache/cli/config"
	"shadercache/translator/contract"
)

// ownerSettings are what a data folder's owner decides for every command that reaches it. It
// leaves them in the folder, so that a command can tell whether its own would be ignored.
type ownerSettings struct {
	Store    string `json:"store"`
	Endpoint string `json:"s3-endpoint,omitempty"`
	// Worker is nil if the workers are other processes.
	Worker *workerSettings `json:"worker,omitempty"`
}

type workerSettings struct {
	Threads       int                    `json:"threads"`
	ShaderTimeout config.Duration        `json:"shader-timeout"`
	Commands      map[string]contract.ID `json:"commands"` // a hash of each external profile
}

func (f *Folder) settingsAsOwner(s *config.Settings) ownerSettings {
	o := ownerSettings{
		Store:  cmp.Or(s.Store, config.Path(f.storePath())).Resolved(),
		Worker: &workerSettings{s.Threads, s.ShaderTimeout, map[string]contract.ID{}},
	}
	if strings.Contains(o.Store, "://") {
		endpoint := config.URL(BlobOptions(s).NamedEndpoint())
		o.Endpoint = strings.TrimRight(endpoint.String(), "/")
	}
	for name, spec := range s.Profiles {
		if spec.IsExternal() {
			o.Worker.Commands[name] = contract.Sum(fmt.Appendf(nil, "%#v", spec.CommandSpec))
		}
	}
	return o
}

func (f *Folder) writeOwnerSettings(o ownerSettings) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return os.WriteFile(f.run("settings"), data, 0o600)
}

// readOwnerSettings returns nil for an owner that has left none.
func (f *Folder) readOwnerSettings() (o *ownerSettings, err error) {
	data, err := os.ReadFile(f.run("settings"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &o)
	}
	return o, err
}

func (o *ownerSettings) describeStore() string {
	store := strings.TrimSuffix(o.Store, "/")
	if o.Endpoint != "" {
		store += " at " + o.Endpoint
	}
	return store
}

// meetOwner refuses an owner that would do something other than what this command asks.
func (s *Session) meetOwner(owner *ownerSettings) error {
	if err := s.keepStore(owner); err != nil {
		return err
	}
	own := s.folder.settingsAsOwner(s.opt.Settings)
	if s.opt.Settings.Store != "" && (own.Store != owner.Store || own.Endpoint != "" && own.Endpoint != owner.Endpoint) {
		return fmt.Errorf("another shadercache process is using %v with the store %s, not %s; stop it, or give another --data-dir",
			s.folder, owner.describeStore(), own.describeStore())
	}
	if s.opt.Builds {
		if err := s.meetWorker(own.Worker, owner.Worker); err != nil {
			return err
		}
	}
	s.owner = owner
	return nil
}

// keepStore stops a command from ending in another library than it began in.
func (s *Session) keepStore(next *ownerSettings) error {
	if s.owner == nil || s.owner.Store == next.Store && s.owner.Endpoint == next.Endpoint {
		return nil
	}
	return fmt.Errorf("the process that was using %v has ended; to go on with its store, name it: %s", s.folder, s.owner.describeStore())
}

func (s *Session) meetWorker(own, owners *workerSettings) error {
	if owners == nil {
		owners = new(workerSettings)
	} else if err := s.checkCommands(own, owners); err != nil {
		return err
	}
	warn := func(key string, ignored bool) {
		if ignored && s.owner == nil {
			s.opt.Log.Warn("a setting has no effect while another process holds the data folder", "setting", key)
		}
	}
	warn("threads", own.Threads != 0 && own.Threads != owners.Threads)
	warn("shader-timeout", own.ShaderTimeout != 0 && own.ShaderTimeout != owners.ShaderTimeout)
	return nil
}

func (s *Session) checkCommands(own, owners *workerSettings) error {
	asked := s.opt.Settings.ProfileNames()
	for _, name := range slices.Sorted(maps.Keys(own.Commands)) {
		command, has := owners.Commands[name]
		named := slices.ContainsFunc(asked, func(other string) bool { return strings.EqualFold(other, name) })
		if command != own.Commands[name] && (named || has && len(asked) == 0) {
			return fmt.Errorf("another shadercache process is using %v, and its config does not have your profile %q as yours does; "+
				"stop it, or wait for it to end", s.folder, name)
		}
	}
	return nil
}
