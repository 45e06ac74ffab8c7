package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"shadercache/coordinator/wire"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

type moduleCounter int

func (*moduleCounter) Begin(*wire.ExportHeader) error { return nil }
func (*moduleCounter) Entry(*wire.Entry) error        { return nil }

func (c *moduleCounter) Module(contract.ID, []byte) error {
	*c++
	return nil
}

func TestAStoredModuleThatIsCutIsNotExported(t *testing.T) {
	module := []byte("\x03\x02\x23\x07")
	id := contract.Sum(module)
	header, err := json.Marshal(wire.ExportHeader{Profile: wire.Profile{External: &wire.External{Program: "tool"}}})
	var stream bytes.Buffer
	err = errors.Join(err,
		wire.WriteFrame(&stream, wire.HeaderFrame, header),
		wire.WriteFrame(&stream, wire.ModuleFrame, new(spvpack.Packer).Pack(id[:], module)),
		wire.WriteFrame(&stream, wire.EndFrame, nil),
	)
	if err != nil {
		t.Fatal(err)
	}
	var modules moduleCounter
	err = readExport(&stream, new(wire.ExportHeader), &modules)
	if modules != 0 || err == nil || !strings.Contains(err.Error(), "shadercache rebuild") {
		t.Errorf("%d modules, and %v", modules, err)
	}
}
