// Package buildkey names the results of translation. It stands apart from the translator, so that
// recording new output recompiles only the code that needs keys.
package buildkey

import (
	"encoding/binary"

	"shadercache/translator/contract"
)

// Of names the result of translating s, whose id is given, for a profile. It
// covers everything that the result depends on, so equal keys mean equal results.
func Of(id contract.ID, s *contract.Shader, p *contract.Profile) contract.ID {
	var scratch [128]byte
	output := OutputVersion(s.ISA)
	key := append(scratch[:0], id[:]...)
	key = append(key, byte(s.ISA), byte(s.Stage))
	key = binary.LittleEndian.AppendUint32(key, contract.Version)
	key = append(key, output[:]...)
	key = binary.LittleEndian.AppendUint16(key, uint16(s.Quirks.For(s.Stage)))
	key = p.AppendOptions(key)
	return contract.Sum(append(key, s.State...))
}
