package builder

import (
	"maps"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/internal/vulkan"
)

// A plan is what a device is made with. It is always one that the target can follow: each feature
// has its extension, and each extension those that it depends on.
type plan struct {
	has        *vulkan.Abilities
	version    uint32 // the minor one
	extensions map[string]bool
	features   map[string]bool
}

// planFor enables what the program did, as far as the target has it. Where only a few features
// are known, it adds those of core Vulkan, since SPIR-V does not declare every one that it uses.
// Any other comes when a pipeline demands it.
func planFor(v *capture.Variant, t *target) *plan {
	p := &plan{t.Abilities, min(vulkan.MinorVersion(v.APIVersion), t.Abilities.Version), map[string]bool{}, map[string]bool{}}
	p.meet(schema.FeatureSets[0].Needs)
	for _, name := range v.Extensions {
		p.addExtension(name)
	}
	for _, name := range v.Features {
		p.addFeature(name)
	}
	if !v.Complete {
		p.addCore()
	}
	if t.CompilesLate() {
		p.addFeature(partiallyBound)
	}
	return p
}

// neverAssumed are words in the names of features that change a driver's code or serve no pipeline.
var neverAssumed = []string{"robust", "protectedMemory", "CaptureReplay", "MultiDevice", "sparse"}

func (p *plan) addCore() {
	for _, name := range []string{"VK_KHR_maintenance1", "VK_KHR_maintenance2", "VK_KHR_relaxed_block_layout"} {
		p.meet(schema.Need{"VK_VERSION_1_1", name})
	}
	for i, set := range schema.FeatureSets {
		if i > 0 && (!gathers(&set) || set.Name == "VkPhysicalDeviceVulkan14Features") {
			continue
		}
		for _, name := range set.Features {
			if !slices.ContainsFunc(neverAssumed, func(word string) bool { return strings.Contains(name, word) }) && p.setOf(name) != nil {
				p.addFeature(name)
			}
		}
	}
}

func (p *plan) clone() *plan {
	return &plan{p.has, p.version, maps.Clone(p.extensions), maps.Clone(p.features)}
}

// equal compares a plan with one that it grew from.
func (p *plan) equal(earlier *plan) bool {
	return p.version == earlier.version && len(p.extensions) == len(earlier.extensions) && len(p.features) == len(earlier.features)
}

// enables reports whether the plan has a version or an extension.
func (p *plan) enables(name string) bool {
	if minor, ok := vulkan.VersionNamed(name); ok {
		return minor <= p.version
	}
	return p.extensions[name]
}

// meet reports whether the target has one of a need's ways, and takes it. It raises the program's
// version only if no extension will do.
func (p *plan) meet(need schema.Need) bool {
	if len(need) == 0 || slices.ContainsFunc(need, p.enables) || slices.ContainsFunc(need, p.addExtension) {
		return true
	}
	return slices.ContainsFunc(need, p.raiseVersion)
}

func (p *plan) raiseVersion(name string) bool {
	minor, ok := vulkan.VersionNamed(name)
	if !ok || minor > p.has.Version {
		return false
	}
	p.version = max(p.version, minor)
	return true
}

// addExtension leaves out one that is newer than the schema, whose dependencies are not known.
func (p *plan) addExtension(name string) bool {
	extension, known := schema.Extensions[name]
	if !known || !p.has.Extensions[name] {
		return false
	}
	if p.extensions[name] {
		return true
	}
	var cheapest []string
	for _, way := range extension.Depends {
		if !slices.ContainsFunc(way, func(other string) bool { return !p.has.Has(other) }) && (cheapest == nil || p.cost(way) < p.cost(cheapest)) {
			cheapest = way
		}
	}
	if cheapest == nil && len(extension.Depends) > 0 {
		return false
	}
	p.extensions[name] = true
	for _, other := range cheapest {
		p.meet(schema.Need{other})
	}
	return true
}

// cost counts what a way would add. A newer version outweighs any extensions.
func (p *plan) cost(way []string) (cost int) {
	for _, name := range way {
		_, isVersion := vulkan.VersionNamed(name)
		switch {
		case p.enables(name):
		case isVersion:
			cost += len(schema.Extensions)
		default:
			cost++
		}
	}
	return cost
}

// gathers reports whether a set is a version's, such as VkPhysicalDeviceVulkan12Features.
func gathers(set *schema.FeatureSet) bool {
	return strings.HasPrefix(set.Name, "VkPhysicalDeviceVulkan1")
}

var setsByFeature = func() map[string][]*schema.FeatureSet {
	sets := map[string][]*schema.FeatureSet{}
	for i := range schema.FeatureSets {
		for _, name := range schema.FeatureSets[i].Features {
			sets[name] = append(sets[name], &schema.FeatureSets[i])
		}
	}
	return sets
}()

// setOf returns the structure that enables a feature at the plan's version, or nil. That is the
// version's own if there is one, since Vulkan forbids it beside those that it gathers.
func (p *plan) setOf(feature string) (found *schema.FeatureSet) {
	for _, set := range setsByFeature[feature] {
		if gathers(set) && slices.ContainsFunc(set.Needs, p.enables) {
			return set
		}
		if !gathers(set) && p.has.Meets(set.Needs) {
			found = set
		}
	}
	return found
}

func (p *plan) addFeature(name string) bool {
	if p.features[name] || !p.has.Features[name] {
		return p.features[name]
	}
	set := p.setOf(name)
	if set == nil {
		set = setsByFeature[name][0] // it is in a newer version's alone
	}
	if !p.meet(set.Needs) {
		return false
	}
	p.features[name] = true
	return true
}

func (p *plan) extensionsOf(instance bool) (names []string) {
	for name := range p.extensions {
		if schema.Extensions[name].Instance == instance {
			names = append(names, name)
		}
	}
	return names
}

// impliedFeatures must be enabled in a version's structure if their extension is enabled beside it.
var impliedFeatures = map[string][]string{
	"VK_KHR_shader_draw_parameters":       {"shaderDrawParameters"},
	"VK_KHR_draw_indirect_count":          {"drawIndirectCount"},
	"VK_KHR_sampler_mirror_clamp_to_edge": {"samplerMirrorClampToEdge"},
	"VK_EXT_descriptor_indexing":          {"descriptorIndexing"},
	"VK_EXT_sampler_filter_minmax":        {"samplerFilterMinmax"},
	"VK_EXT_shader_viewport_index_layer":  {"shaderOutputViewportIndex", "shaderOutputLayer"},
	"VK_KHR_push_descriptor":              {"pushDescriptor"},
}

func (p *plan) featureSets() map[*schema.FeatureSet][]string {
	sets := map[*schema.FeatureSet][]string{}
	for name := range p.features {
		set := p.setOf(name)
		sets[set] = append(sets[set], name)
	}
	for extension, names := range impliedFeatures {
		for _, name := range names {
			if set := p.setOf(name); p.extensions[extension] && p.has.Features[name] && sets[set] != nil {
				sets[set] = append(sets[set], name)
			}
		}
	}
	return sets
}
