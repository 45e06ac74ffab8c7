package client

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"shadercache/cli/dump"
	"shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/storage/playlog"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

func examplePixelShader(t *testing.T) contract.Shader {
	source, err := os.ReadFile(filepath.Join(testenv.Root(), "examples", "triangle", "ps4_pixel.s"))
	must(t, err)
	return contract.Shader{ISA: contract.GCN, Stage: contract.Pixel, Code: consoletest.Assemble(t, consoletest.PS4, string(source))}
}

// cacheOf translates shaders. An error is a refusal.
func cacheOf(t *testing.T, shaders ...contract.Shader) (*Cache, error) {
	file, err := fileOf(t, shaders...)
	if err != nil {
		return nil, err
	}
	return OpenBytes(file, anyDevice)
}

func fileOf(t *testing.T, shaders ...contract.Shader) ([]byte, error) {
	w, err := cachefile.NewWriter("", ours)
	must(t, err)
	for _, s := range shaders {
		result, err := new(translator.Translator).Translate(&s, &contract.BuiltinProfiles()[0])
		if err != nil {
			return nil, errors.Join(err, w.Close())
		}
		reflection, _ := result.Reflection.MarshalBinary()
		(&translated{s.Code, result.SPIRV, reflection}).addTo(t, w, contract.Sum(s.Code))
	}
	return finish(t, w), nil
}

// exampleDraw binds the example's shader to a cube of integers, which is not what we guess. All
// that is private to a player comes from c: addresses, sizes, and the rest of user data.
func exampleDraw(c chance, stride uint32) *console.Live {
	const cube, uintFormat = 11 << 28, 10<<20 | 4<<26
	at, texture, tint := c.Uint64N(1<<40)&^255, c.Uint64N(1<<40), c.Uint64N(1<<44)
	table := []uint32{
		uint32(texture), uintFormat | uint32(texture>>32), c.Uint32(), cube | 0xFAC, c.Uint32(), c.Uint32(), c.Uint32(), c.Uint32(),
		0, c.Uint32(), c.Uint32(), c.Uint32(),
		uint32(tint), stride<<16 | uint32(tint>>32), c.Uint32(), 0x77FAC,
	}
	live := &console.Live{
		UserData: []uint32{uint32(at), uint32(at >> 32), c.Uint32(), c.Uint32()}, CodeAddress: c.Uint64N(1 << 40),
		Read: func(address uint64) (uint32, bool) { return table[(address-at)/4], true },
	}
	for key, value := range map[console.StateKey]uint32{
		console.KeyWaveSize: 64, console.KeyRsrc1: 0x81, console.KeyRsrc2: 4, console.KeyPSInputAddr: 2, console.KeyPSInputCntl: 0,
		console.KeyColFormat: 9, console.KeyColorNumber: uint32(contract.Float),
	} {
		live.State.Set(key, 0, value)
	}
	return live
}

// Two players who differ in everything but the draw's layout must write the same records, so
// none of the rest can be in a log in any form. The C writer is held to the same bytes by
// TestWritersAgreeOnRandomDraws.
func TestALogHoldsNoAddressAndNothingOfThePlayer(t *testing.T) {
	shader := examplePixelShader(t)
	folded := shader
	new(translator.Translator).Learn(&folded, exampleDraw(newChance(0), 4))
	general, err := cacheOf(t, shader)
	must(t, err)
	specialised, err := cacheOf(t, folded)
	must(t, err)

	play := func(seed uint64) recording {
		path := logPaths(t)[0]
		log, err := OpenLog(path, LogLimits{})
		must(t, err)
		for _, cache := range []*Cache{nil, general, specialised} {
			for _, stride := range []uint32{4, 16} {
				live := exampleDraw(newChance(seed), stride)
				log.Miss(cache, Query{contract.Sum(shader.Code), shader.ISA, shader.Stage, live}, shader.Code)
				log.Pipeline(cache, graphicsPipeline("v", string(shader.Code)), nil, live)
			}
		}
		must(t, log.Close())

		// The file is those records and no more.
		got, want := readLog(t, path), []byte(playlog.Header)
		for _, m := range got.misses {
			want = playlog.AppendFrame(want, append(m.AppendHead(nil), m.Code...))
		}
		for _, u := range got.uses {
			want = playlog.AppendFrame(want, append(u.AppendHead(nil), u.Description...))
		}
		if data, _ := os.ReadFile(path); len(data) != len(want) {
			t.Errorf("the log has %d bytes, and its records %d", len(data), len(want))
		}
		return got
	}
	first := play(1)
	if len(first.misses) != 2 || len(first.uses) != 3 {
		t.Fatalf("got %d misses and %d uses", len(first.misses), len(first.uses))
	}
	for seed := range uint64(20) {
		if other := play(2 + seed); !reflect.DeepEqual(first, other) {
			t.Fatalf("the logs differ:\n%v\n%v", first, other)
		}
	}
}

