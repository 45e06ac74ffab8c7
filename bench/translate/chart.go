//go:build unix

package main

import (
	"bytes"
	"fmt"
)

// drawChart returns an SVG with a bar for each contender's rate. The first is the peer.
func drawChart(all []*contender, shaders int) []byte {
	const width, top, rowHeight, barStart, longestBar = 720, 44, 34, 230, 340
	rate := func(c *contender) float64 { return float64(shaders) / c.median().Seconds() }
	var best float64
	for _, c := range all {
		best = max(best, rate(c))
	}

	var svg bytes.Buffer
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">`+"\n",
		width, top+rowHeight*len(all)+8)
	fmt.Fprintln(&svg, `<rect width="100%" height="100%" fill="#fff"/>`)
	fmt.Fprintf(&svg, `<text x="12" y="26" font-weight="bold">DXBC shaders a second on one core (%d real shaders)</text>`+"\n", shaders)
	for i, c := range all {
		y, length, colour := top+i*rowHeight, int(longestBar*rate(c)/best), "#1f6feb"
		if i == 0 {
			colour = "#8c959f"
		}
		fmt.Fprintf(&svg, `<text x="12" y="%d">%s</text>`+"\n", y+17, c.name)
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="24" fill="%s"/>`+"\n", barStart, y, length, colour)
		fmt.Fprintf(&svg, `<text x="%d" y="%d">%.0f (%.1f×)</text>`+"\n", barStart+length+8, y+17, rate(c), rate(c)/rate(all[0]))
	}
	fmt.Fprintln(&svg, "</svg>")
	return svg.Bytes()
}
