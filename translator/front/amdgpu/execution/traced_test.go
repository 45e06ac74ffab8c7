package execution

import (
	"regexp"
	"slices"
	"testing"

	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// untraced are the scalar instructions that count or move single bits, with which nobody computes a descriptor.
var untraced = regexp.MustCompile(`^s_(wqm|quadmask|brev|bcnt|ff[01]|flbit|bitreplicate|bit(set|cmp)._b64)`)

// A client evaluates the instructions that lead to a descriptor. Here each makes an S# of its result and its SCC.
func TestClientsComputeWhatTheScalarUnitDoes(t *testing.T) {
	const (
		fromUserData = "s_mov_b64 s[22:23], s[0:1]; s_mov_b64 s[24:25], s[2:3]; s_mov_b64 s[26:27], s[4:5]; "
		toSampler    = "; s_mov_b64 s[12:13], s[30:31]; s_mov_b64 s[14:15], s[32:33]; "
	)
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, target := range consoles {
		sample := imageAccess{mnemonic: "image_sample_lz", dmask: 1, kind: image2D, low: unnormalised}.on(target) + "buffer_store_dword v0, off, s[8:11], 0"
		for _, probe := range probesOf(target, slices.Concat(scalarRules, scalarLogicRules())) {
			if untraced.MatchString(probe.name) || !inShare(probe.name+target.String(), 2) {
				continue
			}
			p := program{target: target, source: fromUserData + resetScalar + probe.source + toSampler + sample}
			result, err := new(translator.Translator).Translate(&contract.Shader{ISA: target.ISA, Stage: contract.Compute, Code: p.code(t)}, &profile)
			if err != nil {
				t.Errorf("%s on the %v: %v", probe.name, target, err)
				continue
			}
			plan := result.Reflection.Plan()
			sampler := plan.Resources[slices.IndexFunc(plan.Resources, func(r console.Resource) bool { return r.Kind == console.SamplerResource })]
			for _, row := range operands(probe.sources) {
				live := &console.Live{UserData: make([]uint32, 16)}
				for n := range 6 {
					live.UserData[n] = uint32(row[n/2] >> (n % 2 * 32))
				}
				values, _ := plan.EvaluateKnown(live)
				got := sampler.Descriptor(values)
				if want := probe.want(thread{[][3]uint64{row}, 0}); [4]uint32(got[:]) != want {
					t.Errorf("%s of %#x on the %v: got %#x, want %#x", probe.name, row, target, got[:4], want)
					break
				}
			}
		}
	}
}
