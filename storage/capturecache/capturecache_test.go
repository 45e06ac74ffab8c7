package capturecache_test

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, data []byte) *capturecache.Cache {
	t.Helper()
	file, err := cachefile.Parse(data)
	must(t, err)
	cache, ok := capturecache.Open(file)
	if !ok {
		t.Fatal("the file is not taken for captures")
	}
	return cache
}

func TestADamagedPipelineCostsOnlyItself(t *testing.T) {
	objects := capture.Objects{}
	runs := []capture.Run{
		capturetest.Run(objects, capturetest.Variant("a"), 1, 0, 1),
		capturetest.Run(objects, capturetest.Variant("b"), 2, 7, 0),
	}
	file, err := cachefile.NewWriter(t.TempDir(), capturecache.Info("game"))
	must(t, err)
	defer file.Close()
	w := capturecache.NewWriter(file)
	for _, o := range objects {
		if !o.Kind().IsPipeline() {
			must(t, w.AddObject(o))
		}
	}
	for _, run := range runs {
		for _, id := range run.Pipelines {
			must(t, w.AddPipeline(run.Variant, objects[id]))
		}
	}
	var written bytes.Buffer
	_, err = file.WriteTo(&written)
	must(t, err)

	data := written.Bytes()
	data[bytes.Index(data, objects[runs[1].Pipelines[0]])+5] ^= 1
	cache := open(t, data)
	want := []capturecache.Group{{Variant: runs[0].Variant, Pipelines: []int{0, 1}}, {Variant: runs[1].Variant, Pipelines: []int{2, 3}}}
	if got := cache.Groups(); !reflect.DeepEqual(got, want) {
		t.Errorf("the groups are %v", got)
	}
	if _, err := cache.Pipeline(2); !errors.Is(err, cachefile.ErrDamaged) {
		t.Errorf("the damaged pipeline gives %v", err)
	}
	if got, err := cache.Pipeline(3); err != nil || got.ID() != runs[1].Pipelines[1] {
		t.Errorf("the pipeline after it: %v", err)
	}
	for id, o := range objects {
		if got, err := cache.Object(id); !o.Kind().IsPipeline() && !bytes.Equal(got, o) {
			t.Errorf("a %v does not come back: %v", o.Kind(), err)
		}
	}
}
