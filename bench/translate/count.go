//go:build unix

package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"shadercache/bench"
)

var instructionTotal = regexp.MustCompile(`I\s+refs:\s+([\d,]+)`)

// countInstructions takes the difference between two rounds and one, which leaves out starting and reading.
func (c *contender) countInstructions() error {
	var totals [2]int
	for i := range totals {
		inner := c.command()
		cmd := exec.Command("valgrind", append([]string{"--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=" + os.DevNull}, inner.Args...)...)
		cmd.Env = append(inner.Environ(), "GODEBUG=asyncpreemptoff=1", "GOGC=off") // valgrind and Go's signals disagree
		cmd.Stdin = strings.NewReader(strings.Repeat("\n", 1+i))
		said, err := cmd.CombinedOutput()
		total := instructionTotal.FindSubmatch(said)
		if err != nil || total == nil {
			return fmt.Errorf("valgrind: %w\n%s", cmp.Or(err, os.ErrInvalid), said)
		}
		if totals[i], err = strconv.Atoi(strings.ReplaceAll(string(total[1]), ",", "")); err != nil {
			return err
		}
	}
	c.instructions = totals[1] - totals[0]
	return nil
}

// actAsPeer translates the files once for each line of input.
func actAsPeer(profile string, paths []string) error {
	shaders := make([]bench.Shader, len(paths))
	for i, path := range paths {
		var err error
		if shaders[i], err = bench.Read(path); err != nil {
			return err
		}
	}
	c, lines := ours(profile, shaders), bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		if _, err := c.round(); err != nil {
			return err
		}
	}
	return lines.Err()
}
