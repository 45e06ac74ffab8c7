package pass_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/consoletest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
	"shadercache/translator/front/dxbc/dxbctest"
)

const threads, groups = 128, 4

var (
	barriers = contract.QuirksOf(contract.SharedMemoryBarriers)
	zeroes   = contract.QuirksOf(contract.ZeroSharedMemory)
)

// perThread returns what each thread of each group must write.
func perThread(want func(thread uint32) uint32) (data []byte) {
	for i := range uint32(threads * groups) {
		data = binary.LittleEndian.AppendUint32(data, want(i%threads))
	}
	return data
}

// direct3D runs a body that has the thread's number in r0.x and its byte address in r0.y, and
// leaves its result in r1.x.
func direct3D(t *testing.T, body string, want func(uint32) uint32) *check.Case {
	code := dxbctest.MustAssemble(t, `cs_5_0; dcl_uav_raw u0; dcl_input vThreadIDInGroup.xy; dcl_input vThreadGroupID.x
		dcl_temps 3; dcl_tgsm_raw g0, 1100; dcl_thread_group 32, 4, 1
		imad r0.x, vThreadIDInGroup.y, l(32), vThreadIDInGroup.x; ishl r0.y, r0.x, l(2)
		`+body+`
		imad r0.y, vThreadGroupID.x, l(512), r0.y; store_raw u0.x, r0.y, r1.x; ret`)
	return &check.Case{Stage: contract.Compute, Dispatch: [3]uint32{groups, 1, 1}, Guest: &check.Direct3D{
		Shader:          check.Code{Bytes: code},
		Resources:       []check.Resource{{Register: "u0", Kind: check.RawBuffer, Size: 4 * threads * groups, Fill: 0xEE}},
		ExpectResources: []check.Expected{{Register: "u0", Hex: perThread(want)}},
	}}
}

// console is the same with v0, v1 and v2.
func console(t *testing.T, target consoletest.Target, body string, want func(uint32) uint32) *check.Case {
	const address, size, userData, groupID, oneLDSGranule = 0x10000, 4 * threads * groups, 4 << 1, 1 << 7, 1 << 15
	word := func(w uint32) *statefile.Word { return new(statefile.Word(w)) }
	format := map[contract.ISA]statefile.Word{contract.GCN: 0x27FAC, contract.RDNA2: 0x31016FAC}[target.ISA]
	guest := &check.Console{ExpectMemory: []check.ExpectedRegion{{Region: statefile.Region{Name: "out", Address: address, Hex: perThread(want)}}}}
	guest.Bytes = consoletest.Assemble(t, target, "s_mov_b32 m0, -1\nv_lshlrev_b32 v1, 2, v0\n"+body+
		"\ns_lshl_b32 s4, s4, 9\nbuffer_store_dword v2, v1, s[0:3], s4 offen\ns_endpgm\n")
	guest.WaveSize, guest.WorkgroupSize = word(target.Wave), []*statefile.Word{word(threads), word(1), word(1)}
	guest.Rsrc1, guest.Rsrc2 = word(0), word(userData|groupID|oneLDSGranule)
	guest.UserSGPRs = []statefile.Word{address, 0, size, format}
	guest.Memory = []statefile.Region{{Name: "out", Address: address, Size: size, Fill: 0xEE}}
	return &check.Case{ISA: target.ISA.String(), Stage: contract.Compute, Dispatch: [3]uint32{groups, 1, 1}, Guest: guest}
}

