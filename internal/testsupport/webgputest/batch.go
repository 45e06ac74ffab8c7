package webgputest

import (
	"slices"
	"strings"
	"testing"

	"shadercache/internal/webgpu"
	"shadercache/translator/back/wgsl"
)

// A Batch collects modules to compile together, which is far quicker than one by one.
type Batch struct {
	names   map[string][]string // by the features that they need
	shaders map[string][]webgpu.Shader
	count   int
}

// Add keeps a module under a name, which an error will show.
func (b *Batch) Add(name string, m *wgsl.Module) {
	if b.count++; b.names == nil {
		b.names, b.shaders = map[string][]string{}, map[string][]webgpu.Shader{}
	}
	features := m.Reflection.WebGPU.Features
	shader, key := webgpu.Shader{Text: m.Source}, strings.Join(features, " ")
	shader.Reflection.WebGPU.Features = features
	b.names[key], b.shaders[key] = append(b.names[key], name), append(b.shaders[key], shader)
}

// Len returns the number of modules added.
func (b *Batch) Len() int { return b.count }

// Compile fails the test for each module that the host rejects. It counts the modules by the
// features that the host lacks for them, so those under "" were compiled.
func (b *Batch) Compile(tb testing.TB, host *Host) map[string]int {
	tb.Helper()
	const together, mostShown = 64, 10
	counts, shown := map[string]int{}, 0
	for key, shaders := range b.shaders {
		names := b.names[key]
		for some := range slices.Chunk(shaders, together) {
			outcome, err := host.Do(&webgpu.Job{Shaders: some})
			if err == nil {
				counts[outcome.Lacks] += len(some)
			} else {
				tb.Fail()
			}
			for i := 0; err != nil && i < len(some) && shown < mostShown; i++ {
				if _, err := host.Do(&webgpu.Job{Shaders: some[i : i+1]}); err != nil {
					tb.Errorf("%s: %.1000v", names[i], err)
					shown++
				}
			}
			names = names[len(some):]
		}
	}
	return counts
}
