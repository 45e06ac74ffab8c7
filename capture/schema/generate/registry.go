package main

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A registry is what the generator reads of vk.xml.
type registry struct {
	Types []*typeDef `xml:"types>type"`
	Enums []struct {
		Name   string      `xml:"name,attr"`
		Values []enumValue `xml:"enum"`
	} `xml:"enums"`
	Versions   []provider `xml:"feature"`
	Extensions []provider `xml:"extensions>extension"`

	types     map[string]*typeDef
	values    map[string]enumValue // by name, aliases too
	providers map[string][]string  // of each type and value, by the name that is no alias
}

type typeDef struct {
	Name      string    `xml:"name,attr"`
	InnerName string    `xml:"name"`
	Alias     string    `xml:"alias,attr"`
	API       string    `xml:"api,attr"`
	Category  string    `xml:"category,attr"`
	Extends   string    `xml:"structextends,attr"`
	Requires  string    `xml:"requires,attr"`
	BitValues string    `xml:"bitvalues,attr"`
	Base      string    `xml:"type"`
	Members   []*member `xml:"member"`
}

type member struct {
	Name      string `xml:"name"`
	Type      string `xml:"type"`
	Text      string `xml:",chardata"` // the punctuation: "const *", "[4]"
	API       string `xml:"api,attr"`
	Values    string `xml:"values,attr"`
	Len       string `xml:"len,attr"`
	Optional  string `xml:"optional,attr"`
	Selector  string `xml:"selector,attr"`
	Selection string `xml:"selection,attr"`
}

type enumValue struct {
	Name      string `xml:"name,attr"`
	Alias     string `xml:"alias,attr"`
	API       string `xml:"api,attr"`
	Enum      string `xml:"extends,attr"`
	Value     string `xml:"value,attr"`
	Bit       string `xml:"bitpos,attr"`
	Offset    string `xml:"offset,attr"`
	Extension string `xml:"extnumber,attr"`
}

// A provider is a version or an extension.
type provider struct {
	Name      string `xml:"name,attr"`
	Number    string `xml:"number,attr"`
	API       string `xml:"api,attr"`
	Supported string `xml:"supported,attr"`
	Requires  []struct {
		API    string      `xml:"api,attr"`
		Types  []typeDef   `xml:"type"`
		Values []enumValue `xml:"enum"`
	} `xml:"require"`
}

func forVulkan(apis string) bool {
	return apis == "" || slices.Contains(strings.Split(apis, ","), "vulkan")
}

// The registry splits each version into parts, such as VK_GRAPHICS_VERSION_1_1.
var versionPart = regexp.MustCompile(`^VK_[A-Z]+_VERSION_`)

func parseRegistry(data []byte) (*registry, error) {
	r := &registry{types: map[string]*typeDef{}, values: map[string]enumValue{}, providers: map[string][]string{}}
	if err := xml.Unmarshal(data, r); err != nil {
		return nil, err
	}
	for _, t := range r.Types {
		t.Name = cmp.Or(t.Name, t.InnerName)
		t.Members = slices.DeleteFunc(t.Members, func(m *member) bool { return !forVulkan(m.API) })
		if forVulkan(t.API) {
			r.types[t.Name] = t
		}
	}
	for _, e := range r.Enums {
		for _, v := range e.Values {
			v.Enum = e.Name
			r.values[v.Name] = v
		}
	}
	provided := map[string][]string{}
	for _, p := range slices.Concat(r.Versions, r.Extensions) {
		if forVulkan(p.API) && forVulkan(p.Supported) {
			name := versionPart.ReplaceAllString(p.Name, "VK_VERSION_")
			provided[name] = append(provided[name], r.addValues(p)...)
		}
	}
	for provider, names := range provided {
		for _, name := range names {
			name = r.resolve(name)
			r.providers[name] = append(r.providers[name], provider)
		}
	}
	return r, nil
}

// addValues takes in a provider's values, and returns their names and those of its types.
func (r *registry) addValues(p provider) (names []string) {
	for _, group := range p.Requires {
		if !forVulkan(group.API) {
			continue
		}
		for _, t := range group.Types {
			names = append(names, t.Name)
		}
		for _, v := range group.Values {
			if v.Enum != "" && forVulkan(v.API) {
				v.Extension = cmp.Or(v.Extension, p.Number)
				r.values[v.Name] = v
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// resolve follows the aliases of a type or a value.
func (r *registry) resolve(name string) string {
	alias := r.values[name].Alias
	if t := r.types[name]; t != nil {
		alias = t.Alias
	}
	if alias == "" {
		return name
	}
	return r.resolve(alias)
}

// needs lists what provides a type or a value, versions first.
func (r *registry) needs(name string) []string {
	providers := slices.Compact(slices.Sorted(slices.Values(r.providers[name])))
	if slices.Contains(providers, "VK_VERSION_1_0") {
		return nil
	}
	if at := slices.IndexFunc(providers, func(p string) bool { return strings.HasPrefix(p, "VK_VERSION_") }); at > 0 {
		return slices.Concat(providers[at:], providers[:at])
	}
	return providers
}

// number is a value, or a bit's position.
func (r *registry) number(name string) int64 {
	v := r.values[r.resolve(name)]
	n := must(strconv.ParseInt(cmp.Or(v.Bit, v.Value, v.Offset), 0, 64))
	if v.Offset != "" {
		n += 1_000_000_000 + 1000*int64(must(strconv.Atoi(v.Extension))-1)
	}
	return n
}

func (t *typeDef) chained() bool { return len(t.Members) > 0 && t.Members[0].Name == "sType" }

func (r *registry) sType(t *typeDef) int64 { return r.number(t.Members[0].Values) }
