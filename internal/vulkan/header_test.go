package vulkan

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// compileAssertions has a C compiler check each condition against Vulkan's header.
func compileAssertions(t *testing.T, conditions []string) {
	t.Helper()
	source := "#include <stddef.h>\n#include <vulkan/vulkan_core.h>\n"
	for _, condition := range conditions {
		if strings.HasPrefix(condition, "#") {
			source += condition + "\n"
			continue
		}
		source += fmt.Sprintf("_Static_assert(%s, %q);\n", condition, condition)
	}
	compiler := exec.Command(testenv.Compiler(t, "gcc", testenv.VulkanHeaders), "-fsyntax-only", "-xc", "-")
	compiler.Stdin = strings.NewReader(source)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z]|[23]$)`)

func constantName(camel string) string {
	return strings.ToUpper(wordStart.ReplaceAllString(strings.Replace(camel, "2EXT", "_2_EXT", 1), "${1}_$2"))
}

func TestStructuresMatchTheHeader(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "structs.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	handle, _ := parser.ParseFile(files, "", "package vulkan; type word uint64", 0)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("vulkan", files, []*ast.File{file, handle}, nil)
	if err != nil {
		t.Fatal(err)
	}
	sizes := types.SizesFor("gc", "amd64")
	var conditions []string
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if constant, ok := object.(*types.Const); ok {
			conditions = append(conditions, fmt.Sprintf("VK_STRUCTURE_%s == %v", constantName(name), constant.Val()))
		}
		structure, ok := object.Type().Underlying().(*types.Struct)
		if !ok {
			continue
		}
		cName := "Vk" + strings.ToUpper(name[:1]) + name[1:]
		conditions = append(conditions, fmt.Sprintf("sizeof(%s) == %d", cName, sizes.Sizeof(structure)))
		fields := slices.Collect(structure.Fields())
		for i, offset := range sizes.Offsetsof(fields) {
			if member := strings.TrimSuffix(fields[i].Name(), "_"); member != "" {
				conditions = append(conditions, fmt.Sprintf("offsetof(%s, %s) == %d", cName, member, offset))
			}
		}
	}
	if len(conditions) < 400 {
		t.Fatalf("only %d conditions were found", len(conditions))
	}
	compileAssertions(t, conditions)
}

func TestFeaturesMatchTheHeader(t *testing.T) {
	irregular := strings.NewReplacer("VULKAN12", "VULKAN_1_2_", "VULKAN13", "VULKAN_1_3_",
		"FLOAT16INT8", "FLOAT16_INT8_", "ROBUSTNESS2", "ROBUSTNESS_2_", "INT64", "INT64_", "STATE2", "STATE_2_", "STATE3", "STATE_3_", "MAINTENANCE8", "MAINTENANCE_8_")
	var conditions []string
	for _, g := range featureGroups {
		conditions = append(conditions, "#ifdef "+cmp.Or(g.extension, "VK_VERSION_1_0")) // the header may be older
		cName, start := "VkPhysicalDevice"+g.structure, 16
		if g.sType == typePhysicalDeviceFeatures2 {
			start = 0
		} else {
			conditions = append(conditions, fmt.Sprintf("VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_%s == %d",
				irregular.Replace(constantName(g.structure)), g.sType))
		}
		conditions = append(conditions, fmt.Sprintf("sizeof(%s) <= %d", cName, start+4*len(featureBlock{}.values)))
		for i, member := range strings.Fields(g.members) {
			conditions = append(conditions, fmt.Sprintf("offsetof(%s, %s) == %d", cName, member, start+4*i))
		}
		conditions = append(conditions, "#endif")
	}
	for bit, name := range subgroupOperations {
		conditions = append(conditions, fmt.Sprintf("%s == %d", name, 1<<bit))
	}
	compileAssertions(t, conditions)
}

func TestFormatsMatchTheHeader(t *testing.T) {
	vulkanName := strings.NewReplacer(
		"B5G6R5_UNORM", "R5G6B5_UNORM_PACK16", "R10G10B10A2_UNORM", "A2B10G10R10_UNORM_PACK32",
		"R10G10B10A2_UINT", "A2B10G10R10_UINT_PACK32", "R11G11B10_FLOAT", "B10G11R11_UFLOAT_PACK32",
		"R9G9B9E5_SHAREDEXP", "E5B9G9R9_UFLOAT_PACK32", "UNORM_SRGB", "SRGB", "S8X24", "S8", "FLOAT", "SFLOAT")
	var conditions []string
	for format := range formats {
		conditions = append(conditions, fmt.Sprintf("VK_FORMAT_%s == %d", vulkanName.Replace(format.String()), uint32(format)))
	}
	compileAssertions(t, conditions)
}

func TestEveryFeatureOfTheContractIsKnown(t *testing.T) {
	extensionName := regexp.MustCompile(`^VK_(KHR|EXT)_[a-z]`)
	for _, name := range append(contract.EveryFeature().Names(), (^pipeline.Robustness(0)).Names()...) {
		known := extensionName.MatchString(name) || slices.Contains(subgroupOperations, name) || slices.ContainsFunc(featureGroups, func(g featureGroup) bool {
			return slices.Contains(strings.Fields(g.members), name)
		})
		if !known {
			t.Errorf("featureGroups lacks %s", name)
		}
	}
}
