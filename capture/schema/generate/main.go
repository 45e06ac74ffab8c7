// Command generate writes the tables of package schema into the current folder, from vk.xml.
package main

import (
	"flag"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"strings"

	"shadercache/internal/testsupport/testenv"
)

const lineWidth = 120

func main() {
	path := flag.String("registry", installedRegistry(), "path of vk.xml; .ci/tools installs the version that the tables come from")
	grammar := flag.String("grammar", installedGrammar(), "path of spirv.core.grammar.json, which .ci/tools installs too")
	flag.Parse()
	for name, source := range generate(must(os.ReadFile(*path)), must(os.ReadFile(*grammar))) {
		if err := os.WriteFile(name, source, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func installedRegistry() string {
	return filepath.Join(testenv.ToolsDir(), "share", "vulkan", "registry", "vk.xml")
}

func installedGrammar() string {
	return filepath.Join(testenv.ToolsDir(), "include", "spirv", "unified1", "spirv.core.grammar.json")
}

// generate returns the files by name.
func generate(vkXML, grammar []byte) map[string][]byte {
	r := must(parseRegistry(vkXML))
	file := func(body string) []byte {
		return must(format.Source([]byte("// Code generated from vk.xml by ./generate. DO NOT EDIT.\n\npackage schema\n\n" + body)))
	}
	structs, enums := writeStructs(r)
	return map[string][]byte{
		"structs_gen.go":  file(structs),
		"enums_gen.go":    file(writeEnums(r, enums)),
		"features_gen.go": file(writeFeatures(r)),
		"devices_gen.go":  file(writeDevices(r, vkXML, grammar)),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

func needLiteral(needs []string) string {
	if len(needs) == 0 {
		return "nil"
	}
	return fmt.Sprintf(`Need{"%s"}`, strings.Join(needs, `", "`))
}

// wrapped fills lines with the elements of a literal.
func wrapped(elements []string) string {
	var out strings.Builder
	width := 0
	for _, e := range elements {
		if width+len(e) > lineWidth {
			out.WriteString("\n")
			width = 0
		}
		out.WriteString(e + ", ")
		width += len(e) + 2
	}
	return out.String() + "\n"
}
