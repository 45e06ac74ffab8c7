// Command generate writes package schema's description of Vulkan as the layer's C tables, into ./src.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/capture/schema"
)

const notice = "// Code generated from capture/schema by layer/generate. DO NOT EDIT.\n\n"

func main() {
	for name, source := range generate() {
		if err := os.WriteFile(filepath.Join("src", name), []byte(source), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the files by name.
func generate() map[string]string {
	// The layer does not follow Y′CbCr conversions.
	structs := slices.DeleteFunc(slices.Clone(schema.Structs), func(s *schema.Struct) bool {
		return s == schema.SamplerYcbcrConversionInfo || s == schema.SamplerYcbcrConversionCreateInfo
	})
	return map[string]string{
		"vulkan_gen.h": notice + declarations(structs),
		"tables_gen.c": notice + "#include \"tables.h\"\n\n" + structureTables(structs) + featureTables(),
	}
}

func short(s *schema.Struct) string { return strings.TrimPrefix(s.Name, "Vk") }

var cTypes = map[schema.Type]struct{ declared, constant string }{
	schema.Uint16:    {"uint16_t", "TYPE_UINT16"},
	schema.Uint32:    {"uint32_t", "TYPE_UINT32"},
	schema.Int32:     {"int32_t", "TYPE_INT32"},
	schema.Uint64:    {"uint64_t", "TYPE_UINT64"},
	schema.Float32:   {"float", "TYPE_FLOAT32"},
	schema.Byte:      {"void", "TYPE_BYTE"},
	schema.Text:      {"char", "TYPE_TEXT"},
	schema.Reference: {"uint64_t", "TYPE_REFERENCE"},
	schema.Structure: {"", "TYPE_STRUCTURE"},
}

var (
	shapes = map[schema.Shape]string{schema.Array: "SHAPE_ARRAY", schema.Pointer: "SHAPE_POINTER", schema.List: "SHAPE_LIST"}
	forms  = map[schema.Form]string{schema.Flattened: "FORM_FLATTENED", schema.Tuple: "FORM_TUPLE", schema.Bare: "FORM_BARE", schema.Typed: "FORM_TYPED"}
	tags   = map[schema.Handle]string{
		schema.SamplerHandle: "TAG_SAMPLER", schema.SetLayoutHandle: "TAG_SET_LAYOUT", schema.PipelineLayoutHandle: "TAG_PIPELINE_LAYOUT",
		schema.ModuleHandle: "TAG_MODULE", schema.RenderPassHandle: "TAG_RENDER_PASS", schema.PipelineHandle: "TAG_GRAPHICS",
	}
)

func declarations(structs []*schema.Struct) string {
	var types, sTypes, ids, union strings.Builder
	for _, s := range structs {
		keyword := "struct"
		if s.Union {
			keyword = "union"
		}
		fmt.Fprintf(&types, "typedef %s {\n", keyword)
		if s.Chained {
			types.WriteString("\tuint32_t sType;\n\tconst void *pNext;\n")
			fmt.Fprintf(&sTypes, "\tSTYPE_%s = %d,\n", short(s), s.SType)
		}
		for _, m := range s.Members {
			fmt.Fprintf(&types, "\t%s;\n", declaration(&m))
		}
		fmt.Fprintf(&types, "} %s;\n\n", s.Name)
		fmt.Fprintf(&ids, "\tID_%s,\n", short(s))
		fmt.Fprintf(&union, "\t%s %s;\n", s.Name, short(s))
	}
	return fmt.Sprintf(`%senum {
%s};

enum structure_id {
%s	STRUCTURE_COUNT,
};

enum { FEATURE_SET_COUNT = %d, PASSED_OVER_COUNT = %d };

union any_structure {
	struct { uint32_t sType; const void *pNext; } chained;
%s};
`, &types, &sTypes, &ids, len(schema.FeatureSets), len(schema.Ignored), &union)
}

func declaration(m *schema.Member) string {
	element := cTypes[m.Type].declared
	if m.Struct != nil {
		element = m.Struct.Name
	}
	switch m.Shape {
	case schema.Array:
		return fmt.Sprintf("%s %s[%d]", element, m.Name, m.Len)
	case schema.Pointer, schema.List:
		return fmt.Sprintf("const %s *%s", element, m.Name)
	default:
		return element + " " + m.Name
	}
}

func structureTables(structs []*schema.Struct) string {
	var members, table strings.Builder
	for _, s := range structs {
		fmt.Fprintf(&members, "_Static_assert(sizeof(%s) == %d, \"size\");\n", s.Name, s.Size)
		fmt.Fprintf(&members, "static const struct member %s_members[] = {\n", short(s))
		count := 0
		for _, m := range s.Members {
			if m.Form != schema.Implied {
				fmt.Fprintf(&members, "\t{%s},\n", memberRow(s, &m))
				count++
			}
		}
		members.WriteString("};\n\n")
		fmt.Fprintf(&table, "\t{%s_members, %d, %d, %d, %t, %t, %t},\n", short(s), count, s.Size, s.SType, s.Chained, len(s.Extends) > 0, s.Union)
	}
	passedOver := strings.ReplaceAll(strings.Trim(fmt.Sprint(schema.Ignored), "[]"), " ", ", ")
	return fmt.Sprintf("%sconst struct structure structures[] = {\n%s};\n\nconst uint32_t passed_over[] = {%s};\n\n", &members, &table, passedOver)
}

func memberRow(s *schema.Struct, m *schema.Member) string {
	row := fmt.Sprintf(".key = %q, %d, %d, %s", m.Key, m.Offset, m.ElementSize(), cTypes[m.Type].constant)
	if m.Shape != schema.Single {
		row += ", " + shapes[m.Shape]
	}
	if m.Form != schema.Keyed {
		row += ", .form = " + forms[m.Form]
	}
	if m.Struct != nil {
		row += ", .structure = ID_" + short(m.Struct)
	}
	if m.Type == schema.Reference {
		row += ", .refers_to = " + tags[m.Handle]
	}
	if m.Shape == schema.Array {
		row += fmt.Sprintf(", .length = %d", m.Len)
	}
	if m.Shape == schema.List {
		count := &s.Members[s.Index(m.Count)]
		row += fmt.Sprintf(", .count_offset = %d, %d, %d, %t", count.Offset, count.ElementSize(), m.Per, m.Optional)
	}
	if m.Selector != "" {
		row += fmt.Sprintf(", .selector_offset = %d", s.Members[s.Index(m.Selector)].Offset)
	}
	if s.Union {
		row += fmt.Sprintf(", .selection = %d", m.Selection)
	}
	return row
}

// inFossilize are the sets of features that Fossilize's application entry has a place for.
var inFossilize = []string{
	"Robustness2FeaturesKHR", "ImageRobustnessFeatures", "FragmentShadingRateEnumsFeaturesNV", "FragmentShadingRateFeaturesKHR",
	"MeshShaderFeaturesNV", "MeshShaderFeaturesEXT", "DescriptorBufferFeaturesEXT", "ShaderObjectFeaturesEXT",
	"PrimitivesGeneratedQueryFeaturesEXT", "Image2DViewOf3DFeaturesEXT", "PipelineRobustnessFeatures", "Maintenance8FeaturesKHR",
}

func featureTables() string {
	var out strings.Builder
	out.WriteString("#define NAMES(...) (const char *const[]){__VA_ARGS__, NULL}\n\nconst struct feature_set feature_sets[] = {\n")
	for _, set := range schema.FeatureSets {
		recorded := slices.Contains(inFossilize, strings.TrimPrefix(set.Name, "VkPhysicalDevice"))
		fmt.Fprintf(&out, "\t{%d, %t, NAMES(\"%s\")},\n", set.SType, recorded, strings.Join(set.Features, `", "`))
	}
	return out.String() + "};\n"
}
