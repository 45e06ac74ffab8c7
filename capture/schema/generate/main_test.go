package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

func TestTablesAreCurrent(t *testing.T) {
	vkXML, err := os.ReadFile(installedRegistry())
	if err != nil {
		testenv.Missing(t, "vk.xml")
	}
	grammar, err := os.ReadFile(installedGrammar())
	if err != nil {
		testenv.Missing(t, "SPIR-V's grammar")
	}
	for name, want := range generate(vkXML, grammar) {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run go generate ./capture/schema (%v)", name, err)
		}
	}
}
