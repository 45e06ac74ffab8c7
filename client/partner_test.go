package client

import (
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

// Both writers log a geometry shader's copy shader with it, and the entry that is learnt from that
// serves only that pair.
func TestAGeometryShaderIsLearntWithItsCopyShader(t *testing.T) {
	assemble := func(source string) []byte {
		return ct.Assemble(t, ct.PS4, strings.ReplaceAll(source+"; s_endpgm", ";", "\n"))
	}
	code := assemble("s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)")
	queryWith := func(copier string) Query {
		live := new(console.Live)
		live.State.SetPartner(assemble(copier))
		for key, value := range map[console.StateKey]uint32{
			console.KeyRsrc1: 0, console.KeyRsrc2: 0, console.KeyGSInputVertices: 2, console.KeyGSOutPrimType: 0,
			console.KeyGSMaxVertOut: 5, console.KeyGSInstanceCnt: 0, console.KeyStrmoutConfig: 0,
		} {
			live.State.Set(key, 0, value)
		}
		return Query{contract.Sum(code), contract.GCN, contract.Geometry, live}
	}
	played, other := queryWith("exp pos0 v0, v0, v0, v0 done"), queryWith("exp pos0 v0, v0, v0, v1 done")

	w := openWriters(t, logPaths(t), nil, LogLimits{})
	w.miss(played, code)
	misses := w.close(0).misses
	if len(misses) != 1 {
		t.Fatalf("got %d misses", len(misses))
	}
	learnt, err := cacheOf(t, misses[0].Shader)
	must(t, err)
	entry, err := learnt.Lookup(played)
	must(t, err)
	if g := entry.Reflection.Geometry; g.Input != contract.Lines || g.Output != contract.Points || g.MaxVertices != 5 {
		t.Errorf("the entry has %+v", g)
	}
	if _, miss := learnt.observe(other); miss == nil || miss.Key != console.KeyPartnerID {
		t.Errorf("with another copy shader: got %v", miss)
	}

	var chooser pipeline.Chooser
	chooser.Add(learnt.reflections(played.Shader)[0])
	for want, q := range map[int]Query{0: played, -1: other} {
		state, _ := (*Cache)(nil).observe(q)
		if got, _ := chooser.Choose(&pipeline.Stage{Stage: contract.Geometry, State: state}); got != want {
			t.Errorf("a pipeline's record chooses entry %d, want %d", got, want)
		}
	}
}
