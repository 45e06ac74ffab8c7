package launch

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// Patch is what the registers say of a hull or domain shader.
type Patch struct {
	contract.TessellationInfo // with the guest's own control points

	OffChip       bool   // the domain shader reads a ring, and not the hull shader's LDS
	Bytes         uint32 // of that memory
	HasRingOffset bool   // an SGPR leads to that ring, whether or not the patch is there
	// Rows bounds how many rows of 16 bytes a patch has in it, as it holds a whole group's patches.
	Rows uint32
}

const (
	rsrc2OffChip  = 1 << 7   // OC_LDS_EN, of the PS4's HS, VS and ES
	dynamicHS     = 1 << 8   // of VGT_SHADER_STAGES_EN; without it the PS4's patches stay in LDS
	offChipBytes  = 32 << 10 // the largest block that a group is given
	maxPatchPoint = 32
)

var (
	domains = [4]contract.Primitive{contract.Lines, contract.Triangles, contract.Quads}
	// Direct3D's tessellator takes powers of two as integers, and leaves the rounding to the shader.
	spacings = [8]contract.Spacing{contract.EqualSpacing, contract.EqualSpacing, contract.FractionalOdd, contract.FractionalEven}
	windings = [8]contract.Primitive{contract.Points, contract.Lines, contract.Triangles, contract.TrianglesCCW}
)

// Fields of VGT_TF_PARAM and VGT_LS_HS_CONFIG. The guess is 16 clockwise triangles.
const (
	tfDomain, tfSpacing, tfOutput   = 3, 7 << 2, 7 << 5
	hsPatches, hsInputs, hsOutputs  = 0xff, 0x3f << 8, 0x3f << 14
	guessedTFParam, guessedHSConfig = 1 | 2<<5, 16 | 3<<8 | 3<<14
)

// patch reads what the hull and the domain shader must agree on.
func (l *Launch) patch(guessOffChip bool) error {
	p := &l.Patch
	param := l.state.Read(console.KeyTFParam, 0, tfDomain|tfOutput, guessedTFParam)
	p.Domain, p.Output = domains[param&tfDomain], windings[param>>5]
	p.OffChip, p.Bytes = true, offChipBytes
	if l.program.Gen == isa.GCN {
		p.HasRingOffset = l.readBit(console.KeyRsrc2, rsrc2OffChip, guessOffChip)
		p.OffChip = l.readBit(console.KeyShaderStagesEn, dynamicHS, p.HasRingOffset && (guessOffChip || l.Stage == contract.Hull))
	}
	if !p.OffChip {
		p.Bytes = l.state.Read(console.KeyLDSBytes, 0, console.AllBits, guessedLDSBytes)
	}
	patches := l.state.Read(console.KeyLSHSConfig, 0, hsPatches, guessedHSConfig)
	if p.Domain == contract.NoPrimitive || p.Output == contract.NoPrimitive || patches == 0 || p.Bytes == 0 || p.Bytes > maxLDSBytes {
		return contract.Refuse(contract.Malformed, 0, "", "no tessellator has a tf_param of %#x, and an ls_hs_config of %d patches in %d bytes", param, patches, p.Bytes)
	}
	p.Rows = (p.Bytes/patches + 15) / 16
	if !p.OffChip {
		const sharedRows = 3 * 2 // at each end of its inputs, its outputs and its constants
		p.Rows += sharedRows
	}
	return nil
}

func (l *Launch) readBit(key console.StateKey, bit uint32, guess bool) bool {
	if guess {
		return l.state.Read(key, 0, bit, bit) != 0
	}
	return l.state.Read(key, 0, bit, 0) != 0
}

// FactorRange returns the bits of the least and the most that the tessellator makes of a factor.
func (l *Launch) FactorRange() (least, most uint32) {
	const sixtyFour = 0x42800000
	return l.state.Read(console.KeyHOSTessLevel, 1, console.AllBits, 0), l.state.Read(console.KeyHOSTessLevel, 0, console.AllBits, sixtyFour)
}