func TestOneMissServesEveryStride(t *testing.T) {
	shader := examplePixelShader(t)
	guessed, err := cacheOf(t, shader)
	must(t, err)
	q := Query{Shader: contract.Sum(shader.Code), Live: exampleDraw(newChance(1), 4)}
	state, miss := guessed.observe(q)
	if miss == nil || miss.Guard() != "descriptor" {
		t.Fatalf("got %v", miss)
	}
	miss.Code = shader.Code
	learnt, err := cacheOf(t, shader, miss.Shader)
	must(t, err)
	q.Live = exampleDraw(newChance(2), 64)
	entry, err := learnt.Lookup(q)
	must(t, err)
	if b := entry.Reflection.Bindings[0]; b.Number != contract.Uint || b.Dimension == contract.Dim2D {
		t.Errorf("the image is %+v", b)
	}
	entries := learnt.reflections(q.Shader)
	var chooser pipeline.Chooser
	for _, r := range entries {
		chooser.Add(r)
	}
	if n, _ := chooser.Choose(&pipeline.Stage{Stage: contract.Pixel, State: state}); n < 0 || entries[n].Plan().GuardHash() != entry.Reflection.Plan().GuardHash() {
		t.Errorf("the pipeline of the miss chooses entry %d", n)
	}

	q.Live.State.Reset()
	if _, miss := learnt.observe(q); miss == nil || miss.Reason != playlog.StateUnknown {
		t.Errorf("with no registers: got %v", miss)
	}
}

// A guard that a miss does not answer would miss for ever.
func TestRealShadersHitAfterLearning(t *testing.T) {
	shaders := []contract.Shader{examplePixelShader(t)}
	_, err := dump.Read(t.Context(), testenv.Shared(t, "corpus/console"), dump.Options{}, func(s *dump.Shader) error {
		shaders = append(shaders, contract.Shader{ISA: s.ISA, Stage: s.Stage, Code: slices.Clone(s.Code), State: slices.Clone(s.State)})
		return nil
	})
	must(t, err)
	c, rounds := newChance(5), map[int]int{}
	for _, shader := range slices.Repeat(shaders, 4) {
		cache, err := cacheOf(t, shader)
		if err != nil {
			continue
		}
		salt := c.Uint64()
		live := &console.Live{CodeAddress: c.Uint64N(1 << 40), Read: func(address uint64) (uint32, bool) {
			word, _ := guestMemory(address ^ salt)
			return word &^ (1 << 23), true // a draw cannot add its lane to an address
		}}
		for range 32 {
			live.UserData = append(live.UserData, c.Uint32()&^(1<<23))
		}
		// The registers are as dumped or guessed, but for the float mode and the routing of inputs.
		must(t, live.State.UnmarshalBinary(shader.State))
		for key := console.StateKey(0); key.Known(); key++ {
			for i := uint32(0); i < 32 && !key.OfExpression() && (key < console.KeyFetchCode || key > console.KeyFetchAttribute); i++ {
				_, known := live.State.Get(key, i)
				live.State.SetBits(key, i, ^known, map[console.StateKey]uint32{console.KeyWaveSize: 64, console.KeyHostSubgroupSize: 32}[key])
			}
		}
		assumed := cache.reflections(contract.Sum(shader.Code))[0].Plan().Assumed()
		live.State.Merge(&assumed)
		live.State.SetBits(console.KeyRsrc1, 0, 0xF<<16, c.Uint32())
		live.State.SetBits(console.KeyPSInputCntl, 0, 31, 20+c.Uint32N(8))

		q := Query{contract.Sum(shader.Code), shader.ISA, shader.Stage, live}
		known := []contract.Shader{shader}
		for {
			_, miss := cache.observe(q)
			if miss == nil {
				rounds[len(known)-1]++
				break
			}
			if slices.ContainsFunc(known[1:], func(s contract.Shader) bool { return bytes.Equal(s.State, miss.State) }) {
				t.Fatalf("shader %v misses for ever on %s", q.Shader, miss.Guard())
			}
			miss.Code = shader.Code
			known = append(known, miss.Shader)
			if cache, err = cacheOf(t, known...); err != nil { // no instruction can use some random descriptors
				rounds[-1]++
				break
			}
		}
	}
	t.Logf("draws by the rounds of learning that they took, with -1 for a refusal: %v", rounds)
	if rounds[1] < len(shaders) || rounds[2] > rounds[1]/10 || rounds[3] > 0 {
		t.Errorf("the rounds are %v", rounds)
	}
}
