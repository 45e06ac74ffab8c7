package client

import (
	"flag"
	"fmt"
	"math/bits"
	"os"
	"regexp"
	"strings"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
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

func cFeature(feature contract.Features) string {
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
#define SHC_STANDBY_SUFFIX %q

`, cachefile.Format, contract.Version, contract.ReflectionFormat, cachefile.MaxModuleSize, contract.MaxFetchWords, cachefile.StandbySuffix)
	text += cEnum[contract.ISA]("ISA") + cEnum[contract.Stage]("STAGE") + cEnum[contract.Origin]("ORIGIN") +
		cEnum[contract.Dimension]("DIM") + cEnum[contract.Number]("NUMBER") + cEnum[contract.OffsetSource]("OFFSETS") +
		cEnum[contract.Builtin]("BUILTIN") + cEnum[contract.Interpolation]("INTERPOLATION") +
		cEnum[contract.SpecMeaning]("SPEC") + cEnum[contract.Primitive]("PRIMITIVE") + cEnum[contract.Spacing]("SPACING") +
		cEnum[contract.ExprOp]("EXPR") + cEnum[contract.StateKey]("KEY") + cEnum[contract.ResourceKind]("RESOURCE") +
		cEnum[contract.TableSource]("SOURCE") + "\n"
	for feature := range contract.AllFeatures().Each() {
		text += fmt.Sprintf("#define SHC_FEATURE_%s (UINT64_C(1) << %d)\n", cFeature(feature), bits.TrailingZeros64(uint64(feature)))
	}
	return text + "\n"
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
	for feature := range contract.AllFeatures().Each() {
		if name := cFeature(feature); !strings.HasPrefix(name, "VK_") && !strings.Contains(after, ", "+name+");") {
			t.Errorf("shc_vulkan_features does not read %v", feature)
		}
	}
}
