package fossilize

import (
	"cmp"

	"shadercache/capture"
	"shadercache/translator/contract/pipeline"
)

// records are those of our own in an archive. A replay makes one device, so they share a variant,
// which is known only when all are in.
type records struct {
	pipelines  []name
	apiVersion uint32
	robustness map[pipeline.Robustness]int // how many pipelines have each
}

// Add writes one of our own records, after all that it needs.
func (w *Writer) Add(l *pipeline.Linked) error {
	record, err := capture.FromRecord(l)
	if err != nil {
		w.fail(err)
		return w.err
	}
	r := &w.records
	if r.robustness == nil {
		r.robustness = map[pipeline.Robustness]int{}
	}
	r.robustness[l.Robust()]++
	r.apiVersion = max(r.apiVersion, record.Variant.APIVersion)
	r.pipelines = append(r.pipelines, w.pipeline(record.Pipeline, record.Objects))
	return w.err
}

// finishRecords gives the records' device the robustness that most of them have.
func (w *Writer) finishRecords() {
	r := &w.records
	alone := len(w.applications) == 0
	if len(r.pipelines) == 0 && !alone {
		return
	}
	var usual pipeline.Robustness
	for robustness, n := range r.robustness {
		if cmp.Or(cmp.Compare(n, r.robustness[usual]), cmp.Compare(robustness, usual)) > 0 {
			usual = robustness
		}
	}
	const vulkan11 = 1<<22 | 1<<12
	variant := capture.Variant{APIVersion: max(r.apiVersion, vulkan11), Features: usual.Names()}
	application := w.application(variant.Object(), runID{})
	if alone { // links would say nothing
		return
	}
	for _, n := range r.pipelines {
		w.link(application, n)
	}
}
