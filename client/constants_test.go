package client

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

var update = flag.Bool("update", false, "rewrite the constants in shadercache.h")

type enumeration interface {
	~uint8
	fmt.Stringer
}

// cEnum spells a contract enumeration in C. Its values count from 0, up to its LIMIT.
func cEnum[E enumeration](prefix string) string {
	text, line := "enum {\n", "\t"
	for e := E(0); ; e++ {
		name, last := e.String(), strings.HasPrefix(e.String(), "unknown(")
		if last {
			name = "limit"
		}
		if name = "SHC_" + prefix + "_" + strings.ToUpper(name); len(line)+len(name) > 100 {
			text, line = text+strings.TrimSuffix(line, " ")+"\n", "\t"
		}
		if last {
			return text + line + name + "\n};\n"
		}
		line += name + ", "
	}
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func cFeature(feature contract.FeatureSet) string {
	name := strings.TrimSuffix(strings.Replace(feature.String(), "VK_SUBGROUP_FEATURE", "SUBGROUP", 1), "_BIT")
	return strings.ToUpper(wordBreak.ReplaceAllString(name, "${1}_$2"))
}

func cConstants() string {
	text := fmt.Sprintf(`
#define SHC_FORMAT %d
#define SHC_CONTRACT %d
#define SHC_REFLECTION_FORMAT %d
#define SHC_MAX_MODULE_SIZE %d
#define SHC_MAX_FETCH_WORDS %d
#define SHC_LAYOUT_WORDS %d
#define SHC_STANDBY_SUFFIX %q
#define SHC_MAX_PARTNER_WORDS %d
#define SHC_PARTNER_USER_DATA %d

/* The bits of SHC_KEY_CLIENT_BINDS. */
enum { SHC_BINDS_TABLES = %d, SHC_BINDS_WAVE_ORDER = %d, SHC_BINDS_CAPTURE_TARGETS = %d };

`, cachefile.Format, contract.Version, contract.ReflectionFormat, cachefile.MaxModuleSize, console.MaxFetchWords, console.LayoutWords, cachefile.StandbySuffix,
		console.MaxPartnerWords, console.PartnerUserData, console.BindsTables, console.BindsWaveOrder, console.BindsCaptureTargets)
	text += cEnum[contract.ISA]("ISA") + cEnum[contract.Stage]("STAGE") + cEnum[contract.Origin]("ORIGIN") +
		cEnum[contract.Dimension]("DIM") + cEnum[contract.Number]("NUMBER") + cEnum[contract.OffsetSource]("OFFSETS") +
		cEnum[contract.Builtin]("BUILTIN") + cEnum[contract.Interpolation]("INTERPOLATION") +
		cEnum[contract.SpecMeaning]("SPEC") + cEnum[contract.Primitive]("PRIMITIVE") + cEnum[contract.Spacing]("SPACING") +
		cEnum[console.ExprOp]("EXPR") + cEnum[console.StateKey]("KEY") + cEnum[console.ResourceKind]("RESOURCE") +
		cEnum[console.TableSource]("SOURCE") + "\n"
	for n, feature := range contract.EveryFeature().Each() {
		word := []string{"FEATURE", "MORE_FEATURE"}[n/64]
		text += fmt.Sprintf("#define SHC_%s_%s (UINT64_C(1) << %d)\n", word, cFeature(feature), n%64)
	}
	return text + cLimits() + cPipelineConstants() + cLogConstants() + "\n"
}

// cLimits lists each limit with its member in one of Vulkan's two structures, and its default.
func cLimits() string {
	var defaults contract.Limits
	text := "\n/* X(NAME, Vulkan's member, default). A minimum is kept as its magnitude. */\n#define SHC_CORE_LIMITS(X)"
	for limit := range contract.Limit(len(defaults)) {
		if limit == contract.MaxCaptureStreams {
			text += "\n#define SHC_CAPTURE_LIMITS(X)"
		}
		name := strings.NewReplacer("[", "_", "]", "").Replace(wordBreak.ReplaceAllString(limit.String(), "${1}_$2"))
		value := strings.Replace(fmt.Sprint(defaults.Allows(limit)), fmt.Sprint(uint32(contract.Unlimited)), "UINT32_MAX", 1)
		text += fmt.Sprintf(" \\\n\tX(%s, %v, %s)", strings.ToUpper(name), limit, value)
	}
	return text + `
#define SHC_NAME(NAME, member, by_default) SHC_LIMIT_##NAME,
enum { SHC_CORE_LIMITS(SHC_NAME) SHC_CAPTURE_LIMITS(SHC_NAME) SHC_LIMIT_COUNT };
#undef SHC_NAME
`
}

// wrapped joins items with commas, in lines that end as given.
func wrapped(items []string, lineEnd string) (text string) {
	line := "\t"
	for _, item := range items {
		if len(line)+len(item) > 100 {
			text, line = text+strings.TrimSuffix(line, " ")+lineEnd, "\t"
		}
		line += item + ", "
	}
	return text + strings.TrimSuffix(line, ", ")
}

// cStruct spells a record of words in C, with the names of its JSON form.
func cStruct[T any](name string) string {
	text, words := "typedef struct "+name+" {\n", []string{}
	flush := func() {
		if len(words) > 0 {
			words[0] = "uint32_t " + words[0]
			text, words = text+wrapped(words, "\n")+";\n", nil
		}
	}
	for field := range reflect.TypeFor[T]().Fields() {
		switch member, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Type.Kind() {
		case reflect.Uint32:
			words = append(words, member)
		case reflect.Array:
			words = append(words, fmt.Sprintf("%s[%d]", member, field.Type.Len()))
		case reflect.Struct:
			flush()
			text += fmt.Sprintf("\tshc_%s %s;\n", strings.ToLower(field.Type.Name()), member)
		}
	}
	flush()
	return text + "} " + name + ";\n"
}

func cPipelineConstants() string {
	var states []string
	for bit := range 64 {
		dynamic := pipeline.Dynamic(1) << bit
		if all := dynamic.States(); !slices.Equal(all, pipeline.Dynamic(0).States()) {
			states = append(states, fmt.Sprint(all[len(all)-1]))
		}
	}
	return fmt.Sprintf(`
#define SHC_PIPELINE_FORMAT %d
#define SHC_MAX_PIPELINE_SIZE %d
#define SHC_MAX_STAGES %d
#define SHC_MAX_CONSTANTS %d
#define SHC_MAX_FACTS %d
#define SHC_MAX_VERTEX_BINDINGS %d
#define SHC_MAX_ATTRIBUTES %d
#define SHC_MAX_TARGETS %d
#define SHC_MAX_DYNAMIC_STATES %d
#define SHC_DYNAMIC_STATES { \
%s}

enum {
	SHC_ROBUST_BUFFER_ACCESS = %d, SHC_ROBUST_IMAGE_ACCESS = %d, SHC_ROBUST_BUFFER_ACCESS2 = %d,
	SHC_ROBUST_IMAGE_ACCESS2 = %d, SHC_ROBUST_NULL_DESCRIPTOR = %d
};

/* Parts of a pipeline. A float is stored as its bits. */
`, pipeline.Format, pipeline.MaxSize, pipeline.MaxStages, pipeline.MaxConstants, pipeline.MaxFacts, pipeline.MaxVertexBindings,
		pipeline.MaxAttributes, pipeline.MaxTargets, 2+len(states), wrapped(states, " \\\n"), pipeline.RobustBufferAccess,
		pipeline.RobustImageAccess, pipeline.RobustBufferAccess2, pipeline.RobustImageAccess2, pipeline.NullDescriptor) +
		cStruct[pipeline.Layout]("shc_layout") + cStruct[pipeline.Constant]("shc_constant") +
		cStruct[pipeline.VertexBinding]("shc_vertex_binding") + cStruct[pipeline.Attribute]("shc_attribute") +
		cStruct[pipeline.Target]("shc_target") + cStruct[pipeline.Stencil]("shc_stencil") + cStruct[pipeline.Fixed]("shc_fixed")
}

func cLogConstants() string {
	var keys []string
	for key := console.StateKey(0); key.Known(); key++ {
		stages, words, run := registersOf(key)
		keys = append(keys, fmt.Sprintf("{%#x, %d, %d}", stages, words, map[bool]int{true: 1}[run]))
	}
	return fmt.Sprintf(`
#define SHC_LOG_HEADER %q
#define SHC_LOG_MAX_RECORD_SIZE %d
#define SHC_LOG_BUFFER_BYTES %d
#define SHC_LOG_FILE_BYTES %d
#define SHC_LOG_MAX_KEYS %d
#define SHC_LOG_MAX_MISSES_OF_SHADER %d
#define SHC_LOGGED_REGISTERS { \
%s}
`, playlog.Header, playlog.MaxRecordSize, defaultBufferBytes, defaultFileBytes, maxLogKeys, maxMissesOfShader, wrapped(keys, " \\\n"))
}

func TestConstants(t *testing.T) {
	header, err := os.ReadFile("shadercache.h")
	must(t, err)
	const start, end = "-run Constants -update */\n", "/* End of the constants. */"
	before, rest, _ := strings.Cut(string(header), start)
	have, after, _ := strings.Cut(rest, end)
	if want := cConstants(); *update {
		must(t, os.WriteFile("shadercache.h", []byte(before+start+want+end+after), 0o666))
	} else if have != want {
		t.Error("shadercache.h differs from translator/contract; run: go test ./client -run Constants -update")
	}
	for _, feature := range contract.EveryFeature().Each() {
		if name := cFeature(feature); !strings.HasPrefix(name, "VK_") && !strings.Contains(after, ", "+name+");") {
			t.Errorf("shc_vulkan_features does not read %v", feature)
		}
	}
}
