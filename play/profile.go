package play

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"shadercache/distribution"
	"shadercache/translator/contract"
	"shadercache/warm"
)

// chooseRecords returns the cache of translated shaders to warm, or nil. It calls identify only if the
// choice depends on a device that is not known yet, since that loads the driver.
func (s *session) chooseRecords(published map[string]*distribution.Cache, identify func()) *distribution.Cache {
	names, last := slices.Sorted(maps.Keys(published)), s.memory.recall()
	asked := cmp.Or(strings.ToLower(s.Site.Profile), last.Profile)
	switch {
	case len(names) == 0:
		return nil
	case published[asked] != nil:
		s.memory.update(func(f *facts) { f.Profile = asked })
		return published[asked]
	case asked != "":
		s.note("The site has no profile %s; --profile takes %s.", asked, strings.Join(names, ", "))
		return nil
	case len(names) == 1:
		return published[names[0]]
	case last.Abilities == (warm.Abilities{}) || last.Drivers != driversStamp(s.Device):
		identify()
	}
	abilities := s.memory.recall().Abilities
	if abilities == (warm.Abilities{}) { // warming will say why
		return published[contract.DefaultProfile]
	}
	// A site does not say what its own profiles need, so only those that are built in can be judged.
	profiles := contract.BuiltinProfiles()
	slices.SortStableFunc(profiles, func(a, b contract.Profile) int { return int(b.Vulkan) - int(a.Vulkan) })
	for _, p := range profiles {
		if published[p.Name] != nil && abilities.Fit(&p) {
			return published[p.Name]
		}
	}
	s.note("No profile is known to fit this device; --profile takes %s.", strings.Join(names, ", "))
	return nil
}