// Lavapipe runs eight threads at a time up to each barrier, and keeps shared memory from one group
// to the next, so each of these bugs shows on it.
func TestQuirksHideTheBugsThatTheyAreFor(t *testing.T) {
	zero := func(uint32) uint32 { return 0 }
	mirrored := func(thread uint32) uint32 { return threads - 1 - thread }
	var addNeighbours string
	for distance := 64; distance >= 4; distance /= 2 {
		addNeighbours += fmt.Sprintf(`xor r0.z, r0.y, l(%d); ld_raw r1.x, r0.z, g0.xxxx; ld_raw r1.y, r0.y, g0.xxxx
			iadd r1.x, r1.x, r1.y; store_raw g0.x, r0.y, r1.x;`, distance)
	}
	warpSum := func(thread uint32) uint32 {
		if thread < 32 {
			return 32 * 31 / 2
		}
		return 7
	}
	type bug struct {
		name   string
		quirks contract.Quirks
		*check.Case
	}
	bugs := []bug{
		{"a read before any write, which needs none in Direct3D", 0, direct3D(t, `iadd r0.z, r0.y, l(588); ld_raw r1.x, r0.z, g0.xxxx; store_raw g0.x, r0.z, l(7)`, zero)},
		{"a write under a branch", barriers, direct3D(t, `iadd r0.z, r0.x, vThreadGroupID.x; ult r0.w, r0.x, l(200)
			if_nz r0.w; store_raw g0.x, r0.y, r0.z; endif
			xor r0.z, r0.y, l(508); ld_raw r1.x, r0.z, g0.xxxx; iadd r1.x, r1.x, -vThreadGroupID.x`, mirrored)},
		{"a sum in a loop", barriers, direct3D(t, `store_raw g0.x, r0.y, r0.x; mov r2.x, l(256)
			loop; breakc_z r2.x; xor r0.z, r0.y, r2.x; ld_raw r1.x, r0.z, g0.xxxx; ld_raw r1.y, r0.y, g0.xxxx
			iadd r1.x, r1.x, r1.y; store_raw g0.x, r0.y, r1.x; ushr r2.x, r2.x, l(1); and r2.x, r2.x, l(-4); endloop`,
			func(uint32) uint32 { return threads * (threads - 1) / 2 })},
		{"the end of a sum, in one warp", barriers, direct3D(t, `store_raw g0.x, r0.y, r0.x; sync_g_t; mov r1.x, l(0); ult r0.w, r0.x, l(32)
			if_nz r0.w;`+addNeighbours+`else; mov r1.x, l(7); endif`, warpSum)},
		{"the same after a return", barriers, direct3D(t, `store_raw g0.x, r0.y, r0.x; sync_g_t; uge r0.w, r0.x, l(32)
			if_nz r0.w; imad r0.y, vThreadGroupID.x, l(512), r0.y; store_raw u0.x, r0.y, l(7); ret; endif;`+addNeighbours, warpSum)},
		{"a count from no start", barriers, direct3D(t, `atomic_iadd g0, l(0), l(1); ld_raw r1.x, l(0), g0.xxxx`,
			func(uint32) uint32 { return threads })},
	}
	for _, target := range []consoletest.Target{consoletest.PS4, consoletest.PS5Wave32} {
		bugs = append(bugs,
			bug{"a read before any write on " + target.String(), zeroes, console(t, target, "ds_read_b32 v2, v1\nds_write_b32 v1, v1", zero)},
			bug{"a write over what another reads, which needs none on " + target.String(), 0, console(t, target, `ds_write_b32 v1, v0
				s_barrier
				v_xor_b32 v3, 508, v1
				ds_read_b32 v2, v3
				ds_write_b32 v1, v1`, mirrored)})
	}
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			checktest.Run(t, b.Case, check.Options{Quirks: b.quirks})
			_, wrong := errors.AsType[*check.Mismatch](checktest.Try(t, b.Case, check.Options{}).Err)
			if !wrong && b.quirks != 0 && os.Getenv(checktest.DeviceVariable) == "" {
				t.Error("the result is not wrong without the quirk")
			}
		})
	}
}

