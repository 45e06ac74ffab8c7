//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"math"
	"slices"
)

// plot returns an SVG of two sessions' frame times, side by side and on one scale.
func plot(without, with []timing) []byte {
	const left, top, panelWidth, panelHeight, gap, gridStep = 64, 68, 340, 180, 24, 50
	var highest float64
	for _, frame := range slices.Concat(without, with) {
		highest = max(highest, math.Ceil(milliseconds(frame.cpu)/gridStep)*gridStep)
	}
	y := func(ms float64) float64 { return top + panelHeight*(1-ms/highest) }

	var svg bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">`, left+2*panelWidth+gap+12, top+panelHeight+32)
	line(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	line(`<text x="12" y="26"><tspan font-weight="bold">CPU time of each frame</tspan> on a first play: Wine on lavapipe, new shaders every %d frames</text>`, framesPerMaterial)
	for ms := 0.0; ms <= highest; ms += gridStep {
		line(`<text x="%d" y="%.1f" text-anchor="end" font-size="12" fill="#57606a">%.0f ms</text>`, left-6, y(ms)+4, ms)
	}
	for i, panel := range []struct {
		title, colour string
		frames        []timing
	}{{"Without shadercache", "#cf222e", without}, {"With shadercache play", "#1f6feb", with}} {
		x := left + i*(panelWidth+gap)
		line(`<text x="%d" y="%d" font-weight="bold" fill="%s">%s</text>`, x, top-12, panel.colour, panel.title)
		line(`<text x="%d" y="%d" text-anchor="middle" font-size="12" fill="#57606a">%d frames</text>`, x+panelWidth/2, top+panelHeight+20, len(panel.frames))
		for ms := 0.0; ms <= highest; ms += gridStep {
			line(`<path d="M%d %.1fh%d" stroke="#d8dee4"/>`, x, y(ms), panelWidth)
		}
		fmt.Fprintf(&svg, `<polyline fill="none" stroke="%s" stroke-width="1.3" stroke-linejoin="round" points="`, panel.colour)
		for n, frame := range panel.frames {
			fmt.Fprintf(&svg, "%.1f,%.1f ", float64(x)+float64(n*panelWidth)/float64(len(panel.frames)-1), y(milliseconds(frame.cpu)))
		}
		line(`"/>`)
	}
	line("</svg>")
	return svg.Bytes()
}
