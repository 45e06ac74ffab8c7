package pull

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/translator"
	"shadercache/translator/contract"
)

type translated struct {
	entry cachefile.Entry
	spirv []byte
}

func (t *translated) addTo(tb testing.TB, w *cachefile.Writer) {
	must(tb, errors.Join(w.AddModule(t.entry.Module, t.spirv), w.AddEntry(t.entry)))
}

func translateCorpus(tb testing.TB) (all []translated) {
	var t translator.Translator
	for _, file := range testenv.SharedFiles(tb, "corpus/dxbc", ".dxbc") {
		result, err := t.Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &contract.BuiltinProfiles()[0])
		must(tb, err)
		reflection, err := result.Reflection.MarshalBinary()
		must(tb, err)
		entry := cachefile.Entry{Shader: contract.Sum(file.Data), Module: contract.Sum(result.SPIRV), Reflection: reflection}
		all = append(all, translated{entry, slices.Clone(result.SPIRV)})
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

// BenchmarkTraffic reports bytes as a share of a cache of real shaders, over 30 publishes of 1% each.
func BenchmarkTraffic(b *testing.B) {
	const shaders = 1400 // which leaves enough of the corpus for the changes
	corpus := translateCorpus(b)
	for b.Loop() {
		s := newSite(b, shaders)
		s.real = corpus
		s.publish()
		share := func(r Result) float64 { return 100 * float64(r.Bytes) / float64(r.Size) }
		b.ReportMetric(share(s.pull()), "%-first")
		var update, first float64
		var requests int
		for range 30 {
			s.change(shaders / 100)
			s.publish()
			r := s.firstPull()
			update, first, requests = max(update, share(s.pull())), max(first, share(r)), max(requests, r.Requests)
		}
		b.ReportMetric(update, "%-worst-update")
		b.ReportMetric(first, "%-worst-first")
		b.ReportMetric(float64(requests), "requests-worst-first")
		b.ReportMetric(float64(s.pull().Bytes), "bytes-no-change")

		s.play(shaders, 0)
		s.publish()
		s.pull()
		s.play(shaders/100, shaders)
		s.publish()
		b.ReportMetric(share(s.pull()), "%-reranked")
	}
}
