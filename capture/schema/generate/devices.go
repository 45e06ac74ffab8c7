package main

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// propertySets are the structures of limits that a replayer reads.
var propertySets = []string{
	"Limits", "SubgroupProperties", "MultiviewProperties", "FloatControlsProperties", "DescriptorIndexingProperties",
	"SubgroupSizeControlProperties", "InlineUniformBlockProperties", "PushDescriptorProperties",
	"VertexAttributeDivisorProperties", "VertexAttributeDivisorPropertiesEXT", "TransformFeedbackPropertiesEXT",
}

// deviceRegistry is the part of vk.xml that says what a device must have.
type deviceRegistry struct {
	Extensions []struct {
		Name      string `xml:"name,attr"`
		Type      string `xml:"type,attr"`
		Depends   string `xml:"depends,attr"`
		Supported string `xml:"supported,attr"`
	} `xml:"extensions>extension"`
	SPIRVExtensions []spirvItem `xml:"spirvextensions>spirvextension"`
	Capabilities    []spirvItem `xml:"spirvcapabilities>spirvcapability"`
}

type spirvItem struct {
	Name     string `xml:"name,attr"`
	Enablers []struct {
		Version   string `xml:"version,attr"`
		Extension string `xml:"extension,attr"`
		Struct    string `xml:"struct,attr"`
		Feature   string `xml:"feature,attr"`
		Member    string `xml:"member,attr"`
		Value     string `xml:"value,attr"`
		Requires  string `xml:"requires,attr"`
	} `xml:"enable"`
}

