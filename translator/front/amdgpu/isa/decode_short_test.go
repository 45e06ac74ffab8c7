package isa

import (
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestTablesAgreeWithTheFullDecoder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for gen := range Generation(2) {
		// Every value of the top 16 bits, which hold most opcodes; often for those that do not.
		for high := range uint32(1 << 16) {
			tries := 4
			if high>>9 == 0x3f || high>>7 == 0x17d {
				tries = 256
			}
			for range tries {
				code := binary.LittleEndian.AppendUint32(nil, high<<16|rng.Uint32()>>16)
				code = binary.LittleEndian.AppendUint64(code, rng.Uint64())
				var got, want Inst
				gotErr, wantErr := Decode(&got, gen, code, 0), decodeFully(&want, gen, code, 0)
				if got != want || !reflect.DeepEqual(gotErr, wantErr) {
					t.Fatalf("generation %d, % x:\n got %+v, %v\nwant %+v, %v", gen, code, got, gotErr, want, wantErr)
				}
			}
		}
	}
}

func TestOpsFitTheirTables(t *testing.T) {
	if n := len(Ops()); n > MaxOps {
		t.Errorf("%d ops, with room for %d", n, MaxOps)
	}
}