func (l *Launch) hull() error {
	if err := l.patch(false); err != nil {
		return err
	}
	p := &l.Patch
	config := l.state.Read(console.KeyLSHSConfig, 0, hsInputs|hsOutputs, guessedHSConfig)
	p.InputPoints, p.OutputPoints = config&hsInputs>>8, config>>14
	p.Spacing = spacings[l.state.Read(console.KeyTFParam, 0, tfSpacing, guessedTFParam)>>2]
	switch {
	case min(p.InputPoints, p.OutputPoints) == 0 || max(p.InputPoints, p.OutputPoints) > maxPatchPoint:
		return contract.Refuse(contract.Malformed, 0, "", "ls_hs_config may give a patch 1 to %d control points, not %d and %d", maxPatchPoint, p.InputPoints, p.OutputPoints)
	case p.Spacing == contract.NoSpacing:
		return contract.Refuse(contract.Malformed, 0, "", "tf_param names no partitioning")
	}
	switch {
	case l.program.Gen == isa.RDNA2:
		const onePatchInOneWave = 0x81010000 // as KytyPS5 starts the stage
		l.mergedStage()
		l.SGPRs[2], l.SGPRs[4] = offsetIn(OffChipRing), offsetIn(FactorRing)
		l.SGPRs[3] = SGPR{Fixed, onePatchInOneWave | p.InputPoints | p.OutputPoints<<8}
	case p.HasRingOffset:
		l.afterUserData(offsetIn(OffChipRing), offsetIn(FactorRing))
	default:
		l.afterUserData(offsetIn(FactorRing))
	}
	l.inSeries(p.OutputPoints)
	if !p.OffChip {
		l.LDSBytes = p.Bytes
	}
	return l.localStride()
}

// local is a vertex shader as LS. On the PS5 its wave is full, as that of a primitive shader is.
func (l *Launch) local() error {
	if l.program.Gen == isa.GCN {
		l.draw(0)
	} else {
		l.mergedStage()
		l.SGPRs[3] = SGPR{Fixed, l.program.WaveSize}
	}
	return l.localStride()
}

// localStride reads the size of a vertex in LDS. The guess is the least that has every constant offset.
func (l *Launch) localStride() error {
	var end uint32
	for in := range l.program.All {
		if usesLDS(in) {
			offsets, _ := in.DSOffsets()
			end = max(end, offsets[0]+1, offsets[1]+1)
		}
	}
	if l.Stage == contract.Hull && l.program.Gen == isa.RDNA2 && l.hasFrontHalf() {
		end = 0
	}
	const maxStride = 4 * VertexWords
	l.LocalStride = l.state.Read(console.KeyLSStride, 0, console.AllBits, min((end+15)&^15, maxStride))
	if l.LocalStride > maxStride || l.LocalStride%4 != 0 {
		return contract.Refuse(contract.Unsupported, 0, "", "ls_stride may give a control point %d whole words, not %d bytes", VertexWords, l.LocalStride)
	}
	return nil
}

// hasFrontHalf reports whether a PS5 hull shader includes its vertex shader. Only that reads v3,
// the vertex's place in LDS.
func (l *Launch) hasFrontHalf() bool {
	p := l.program
	const placeInLDS = 1 << 3
	for range p.EntryReaders(placeInLDS) {
		return true
	}
	return p.Any(isInBackHalf)
}

func (l *Launch) domain() error {
	if l.Role == Feeder {
		return l.domainFeeder()
	}
	readsLDS := l.program.Any(usesLDS)
	if err := l.patch(!readsLDS); err != nil {
		return err
	}
	for in := range l.program.All {
		if usesLDS(in) && l.program.Gen == isa.RDNA2 {
			return RefuseOwnPrimitives(in)
		}
		if usesLDS(in) && in.Op.Does != isa.Load {
			return in.Refuse(contract.Unsupported, "a domain shader's LDS is translated only as the patch that it reads")
		}
		if usesLDS(in) && l.Patch.OffChip {
			return in.Refuse(contract.Unsupported, "it reads LDS, but shader_stages_en has DYNAMIC_HS, so the patch may be in a ring instead")
		}
	}
	if l.program.Gen == isa.RDNA2 {
		l.SGPRs[offChipSGPR] = offsetIn(OffChipRing)
		return l.primitiveShader()
	}
	l.lastOfPS4()
	return nil
}

// domainFeeder is a group of one vertex, which stops before it would use LDS for anything.
func (l *Launch) domainFeeder() error {
	if err := l.patch(true); err != nil {
		return err
	}
	if err := l.primitiveGroup(1, 1, 1); err != nil {
		return err
	}
	return l.findPatchReads()
}

// lastOfPS4 places the SGPRs of a vertex or domain shader that runs as the hardware's VS or ES.
func (l *Launch) lastOfPS4() {
	var system []SGPR
	offChip, unused := l.Patch.HasRingOffset, SGPR{Kind: Fixed}
	switch {
	case l.Role == RingFiller && offChip:
		system = []SGPR{offsetIn(OffChipRing), unused, offsetIn(ESGSRing)}
	case l.Role == RingFiller:
		system = []SGPR{offsetIn(ESGSRing)}
	case l.program.WritesMemory || offChip:
		system = l.streamOut(console.KeyRsrc2, 0)
		if offChip && system == nil {
			system = []SGPR{unused}
		}
		if offChip {
			system = append(system, offsetIn(OffChipRing))
		}
	}
	if system == nil {
		l.draw(0)
		return
	}
	l.afterUserData(system...)
}
