package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// valuesOf returns the names of an enumeration's values, or of a mask's bits, by number.
func (r *registry) valuesOf(enum string) map[int64]string {
	names := map[int64]string{}
	for name, v := range r.values {
		if v.Enum == enum && v.Alias == "" && forVulkan(v.API) && isMask(enum) == (v.Bit != "") {
			names[r.number(name)] = name
		}
	}
	return names
}

func isMask(enum string) bool { return strings.Contains(enum, "FlagBits") }

func writeEnums(r *registry, enums []string) string {
	var out strings.Builder
	out.WriteString("// The values of VkDynamicState.\nconst (\n")
	states := r.valuesOf("VkDynamicState")
	for _, n := range slices.Sorted(maps.Keys(states)) {
		fmt.Fprintf(&out, "Dynamic%s = %d\n", camelCase(strings.TrimPrefix(states[n], "VK_DYNAMIC_STATE_")), n)
	}
	out.WriteString(")\n\n")

	for _, enum := range slices.Compact(slices.Sorted(slices.Values(enums))) {
		fmt.Fprintf(&out, "var %s = &Enum{%q, %t, []Range{\n", lowerFirst(short(enum)), enum, isMask(enum))
		names := r.valuesOf(enum)
		numbers := slices.Sorted(maps.Keys(names))
		for len(numbers) > 0 {
			first, needs := numbers[0], r.needs(names[numbers[0]])
			n := 1
			for n < len(numbers) && numbers[n] == first+int64(n) && slices.Equal(needs, r.needs(names[numbers[n]])) {
				n++
			}
			fmt.Fprintf(&out, "{%d, %d, %s},\n", first, numbers[n-1], needLiteral(needs))
			numbers = numbers[n:]
		}
		out.WriteString("}}\n\n")
	}
	return out.String()
}

func camelCase(constant string) (name string) {
	for word := range strings.SplitSeq(constant, "_") {
		if !slices.Contains([]string{"EXT", "KHR", "NV"}, word) {
			word = word[:1] + strings.ToLower(word[1:])
		}
		name += word
	}
	return name
}

func writeFeatures(r *registry) string {
	const core = "VkPhysicalDeviceFeatures2"
	var out strings.Builder
	row := func(t *typeDef, features []string) {
		quoted := make([]string, len(features))
		for i, name := range features {
			quoted[i] = strconv.Quote(name)
		}
		list := strings.Join(quoted, ", ")
		if len(list) > lineWidth {
			list = "\n" + wrapped(quoted)
		}
		fmt.Fprintf(&out, "{%q, %d, %s, []string{%s}},\n", t.Name, r.sType(t), needLiteral(r.needs(t.Name)), list)
	}
	out.WriteString("// FeatureSets starts with VkPhysicalDeviceFeatures2, which has the features of Vulkan 1.0.\nvar FeatureSets = []FeatureSet{\n")
	owners := map[string]string{}
	row(r.types[core], featureNames(core, r.types["VkPhysicalDeviceFeatures"].Members, owners))
	for _, name := range slices.Sorted(maps.Keys(r.types)) {
		t := r.types[name]
		if slices.Contains(strings.Split(t.Extends, ","), core) && len(r.providers[name]) > 0 {
			row(t, featureNames(name, t.Members[2:], owners))
		}
	}
	return out.String() + "}\n"
}

// featureNames notes each name's set in owners, to find those that clash.
func featureNames(set string, members []*member, owners map[string]string) (names []string) {
	gathers := strings.HasPrefix(set, "VkPhysicalDeviceVulkan1")
	for _, m := range members {
		name := m.Name
		if slices.Contains(qualifiedSets, short(set)) {
			name = set + "." + name
		}
		if !gathers {
			if owners[name] != "" {
				log.Fatalf("%s and %s both have %s; add the newer to qualifiedSets", owners[name], set, name)
			}
			owners[name] = set
		}
		names = append(names, name)
	}
	return names
}
