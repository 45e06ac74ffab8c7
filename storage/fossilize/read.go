package fossilize

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/valyala/fastjson"

	"shadercache/capture"
	"shadercache/translator/contract"
)

// The reader's limits, beside those of package capture.
const (
	MaxEntries  = 1 << 22
	MaxJSONSize = 2 << 20

	// An archive may decompress to freeBytes, plus maxExpansion times its size.
	freeBytes    = 256 << 20
	maxExpansion = 100

	maxModulePayload = MaxJSONSize + capture.MaxModuleSize/3*4 // in base64, its widest form
)

// Read hands each sound pipeline of an archive to add, after the variant and the objects that it
// needs, and no object twice. add may keep what it is given.
//
// What is wrong with an entry costs that entry and the pipelines that need it, and is told in the
// summary. Read fails only if the file is no archive or is past a limit on the whole, or if reading
// it or add fails. It keeps a few hundred bytes for each entry, and no contents.
func Read(archive io.ReaderAt, size int64, add func(contract.ID, capture.Object) error) (*Summary, error) {
	r := &reader{
		file: file{from: archive, size: size}, add: add,
		summary: Summary{LeftOut: map[Reason]LeftOut{}, NotCaptured: map[string]int{}},
		nodes:   map[name]*node{}, runIDs: map[*node]runID{}, layerCounts: map[string]map[string]int{},
		fresh: map[*node]built{}, handed: map[contract.ID]struct{}{},
	}
	if err := r.checkMagic(); err != nil {
		return nil, err
	}
	if err := r.index(); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.readRuns(), r.err); err != nil {
		return nil, err
	}
	r.summary.Cut, r.summary.Damaged = r.cut, r.damaged
	for _, counts := range r.layerCounts {
		for word, n := range counts {
			r.summary.NotCaptured[word] += n
		}
	}
	return &r.summary, nil
}

// A reader first indexes the entries, since they may come in any order, and then follows each
// pipeline's references.
type reader struct {
	file
	add     func(contract.ID, capture.Object) error
	summary Summary
	parser  fastjson.Parser

	nodes       map[name]*node
	mentions    []mention
	runIDs      map[*node]runID           // of applications that have one
	layerCounts map[string]map[string]int // by run

	fresh     map[*node]built // made for the current pipeline, and not yet handed over
	freshSize int
	handed    map[contract.ID]struct{}
}

// A mention is an application's entry, a pipeline's entry, or a link from an application to a pipeline.
type mention struct {
	name
	isLink      bool
	application hash
}

func (r *reader) checkMagic() error {
	head := r.bytesAt(0, magicSize)
	return cmp.Or(r.err, CheckHeader(head))
}

// CheckHeader reports a file whose first bytes show that Read cannot take it.
func CheckHeader(head []byte) error {
	if len(head) < magicSize || !IsArchive(head) {
		return errors.New("this is not a Fossilize archive")
	}
	if v := head[len(magic)]; v < oldestVersion || v > version {
		return fmt.Errorf("this Fossilize archive has version %d, and only %d and %d can be read", v, oldestVersion, version)
	}
	return nil
}

func (r *reader) index() error {
	count := 0
	for e := range r.entries {
		count++
		if count > MaxEntries {
			return fmt.Errorf("the archive has more than %d entries", MaxEntries)
		}
		var err error
		switch {
		case e.tag == linkTag:
			err = r.indexLink(e)
		case e.tag == leftOutTag:
			err = r.readLayerCounts(e)
		case e.tag <= rayTracingTag:
			r.indexObject(e)
		}
		if err != nil {
			r.damaged++
		}
	}
	return r.err
}

func (r *reader) indexObject(e entry) {
	n := r.nodes[e.name]
	if n == nil {
		n = &node{}
		r.nodes[e.name] = n
		if e.tag == applicationTag || e.tag.isPipeline() {
			r.mentions = append(r.mentions, mention{name: e.name})
		}
	}
	n.entries = append(n.entries, e)
}

