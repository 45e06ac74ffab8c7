package engine

import (
	"regexp"
	"strings"
)

// A Set is an archive that comes as several files: an index, and data files that have no header
// and are known only by their names.
type Set struct {
	// Index is the path of the index, in lower case.
	Index string
	// IsIndex is false if the set was found from one of its data files.
	IsIndex bool
}

var setNames = []struct {
	extension   string
	data        *regexp.Regexp
	indexSuffix string
}{
	{".ucas", regexp.MustCompile(`(_s\d+)?\.ucas$`), ".utoc"},
	{".vpk", regexp.MustCompile(`_\d{3,}\.vpk$`), "_dir.vpk"},
}

// SetOf returns the set that a file's path makes it part of.
func SetOf(path string) (Set, bool) {
	path = strings.ToLower(path)
	for _, names := range setNames {
		if strings.HasSuffix(path, names.indexSuffix) {
			return Set{path, true}, true
		}
		if strings.HasSuffix(path, names.extension) && names.data.MatchString(path) {
			return Set{names.data.ReplaceAllLiteralString(path, names.indexSuffix), false}, true
		}
	}
	return Set{}, false
}
