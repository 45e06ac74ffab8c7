package main

import (
	"fmt"
	"io"
	"strings"
)

// A section is a paragraph of a report about some shaders of one profile. Its text follows the
// heading, which counts them.
type section struct {
	shaders int
	text    string
}

// sections gathers a report's paragraphs, so that one which several profiles share is printed once.
type sections struct {
	order    []section
	profiles map[section][]string
}

func (s *sections) add(profile string, shaders int, text string) {
	next := section{shaders, text}
	if s.profiles == nil {
		s.profiles = map[section][]string{}
	}
	if s.profiles[next] == nil {
		s.order = append(s.order, next)
	}
	s.profiles[next] = append(s.profiles[next], profile)
}

// write names each paragraph's profiles if the report has several.
func (s *sections) write(w io.Writer, reportedProfiles int) {
	for _, section := range s.order {
		heading := count(section.shaders, "shader")
		if reportedProfiles > 1 {
			heading += " in " + strings.Join(s.profiles[section], ", ")
		}
		fmt.Fprintf(w, "\n%s: %s", heading, section.text)
	}
}
