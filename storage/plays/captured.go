package plays

import (
	"encoding/binary"

	"shadercache/capture"
	"shadercache/storage/playlog"
	"shadercache/translator/contract"
)

// A Captured stands in a capture's plays where a log's have a pipeline's record. It only names
// objects, which are kept apart.
type Captured struct{ Variant, Pipeline contract.ID }

const capturedSize = 2 * len(contract.ID{})

// ParseCaptured reports false for a description of another size.
func ParseCaptured[Text string | []byte](description Text) (c Captured, ok bool) {
	if len(description) != capturedSize {
		return c, false
	}
	n := copy(c.Variant[:], description)
	copy(c.Pipeline[:], description[n:])
	return c, true
}

// AddRun copies what one run of a captured program used.
func (b *Builder) AddRun(run *capture.Run) error {
	use := playlog.Use{Run: playlog.Run(binary.LittleEndian.Uint64(run.ID[:]))}
	for position, pipeline := range run.Pipelines {
		use.Position = uint32(position)
		use.Description = append(append(use.Description[:0], run.Variant[:]...), pipeline[:]...)
		if err := b.AddUse(&use); err != nil {
			return err
		}
	}
	return nil
}