// writeDevices takes SPIR-V's grammar too, since vk.xml names capabilities without their numbers.
func writeDevices(r *registry, vkXML, grammar []byte) string {
	var d deviceRegistry
	must(0, xml.Unmarshal(vkXML, &d))
	var out strings.Builder

	out.WriteString("// Extensions has every extension of Vulkan.\nvar Extensions = map[string]Extension{\n")
	for _, e := range d.Extensions {
		if forVulkan(e.Supported) {
			fmt.Fprintf(&out, "%q: {%t, %s},\n", e.Name, e.Type == "instance", dependsLiteral(e.Depends))
		}
	}

	out.WriteString("}\n\n// SPIRVExtensions has those that Vulkan allows.\nvar SPIRVExtensions = map[string]Need{\n")
	for _, item := range d.SPIRVExtensions {
		var needs []string
		for _, e := range item.Enablers {
			needs = append(needs, cmp.Or(e.Version, e.Extension))
		}
		fmt.Fprintf(&out, "%q: %s,\n", item.Name, strings.TrimPrefix(needLiteral(needs), "Need"))
	}

	out.WriteString("}\n\n// Capabilities has the SPIR-V capabilities that Vulkan allows, by number.\nvar Capabilities = map[uint32]Capability{\n")
	numbers, byNumber := capabilityNumbers(grammar), map[int64]spirvItem{}
	for _, item := range d.Capabilities {
		if number, ok := numbers[item.Name]; ok {
			item.Enablers = append(item.Enablers, byNumber[number].Enablers...) // of another name for it
			byNumber[number] = item
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		fmt.Fprintf(&out, "%d: {%q, []Enabler{%s}},\n", number, byNumber[number].Name, r.enablers(byNumber[number]))
	}

	out.WriteString("}\n\n// PropertySets starts with VkPhysicalDeviceLimits, which has no header.\nvar PropertySets = []PropertySet{\n")
	for _, name := range propertySets {
		r.writePropertySet(&out, r.types["VkPhysicalDevice"+name])
	}
	return out.String() + "}\n"
}

var dependsToken = regexp.MustCompile(`\w+|\S`)

func dependsLiteral(expression string) string {
	if expression == "" {
		return "nil"
	}
	tokens := dependsToken.FindAllString(expression, -1)
	var ways []string
	for _, names := range alternatives(&tokens) {
		ways = append(ways, `{"`+strings.Join(names, `", "`)+`"}`)
	}
	return "[][]string{" + strings.Join(ways, ", ") + "}"
}

// alternatives multiplies out an expression, in which "+" is and, "," is or, and neither binds tighter.
func alternatives(tokens *[]string) [][]string {
	next := func() (token string) {
		if len(*tokens) > 0 {
			token, *tokens = (*tokens)[0], (*tokens)[1:]
		}
		return token
	}
	operand := func() [][]string {
		if token := next(); token != "(" {
			return [][]string{{token}}
		}
		return alternatives(tokens)
	}
	for left := operand(); ; {
		switch next() {
		case ",":
			left = append(left, operand()...)
		case "+":
			var product [][]string
			for _, right := range operand() {
				for _, names := range left {
					product = append(product, slices.Concat(names, right))
				}
			}
			left = product
		default:
			return left
		}
	}
}

func capabilityNumbers(grammar []byte) map[string]int64 {
	var g struct {
		Kinds []struct {
			Kind       string
			Enumerants []struct {
				Enumerant string
				Aliases   []string
				Value     json.RawMessage // text for a mask
			}
		} `json:"operand_kinds"`
	}
	must(0, json.Unmarshal(grammar, &g))
	numbers := map[string]int64{}
	for _, kind := range g.Kinds {
		if kind.Kind != "Capability" {
			continue
		}
		for _, e := range kind.Enumerants {
			for _, name := range append(e.Aliases, e.Enumerant) {
				numbers[name] = must(strconv.ParseInt(string(e.Value), 10, 64))
			}
		}
	}
	return numbers
}

func (r *registry) enablers(item spirvItem) string {
	var literals []string
	for _, e := range item.Enablers {
		var literal string
		switch set := r.resolve(e.Struct); {
		case e.Feature != "" && slices.Contains(qualifiedSets, short(set)):
			literal = fmt.Sprintf("{Feature: %q}", set+"."+e.Feature)
		case e.Feature != "":
			literal = fmt.Sprintf("{Feature: %q}", e.Feature)
		case e.Value == "VK_TRUE":
			literal = fmt.Sprintf("{Property: %q, Bits: 1, Needs: %s}", e.Member, needLiteral(strings.Split(e.Requires, ",")))
		case e.Member == "subgroupSupportedOperations": // under its name in Vulkan 1.1's own structure
			literal = fmt.Sprintf(`{Property: "supportedOperations", Bits: %#x, Needs: %s}`,
				1<<r.number(e.Value), needLiteral(strings.Split(e.Requires, ",")))
		default:
			literal = fmt.Sprintf("{Needs: Need{%q}}", cmp.Or(e.Version, e.Extension))
		}
		if !slices.Contains(literals, literal) {
			literals = append(literals, literal)
		}
	}
	return strings.Join(literals, ", ")
}

var arrayLength = regexp.MustCompile(`\[(\d+)\]`)

// writePropertySet lists the members of 32 bits, and each element of an array of them.
func (r *registry) writePropertySet(out *strings.Builder, t *typeDef) {
	members, offset, sType := t.Members, 0, int64(0)
	if t.chained() {
		members, offset, sType = members[2:], 16, r.sType(t)
	}
	var properties []string
	for _, m := range members {
		if m.Type == "VkDeviceSize" || m.Type == "size_t" {
			offset = (offset+7)&^7 + 8
			continue
		}
		names := []string{m.Name}
		if match := arrayLength.FindStringSubmatch(m.Text); match != nil {
			names = nil
			for i := range must(strconv.Atoi(match[1])) {
				names = append(names, fmt.Sprintf("%s[%d]", m.Name, i))
			}
		}
		for _, name := range names {
			properties = append(properties, fmt.Sprintf("{%q, %d}", name, offset))
			offset += 4
		}
	}
	fmt.Fprintf(out, "{%q, %d, %d, %s, []Property{\n%s}},\n", t.Name, sType, (offset+7)&^7, needLiteral(r.needs(t.Name)), wrapped(properties))
}
