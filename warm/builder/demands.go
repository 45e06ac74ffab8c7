package builder

import (
	"fmt"
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// demands are what one pipeline asks of the target. Those that it can meet go into the plan, and
// the others are lacks.
type demands struct {
	target *target
	plan   *plan
	lacks  []string
}

func newDemands(t *target, p *plan) *demands { return &demands{target: t, plan: p.clone()} }

func (d *demands) pipeline(w *whole, known *contract.Limits) {
	for _, info := range w.infos {
		needs, err := info.Needs()
		d.unless(err == nil, "a Vulkan newer than we know (%v)", err)
		for _, need := range needs {
			d.need(need)
		}
		info.Walk(d.featuresOf)
	}
	for _, s := range w.stages {
		d.module(s.shader)
	}
	if len(d.lacks) > 0 { // the driver may not be asked about the formats of an extension that it lacks
		return
	}
	for excess := range d.target.limits.Excesses(known) {
		d.unless(false, "%v", excess)
	}
	for _, info := range w.infos {
		info.Walk(func(inner *capture.Info) { d.limitsOf(inner, w) })
	}
	for _, s := range w.stages {
		d.stageLimits(s)
	}
}

func (d *demands) unless(holds bool, format string, args ...any) {
	if holds {
		return
	}
	if lack := fmt.Sprintf(format, args...); !slices.Contains(d.lacks, lack) {
		d.lacks = append(d.lacks, lack)
	}
}

var readableVersion = strings.NewReplacer("VK_VERSION_1_", "Vulkan 1.")

func (d *demands) need(need schema.Need) {
	if !d.plan.meet(need) {
		d.unless(false, "%s", readableVersion.Replace(strings.Join(need, " or ")))
	}
}

func (d *demands) feature(name string) { d.featureIf(true, name) }

func (d *demands) featureIf(needed bool, name string) {
	if setsByFeature[name] == nil {
		panic("Vulkan has no feature " + name)
	}
	if needed {
		d.unless(d.plan.addFeature(name), "%s", name)
	}
}

var spirvVersions = []schema.Need{
	nil, {"VK_VERSION_1_1"}, {"VK_VERSION_1_1"}, {"VK_VERSION_1_1"}, {"VK_VERSION_1_2", "VK_KHR_spirv_1_4"}, {"VK_VERSION_1_2"}, {"VK_VERSION_1_3"},
}

func (d *demands) module(s *shader) {
	d.unless(int(s.version) < len(spirvVersions) && d.plan.meet(spirvVersions[s.version]), "SPIR-V 1.%d", s.version)
	for _, name := range s.extensions {
		need, known := schema.SPIRVExtensions[name]
		d.unless(known && d.plan.meet(need), "the SPIR-V extension %.64q", name)
	}
	for _, number := range s.capabilities {
		if capability, known := schema.Capabilities[number]; known {
			d.unless(d.enable(capability, s.stage), "the SPIR-V capability %s", capability.Name)
		} else {
			d.unless(false, "the SPIR-V capability %d", number)
		}
	}
}

// enable takes every feature of a capability, since the module does not say which of them it uses.
func (d *demands) enable(c schema.Capability, stage uint32) (enabled bool) {
	has := d.target.Properties
	for _, e := range c.Enablers {
		switch {
		case e.Feature != "":
			rival := enabled && strings.Contains(e.Feature, ".") // a vendor's version, which may exclude the first
			enabled = !rival && d.plan.addFeature(e.Feature) || enabled
		case enabled:
		case e.Property == "supportedOperations" && has["supportedStages"]&stage == 0:
		default:
			enabled = has[e.Property]&e.Bits == e.Bits && d.plan.meet(e.Needs)
		}
	}
	return enabled
}
