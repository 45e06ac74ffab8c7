// Package wire holds the messages that pass between submitters, the coordinator and workers.
package wire

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"sync"

	"shadercache/capture"
	"shadercache/storage/compiledcache"
	"shadercache/storage/pack"
	"shadercache/translator/buildkey"
	"shadercache/translator/contract"
)

// A Profile is a target of our translator, a name for an external one, or a device to compile for.
type Profile struct {
	contract.Profile
	External *External             `json:"external,omitempty"`
	Captured bool                  `json:"captured,omitempty"` // it is CapturedProfile
	Device   *compiledcache.Device `json:"device,omitempty"`   // see CompiledProfile
	// Treatments are those of the game that it is built for. A job records them apart, as fixes.
	Treatments Treatments `json:"-"`
}

// An External is what a worker tells of a command in its own config. The command line
// itself never travels.
type External struct {
	Program  string      `json:"program"`  // the command's base name
	Identity contract.ID `json:"identity"` // a hash of the program and its arguments
	Naming   string      `json:"naming,omitempty"`
}

var profileName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// CheckProfileName reports a name that would not be safe in a path or a key.
func CheckProfileName(name string) error {
	if !profileName.MatchString(name) {
		return fmt.Errorf(`%q is not a profile name: use up to 64 letters, digits, ".", "_" and "-"`, name)
	}
	if name == CapturedProfile.Name {
		return fmt.Errorf("%q is the name of a game's captures, and cannot be that of a profile", name)
	}
	if compiledcache.IsProfile(name) {
		return fmt.Errorf("%q is the name of a compiled cache, and cannot be that of a profile", name)
	}
	return nil
}

// Builds reports whether a member has a result in this profile.
func (p *Profile) Builds(m *pack.Member) bool {
	if p.Captured {
		return m.Captured() == capture.ModuleKind
	}
	return m.Captured() == 0
}

// BuildKey names the result of translating a member for this profile.
func (p *Profile) BuildKey(m *pack.Member) contract.ID {
	if p.Device != nil {
		return contract.Sum(fmt.Appendf(nil, "%s %d %s", p.Name, compileVersion, m.ID[:]))
	}
	treatment := p.Treatments.Of(m.ID)
	if treatment.Blocked != "" { // its result is a refusal that says why
		return contract.Sum(append(append([]byte("blocked"), m.ID[:]...), treatment.Blocked...))
	}
	if p.Captured {
		return contract.Sum(append([]byte("captured"), m.ID[:]...))
	}
	if p.External == nil {
		return buildkey.Of(m.ID, &contract.Shader{ISA: m.ISA, Stage: m.Stage, State: m.State, Quirks: treatment.Quirks}, &p.Profile)
	}
	key := append([]byte("external"), p.External.Identity[:]...)
	key = append(append(key, m.ID[:]...), byte(m.ISA), byte(m.Stage))
	return contract.Sum(append(key, m.State...))
}

// A Lane is the part of the work queue that one version of one translator serves.
type Lane string

// Lane returns where the profile's shards are queued.
func (p *Profile) Lane() Lane {
	if p.Device != nil {
		return Lane(fmt.Sprintf("d%d-%d-%s", protocolVersion, compileVersion, p.Name))
	}
	if p.External == nil {
		return BuiltinLane()
	}
	return Lane(fmt.Sprintf("x%d-%x", protocolVersion, p.External.Identity[:8]))
}

// Needs says what a worker must have to serve the profile's lane.
func (p *Profile) Needs() string {
	if p.Device != nil {
		return "the device " + p.Device.Description()
	}
	if p.External != nil {
		return "the command of the profile " + p.Name
	}
	return fmt.Sprintf("the coordinator's translator version, %s", p.Lane())
}

// ShardSizes bounds the parts into which a shard is cut to keep workers busy. They must not be so small
// that they take 5 requests for 1,000 shaders. But a process for each shader dwarfs any request, and
// makes a shard slow.
func (p *Profile) ShardSizes() (least, most int) {
	if p.Device != nil {
		return 16, 64
	}
	if p.External != nil {
		return 50, 200
	}
	return 600, MaxShardShaders
}

// ResultKind returns the kind of pack that the profile's shards leave.
func (p *Profile) ResultKind() pack.Kind {
	if p.Device != nil {
		return pack.Compiled
	}
	return pack.Modules
}

// ProfileNames returns the name of each profile.
func ProfileNames(profiles []Profile) []string {
	names := make([]string, len(profiles))
	for i, p := range profiles {
		names[i] = p.Name
	}
	return names
}

// BuiltinLane is the lane of this release's translator. Any change that would give other
// build keys gives another lane.
var BuiltinLane = sync.OnceValue(func() Lane {
	versions := binary.LittleEndian.AppendUint32(nil, contract.Version)
	versions = append(versions, contract.EveryFeature().String()...)
	for _, isa := range contract.ISAs() {
		output := buildkey.OutputVersion(isa)
		versions = append(versions, output[:]...)
	}
	digest := contract.Sum(versions)
	return Lane(fmt.Sprintf("v%d-%x", protocolVersion, digest[:4]))
})