// randomFlow writes nested branches, loops and returns in which each thread keeps to its own word
// of shared memory, and returns with it what they do.
func randomFlow(r *rand.Rand, depth int) (source string, run func(thread uint32, x, word *uint32) (returned bool)) {
	type step = func(thread uint32, x, word *uint32) bool
	var steps []step
	for range 1 + r.IntN(4) {
		n, kind := 1+r.Uint32N(15), r.IntN(3+min(depth, 1)*4)
		then, runThen, other, runOther := "", step(nil), "", step(nil)
		if kind >= 3 {
			then, runThen = randomFlow(r, depth-1)
			other, runOther = randomFlow(r, depth-1)
		}
		switch kind {
		case 0, 1:
			source += fmt.Sprintf("imad r1.x, r1.x, l(3), l(%d); store_raw g0.x, r0.y, r1.x;", n)
			steps = append(steps, func(_ uint32, x, word *uint32) bool { *x = *x*3 + n; *word = *x; return false })
		case 2:
			source += "ld_raw r1.y, r0.y, g0.xxxx; imad r1.x, r1.y, l(5), r1.x;"
			steps = append(steps, func(_ uint32, x, word *uint32) bool { *x += *word * 5; return false })
		case 3, 4:
			source += fmt.Sprintf("and r0.w, r1.x, l(%d); if_nz r0.w; %s else; %s endif;", n, then, other)
			steps = append(steps, func(thread uint32, x, word *uint32) bool {
				if *x&n != 0 {
					return runThen(thread, x, word)
				}
				return runOther(thread, x, word)
			})
		case 5:
			source += fmt.Sprintf("and r0.w, r0.x, l(%d); if_z r0.w; %s imad r0.y, vThreadGroupID.x, l(512), r0.y; store_raw u0.x, r0.y, r1.x; ret; endif;", n, then)
			steps = append(steps, func(thread uint32, x, word *uint32) bool { return thread&n == 0 && (runThen(thread, x, word) || true) })
		case 6: // once or twice, by the thread or for all
			counter, mask := "r2."+"xyzw"[depth:depth+1], n&1
			source += fmt.Sprintf("and C, r0.x, l(%d); iadd C, C, l(%d); loop; breakc_z C; %s iadd C, C, l(-1); endloop;", mask, 2-mask, then)
			source = strings.NewReplacer(" C,", " "+counter+",", " C;", " "+counter+";").Replace(source)
			steps = append(steps, func(thread uint32, x, word *uint32) bool {
				return runThen(thread, x, word) || thread&mask == mask && runThen(thread, x, word)
			})
		}
	}
	return source, func(thread uint32, x, word *uint32) bool {
		return slices.ContainsFunc(steps, func(s step) bool { return s(thread, x, word) })
	}
}

var flows = flag.Uint64("flows", 12, "how many random programs to run with barriers")

func TestBarriersKeepAnyFlow(t *testing.T) {
	for seed := range *flows {
		source, run := randomFlow(rand.New(rand.NewPCG(seed, 0)), 2+int(seed%4/3))
		c := direct3D(t, "mov r1.x, r0.x;"+source, func(thread uint32) uint32 {
			x, word := thread, uint32(0)
			run(thread, &x, &word)
			return x
		})
		c.Name = fmt.Sprint("seed ", seed)
		checktest.Run(t, c, check.Options{Quirks: barriers | zeroes, Unoptimized: seed%3 == 0})
	}
}

func TestQuirksKeepRightShadersRight(t *testing.T) {
	for _, set := range []string{"cases/dxbc", "cases/amd"} {
		folders, err := check.Find(testenv.Shared(t, set))
		if err != nil {
			t.Fatal(err)
		}
		const share = 16
		sharing := 0
		for _, folder := range folders {
			c, err := check.Load(folder, "")
			if err != nil {
				t.Fatal(err)
			}
			if c.Stage != contract.Compute {
				continue
			}
			if modules, err := check.Translate(c, check.Options{}); err == nil && modules[0].Reflection.Compute.SharedBytes > 0 {
				if sharing++; sharing%share == 1 || os.Getenv("SHADERCHECK_ALL") != "" {
					checktest.Run(t, c, check.Options{Quirks: barriers | zeroes})
				}
			}
		}
		if t.Logf("%s: %d use shared memory", set, sharing); sharing == 0 {
			t.Errorf("no case of %s uses shared memory", set)
		}
	}
}

func TestQuirksChangeOnlyWhatUsesSharedMemory(t *testing.T) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	plain, quirky := new(translator.Translator), &translator.Translator{Verify: true}
	for _, file := range testenv.SharedFiles(t, "corpus/dxbc/apps", ".dxbc") {
		for found := range container.Find(file.Data) {
			want, err := plain.Translate(&found.Shader, &profile)
			if err != nil {
				continue
			}
			found.Quirks = barriers | zeroes
			got, err := quirky.Translate(&found.Shader, &profile)
			if err != nil || want.Reflection.Compute.SharedBytes == 0 && !bytes.Equal(got.SPIRV, want.SPIRV) {
				t.Errorf("%s, with %d bytes of shared memory: %v", file.Name, want.Reflection.Compute.SharedBytes, err)
			}
		}
	}
}
