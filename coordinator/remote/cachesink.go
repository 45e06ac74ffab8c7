package remote

import (
	"encoding/json"
	"errors"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/cachefile"
	"shadercache/storage/capturecache"
	"shadercache/storage/compiledcache"
	"shadercache/storage/mesa"
	"shadercache/translator/contract"
)

// Gather makes a cache of what export gives to a sink. The cache is ready to be written, and the
// caller must close it.
func Gather(tempDir string, export func(Sink) (wire.ExportHeader, error)) (*cachefile.Writer, wire.ExportHeader, error) {
	sink := &cacheSink{tempDir: tempDir}
	header, err := export(sink)
	if err != nil {
		return nil, header, errors.Join(err, sink.discard())
	}
	if sink.compiled != nil {
		sink.compiled.Finish()
	}
	return sink.cache, header, nil
}

type cacheSink struct {
	tempDir  string
	cache    *cachefile.Writer
	foreign  bool
	captures *capturecache.Writer  // nil for any other kind of cache
	compiled *compiledcache.Writer // likewise
}

func (s *cacheSink) discard() error {
	cache := s.cache
	if s.cache = nil; cache == nil {
		return nil
	}
	return cache.Close()
}

func (s *cacheSink) Begin(header *wire.ExportHeader) (err error) {
	info := cachefile.Info{Game: header.Game, Profile: header.Profile.Name}
	if s.foreign = header.Profile.External != nil; s.foreign {
		info.Translator = header.Profile.External.Program
	}
	if header.Profile.Captured {
		info = capturecache.Info(header.Game)
	}
	if header.Profile.Device != nil {
		info = compiledcache.Info(header.Game, header.Profile.Name)
	}
	if err = s.discard(); err == nil {
		s.cache, err = cachefile.NewWriter(s.tempDir, info)
	}
	if header.Profile.Captured {
		s.captures = capturecache.NewWriter(s.cache)
	}
	if header.Profile.Device != nil {
		s.compiled = compiledcache.NewWriter(s.cache)
	}
	return err
}

func (s *cacheSink) Entry(e *wire.Entry) error {
	if !s.foreign {
		return s.cache.AddEntry(cachefile.Entry{Shader: e.Shader, Module: e.Module, Reflection: e.Detail})
	}
	if e.Rank > 1 {
		return nil // with no guards to choose by, a reader takes the first entry that it finds
	}
	var foreign wire.Foreign
	if err := json.Unmarshal(e.Detail, &foreign); err != nil {
		return err
	}
	return s.cache.AddEntry(cachefile.Entry{Shader: e.Shader, Module: e.Module, Files: foreign.Files})
}

func (s *cacheSink) Pipeline(description []byte) error {
	return s.cache.AddPipeline(cachefile.Pipeline{Description: description})
}

func (s *cacheSink) Object(o capture.Object) error { return s.captures.AddObject(o) }

func (s *cacheSink) Module(id contract.ID, spirv []byte) error {
	if s.captures != nil {
		return s.captures.AddObject(spirv)
	}
	return s.cache.AddModule(id, spirv)
}

func (s *cacheSink) PackedModule(id contract.ID, spirv, packed []byte) error {
	if s.captures != nil {
		return s.Module(id, spirv)
	}
	return s.cache.AddPackedModule(id, packed)
}

func (s *cacheSink) Outcome(pipeline contract.ID, failure string) error {
	return s.compiled.AddOutcome(pipeline, failure)
}

func (s *cacheSink) DriverEntry(e mesa.Entry) error { return s.compiled.AddEntry(e) }