// document parses an entry's JSON, and returns the bytes that follow it. Both last until the next call.
func (r *reader) document(e entry) (doc *fastjson.Value, rest []byte, err error) {
	limit := uint32(MaxJSONSize)
	if e.tag == moduleTag {
		limit = maxModulePayload
	}
	payload, err := r.payload(e, limit)
	if err != nil {
		return nil, nil, err
	}
	text, rest, _ := bytes.Cut(payload, []byte{0})
	if len(text) > MaxJSONSize {
		return nil, nil, because(Oversized, "an entry has more than %d bytes of JSON", MaxJSONSize)
	}
	doc, err = r.parser.ParseBytes(text)
	if err != nil {
		return nil, nil, because(Damaged, "an entry is not JSON")
	}
	if v := doc.GetInt("version"); v < oldestVersion || v > version {
		return nil, nil, because(Unknown, "an entry has version %d", v)
	}
	return doc, rest, nil
}

func (r *reader) indexLink(e entry) error {
	doc, _, err := r.document(e)
	if err != nil {
		return err
	}
	application, applicationErr := parseHash(doc.Get("link", "application"))
	target, targetErr := parseHash(doc.Get("link", "hash"))
	if err := cmp.Or(applicationErr, targetErr); err != nil {
		return err
	}
	if t := tag(doc.GetUint("link", "tag")); t.isPipeline() {
		r.mentions = append(r.mentions, mention{name{t, target}, true, application})
	}
	return nil
}

// readLayerCounts keeps the last counts of each run, as they only grow.
func (r *reader) readLayerCounts(e entry) error {
	doc, _, err := r.document(e)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for word := range layerReasons {
		if n := doc.GetInt("leftOut", word); n > 0 {
			counts[word] = min(n, MaxEntries)
		}
	}
	r.layerCounts[fmt.Sprintf("%.16s", doc.GetStringBytes("run"))] = counts
	return nil
}

type runID = [8]byte

type runKey struct {
	id      runID
	variant contract.ID
}

type use struct {
	run      int
	pipeline contract.ID
}

// readRuns gives a pipeline to each application that links it. One with no link goes to the
// application that comes before it in the file, as in archives that were joined, or else the first.
func (r *reader) readRuns() error {
	current := r.readApplications()
	places, used := map[runKey]int{}, map[use]struct{}{}
	for _, m := range r.mentions {
		n := r.nodes[m.name]
		switch {
		case n == nil || n.linked && !m.isLink:
			continue
		case m.tag == applicationTag:
			current = cmp.Or(sound(n), current)
			continue
		}
		application := current
		if m.isLink {
			application = sound(r.nodes[name{applicationTag, m.application}])
		}
		key, ok, err := r.readPipeline(n, application)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		place, known := places[key]
		if !known {
			place = len(r.summary.Runs)
			places[key] = place
			r.summary.Runs = append(r.summary.Runs, capture.Run{ID: key.id, Variant: key.variant})
		}
		if _, again := used[use{place, n.id}]; !again {
			used[use{place, n.id}] = struct{}{}
			r.summary.Runs[place].Pipelines = append(r.summary.Runs[place].Pipelines, n.id)
		}
	}
	for i := range r.summary.Runs {
		run := &r.summary.Runs[i]
		if run.ID == (runID{}) {
			run.ID = contentID(run)
		}
	}
	return nil
}

// readApplications also marks the pipelines that have links. It returns the first sound application.
func (r *reader) readApplications() (first *node) {
	for _, m := range r.mentions {
		switch n := r.nodes[m.name]; {
		case n == nil:
		case m.isLink:
			n.linked = true
		case m.tag == applicationTag:
			if r.resolve(n, 0) != nil {
				r.damaged++
			}
			first = cmp.Or(first, sound(n))
		}
	}
	return first
}

// unnamed is the variant of pipelines whose application is not in the archive.
var unnamed = new(capture.Variant).Object()

// readPipeline hands a pipeline over, with its variant, or else counts it as left out.
func (r *reader) readPipeline(n, application *node) (key runKey, ok bool, err error) {
	defer r.dropFresh()
	if err := r.resolve(n, 0); err != nil {
		if !n.counted {
			r.summary.leaveOut(err)
		}
		n.counted = true
		return key, false, r.err
	}
	if application == nil {
		key.variant = unnamed.ID()
		err = r.handObject(key.variant, unnamed)
	} else {
		key = runKey{r.runIDs[application], application.id}
		err = r.hand(application)
	}
	if err != nil {
		return key, false, err
	}
	return key, true, r.hand(n)
}

// contentID names a run that has no name, so that one which is sent twice counts once.
func contentID(run *capture.Run) runID {
	digest := sha256.New()
	digest.Write(run.Variant[:])
	for _, id := range run.Pipelines {
		digest.Write(id[:])
	}
	return runID(digest.Sum(nil))
}
