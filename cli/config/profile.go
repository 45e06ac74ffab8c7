package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"shadercache/coordinator/wire"
	"shadercache/translator/contract"
)

// A ProfileSpec is a user's profile: changes to a built-in one, or an external command.
type ProfileSpec struct {
	OptionsSpec `json:",squash"` //nolint:staticcheck // squash is mapstructure's
	CommandSpec `json:",squash"` //nolint:staticcheck // squash is mapstructure's
}

// An OptionsSpec changes a built-in profile. What it leaves out stays as in the base.
type OptionsSpec struct {
	Base              string                  `json:"base,omitempty"`
	Vulkan            *contract.VulkanVersion `json:"vulkan,omitempty"`
	AddFeatures       []string                `json:"add-features,omitempty"`
	RemoveFeatures    []string                `json:"remove-features,omitempty"`
	Robust            *bool                   `json:"robust,omitempty"`
	DynamicOffsets    *bool                   `json:"dynamic-offsets,omitempty"`
	PushConstantBytes *Size                   `json:"push-constant-bytes,omitempty"`
}

// A CommandSpec names another translator for this machine's worker to run.
type CommandSpec struct {
	Command        []string `json:"command,omitempty"`
	VersionCommand []string `json:"version-command,omitempty"`
	Names          string   `json:"names,omitempty"`
	Timeout        Duration `json:"timeout,omitempty"`
	Memory         Size     `json:"memory,omitempty"`
	Output         Size     `json:"output,omitempty"`
}

// IsExternal reports whether the profile runs a command and not our translator.
func (p *ProfileSpec) IsExternal() bool { return len(p.Command) > 0 }

func (s *Settings) validateProfiles() error {
	for _, name := range slices.Sorted(maps.Keys(s.Profiles)) {
		spec := s.Profiles[name]
		if err := cmp.Or(wire.CheckProfileName(name), spec.validate(name)); err != nil {
			return fmt.Errorf("profile %q: %w", name, err)
		}
	}
	return nil
}

func (p *ProfileSpec) validate(name string) error {
	if _, builtin := contract.BuiltinProfile(name); builtin {
		return errors.New("that name is built in; choose another, and give this one as its base")
	}
	if !p.IsExternal() {
		if !reflect.ValueOf(p.CommandSpec).IsZero() {
			return errors.New("names, version-command and the limits need a command; our own modules are always named by shader id")
		}
		_, err := p.resolve(name)
		return err
	}
	if !reflect.ValueOf(p.OptionsSpec).IsZero() {
		return errors.New("a profile has a command or options for our translator, not both")
	}
	if len(p.Command) == 1 && strings.Contains(p.Command[0], "{") {
		return errors.New(`command is a list, as in [tool, -o, "{output}", "{input}"]`)
	}
	if p.Names == "" {
		return nil
	}
	_, err := wire.FileName(p.Names, contract.ID{}, "name", wire.Aliases(nil))
	return err
}

func (o *OptionsSpec) resolve(name string) (contract.Profile, error) {
	p, ok := contract.BuiltinProfile(strings.ToLower(cmp.Or(o.Base, contract.DefaultProfile)))
	if !ok {
		return p, fmt.Errorf("its base %q is not one of %s", o.Base, namesOf(contract.BuiltinProfiles()))
	}
	added, addErr := contract.ParseFeatures(o.AddFeatures)
	removed, removeErr := contract.ParseFeatures(o.RemoveFeatures)
	if err := cmp.Or(addErr, removeErr); err != nil {
		return p, err
	}
	if both := added.Common(removed); !both.IsEmpty() {
		return p, fmt.Errorf("it both adds and removes %v", both)
	}
	p.Name = name
	override(&p.Vulkan, o.Vulkan)
	override(&p.Robust, o.Robust)
	override(&p.DynamicOffsets, o.DynamicOffsets)
	if o.PushConstantBytes != nil {
		p.PushConstantBytes = uint32(min(*o.PushConstantBytes, math.MaxUint32))
	}
	const robustness = contract.RobustBufferAccess2 | contract.RobustImageAccess2
	p.Features = p.Features.Without(robustness)
	if p.Robust {
		p.Features = p.Features.With(robustness)
	}
	p.Features = p.Features.With(added).Without(removed)
	return p, p.Validate()
}

func override[T any](value, given *T) {
	if given != nil {
		*value = *given
	}
}

// DefinedProfiles returns the config file's profiles for our translator, by name.
func (s *Settings) DefinedProfiles() []contract.Profile {
	var profiles []contract.Profile
	for _, name := range slices.Sorted(maps.Keys(s.Profiles)) {
		if spec := s.Profiles[name]; !spec.IsExternal() {
			p, _ := spec.resolve(name) // Load has seen it succeed
			profiles = append(profiles, p)
		}
	}
	return profiles
}

// FindProfile returns a built-in profile, or one of the config file's for our translator.
func (s *Settings) FindProfile(name string) (contract.Profile, error) {
	known := append(contract.BuiltinProfiles(), s.DefinedProfiles()...)
	for _, p := range known {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
	}
	if _, external := s.Profiles[strings.ToLower(name)]; external {
		return contract.Profile{}, fmt.Errorf("the profile %q is an external command, which only a worker runs", name)
	}
	return contract.Profile{}, fmt.Errorf("there is no profile %q; there are %s", name, namesOf(known))
}

// ProfileNames returns the profiles asked for, if any.
func (s *Settings) ProfileNames() []string {
	var names []string
	for _, name := range s.Profile {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func namesOf(profiles []contract.Profile) string {
	var names []string
	for _, p := range profiles {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}
