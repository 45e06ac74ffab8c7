package radv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A listing has each instruction's words in a comment. LLVM's leaves out how far a branch goes,
// and ACO's gives a count in place of repeated lines.
var (
	labelLine       = regexp.MustCompile(`^(BB\w+):`)
	instructionLine = regexp.MustCompile(`(?:\.L(BB\w+) *)?;((?: [[:xdigit:]]{8})+)\s*$`)
	repeatLine      = regexp.MustCompile(`\(then repeated (\d{1,4}) times\)`)
)

func codeOf(listing string) ([]byte, error) {
	var words, last []uint32
	labels, branches := map[string]int{}, map[int]string{}
	for line := range strings.Lines(listing) {
		if match := labelLine.FindStringSubmatch(line); match != nil {
			labels[match[1]] = len(words)
		} else if match := repeatLine.FindStringSubmatch(line); match != nil {
			for n, _ := strconv.Atoi(match[1]); n > 0; n-- {
				words = append(words, last...)
			}
		} else if match := instructionLine.FindStringSubmatch(line); match != nil {
			if last = nil; match[1] != "" {
				branches[len(words)] = match[1]
			}
			for _, digits := range strings.Fields(match[2]) {
				word, _ := strconv.ParseUint(digits, 16, 32) // the pattern lets nothing else through
				last = append(last, uint32(word))
			}
			words = append(words, last...)
		}
	}
	for at, label := range branches {
		target, found := labels[label]
		if !found {
			return nil, fmt.Errorf("the listing lacks the label %s", label)
		}
		words[at] |= uint32(uint16(target - at - 1))
	}
	if len(words) == 0 {
		return nil, errors.New("the listing has no code")
	}
	return binary.Append(nil, binary.LittleEndian, words)
}
