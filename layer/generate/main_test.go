package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTablesAreCurrent(t *testing.T) {
	for name, want := range generate() {
		got, err := os.ReadFile(filepath.Join("..", "src", name))
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != want {
			t.Errorf("%s is out of date; run go generate ./layer", name)
		}
	}
}

func TestEverySetThatFossilizeRecordsIsFound(t *testing.T) {
	if found := strings.Count(featureTables(), ", true, "); found != len(inFossilize) {
		t.Errorf("%d of the %d sets are in the schema", found, len(inFossilize))
	}
}
