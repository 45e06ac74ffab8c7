package remote

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"shadercache/capture"
	"shadercache/coordinator/wire"
	"shadercache/storage/mesa"
	"shadercache/storage/spvcheck"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// A Sink receives an export: every entry, and then every module, each in no fixed order.
// What it is given is valid only during the call.
type Sink interface {
	// Begin is called again if a cut export starts over. What came before is then void.
	Begin(header *wire.ExportHeader) error
	Entry(entry *wire.Entry) error
	Module(id contract.ID, spirv []byte) error
}

// A PipelineSink also receives the objects of captures and, last, the pipelines in order of rank.
type PipelineSink interface {
	Sink
	Object(o capture.Object) error
	Pipeline(description []byte) error
}

// A PackedSink stores modules as spvpack packs them, and so is given that form too, in place of a call of Module.
type PackedSink interface {
	Sink
	PackedModule(id contract.ID, spirv, packed []byte) error
}

// A CompiledSink can receive a compiled cache.
type CompiledSink interface {
	Sink
	Outcome(pipeline contract.ID, failure string) error
	DriverEntry(e mesa.Entry) error
}

// An Export names what to export.
type Export struct {
	Game string
	// Profile may be empty for the game's only profile, or else the default one.
	Profile string
	// Partial takes what is built now. Without it, the export waits for the game's jobs and
	// fails if one has left shaders unbuilt.
	Partial bool
	// Whole fails if any shader has neither a module nor a refusal, whatever the cause.
	Whole bool
}

// Export streams a game into a sink, and checks each module against its id.
func (c *Client) Export(ctx context.Context, what Export, sink Sink) (header wire.ExportHeader, err error) {
	query := url.Values{
		"game": {what.Game}, "profile": {what.Profile},
		"partial": {strconv.FormatBool(what.Partial)}, "whole": {strconv.FormatBool(what.Whole)},
	}
	err = c.do(ctx, request{method: http.MethodGet, path: "/v1/export", query: query}, func(body io.Reader) error {
		header, err = ReadExport(body, sink)
		return err
	})
	return header, err
}

// ReadExport is Export for frames that are at hand.
func ReadExport(frames io.Reader, sink Sink) (header wire.ExportHeader, err error) {
	err = readExport(bufio.NewReaderSize(frames, 64<<10), &header, sink)
	return header, err
}

func readExport(body io.Reader, header *wire.ExportHeader, sink Sink) error {
	modules := moduleReader{header: header, sink: sink}
	compiled, _ := sink.(CompiledSink)
	var payload []byte
	for first := true; ; first = false {
		var kind wire.FrameKind
		var err error
		if kind, payload, err = wire.ReadFrame(body, payload); err != nil {
			return err
		}
		switch {
		case kind == wire.ErrorFrame && len(payload) >= 2:
			return &wire.Error{Code: wire.Code(binary.LittleEndian.Uint16(payload)), Message: string(payload[2:])}
		case first != (kind == wire.HeaderFrame):
			err = errors.New("the export does not have one header, at its start")
		case kind == wire.HeaderFrame:
			if err = json.Unmarshal(payload, header); err == nil {
				err = sink.Begin(header)
			}
		case kind == wire.EntryFrame:
			var entry wire.Entry
			if entry, err = wire.ParseEntry(payload); err == nil {
				err = sink.Entry(&entry)
			}
		case kind == wire.ModuleFrame && len(payload) >= len(contract.ID{}):
			err = modules.read(contract.ID(payload), payload[len(contract.ID{}):])
		case kind == wire.ObjectFrame:
			if pipelines, ok := sink.(PipelineSink); ok {
				err = pipelines.Object(payload)
			}
		case kind == wire.PipelineFrame:
			if pipelines, ok := sink.(PipelineSink); ok {
				header.Pipelines++
				err = pipelines.Pipeline(payload)
			}
		case kind == wire.OutcomeFrame && compiled != nil && len(payload) >= len(contract.ID{}):
			header.Pipelines++
			err = compiled.Outcome(contract.ID(payload), string(payload[len(contract.ID{}):]))
		case kind == wire.DriverFrame && compiled != nil:
			err = compiled.DriverEntry(payload)
		case kind == wire.EndFrame:
			return nil
		default:
			err = fmt.Errorf("the export has an unknown frame, %q", kind)
		}
		if err != nil {
			return Final(err)
		}
	}
}

type moduleReader struct {
	header *wire.ExportHeader
	sink   Sink
	packer spvpack.Packer
	spirv  []byte
}

func (r *moduleReader) read(id contract.ID, packed []byte) (err error) {
	r.spirv, err = r.packer.Unpack(r.spirv[:0], packed)
	if err != nil || contract.Sum(r.spirv) != id {
		return fmt.Errorf("module %v does not match its id; run `shadercache verify --repair`", id)
	}
	if err := checkForeign(r.header, id, r.spirv); err != nil {
		return err
	}
	if sink, ok := r.sink.(PackedSink); ok {
		return sink.PackedModule(id, r.spirv, packed)
	}
	return r.sink.Module(id, r.spirv)
}

// checkForeign stops a cut module of an external translator, which a store may hold from a
// worker that did not check it.
func checkForeign(header *wire.ExportHeader, id contract.ID, module []byte) error {
	if header.Profile.External == nil {
		return nil
	}
	if err := spvcheck.Check(module); err != nil {
		return fmt.Errorf("module %v is not whole (%w); run `shadercache rebuild` where the profile %s is configured", id, err, header.Profile.Name)
	}
	return nil
}
