package contract

import "shadercache/translator/contract/console"

// Plan returns the part of a console module's reflection that is used at each draw. It shares
// the lists of r.
func (r *Reflection) Plan() *console.Plan {
	return &console.Plan{ISA: r.ISA, Guards: r.Guards, Expressions: r.Expressions, Resources: r.Resources, Table: r.Table}
}

// Validate checks what Evaluate, Match and AppendTable rely on. UnmarshalBinary calls it;
// reflection read from JSON needs it too.
func (r *Reflection) Validate() error {
	for i := range r.Bindings {
		if b := &r.Bindings[i]; b.Origin.IsResource() && b.Register >= uint32(len(r.Resources)) {
			return console.ErrReference
		}
	}
	for _, t := range r.Geometry.CaptureTargets {
		if t.Unit != 0 && t.Resource >= uint32(len(r.Resources)) {
			return console.ErrReference
		}
	}
	return r.Plan().Validate()
}

// Match is [console.Plan.Match].
func (r *Reflection) Match(values []uint32, live *Live) ([]uint32, error) {
	return r.Plan().Match(values, live)
}

// Evaluate is [console.Plan.Evaluate].
func (r *Reflection) Evaluate(values []uint32, live *Live) ([]uint32, error) {
	return r.Plan().Evaluate(values, live)
}

// AppendTable is [console.Plan.AppendTable].
func (r *Reflection) AppendTable(dst []byte, values, offsets []uint32) []byte {
	return r.Plan().AppendTable(dst, values, offsets)
}

// An emulator can describe a draw with this package alone. See package console for each name.
type (
	Live    = console.Live
	State   = console.State
	PageMap = console.PageMap
)

// The words of state that an emulator sets.
const (
	KeyWaveSize            = console.KeyWaveSize
	KeyWorkgroupSize       = console.KeyWorkgroupSize
	KeyRsrc1               = console.KeyRsrc1
	KeyRsrc2               = console.KeyRsrc2
	KeyScratchBytesPerWave = console.KeyScratchBytesPerWave
	KeyPSInputEna          = console.KeyPSInputEna
	KeyPSInputAddr         = console.KeyPSInputAddr
	KeyPSInControl         = console.KeyPSInControl
	KeyPSInputCntl         = console.KeyPSInputCntl
	KeyBarycCntl           = console.KeyBarycCntl
	KeyZFormat             = console.KeyZFormat
	KeyColFormat           = console.KeyColFormat
	KeyCBShaderMask        = console.KeyCBShaderMask
	KeyDBShaderControl     = console.KeyDBShaderControl
	KeyVSOutConfig         = console.KeyVSOutConfig
	KeyPosFormat           = console.KeyPosFormat
	KeyVSOutCntl           = console.KeyVSOutCntl
	KeyStepRate            = console.KeyStepRate
	KeyFetchCode           = console.KeyFetchCode
	KeyFetchCount          = console.KeyFetchCount
	KeyFetchAttribute      = console.KeyFetchAttribute
	KeyHostSubgroupSize    = console.KeyHostSubgroupSize
	KeyColorNumber         = console.KeyColorNumber
	KeyClientBinds         = console.KeyClientBinds
	KeyNextStage           = console.KeyNextStage
	KeyPartnerID           = console.KeyPartnerID
	KeyPartnerCode         = console.KeyPartnerCode
	KeyPartnerRsrc2        = console.KeyPartnerRsrc2
	KeyLDSBytes            = console.KeyLDSBytes
	KeyGSInputVertices     = console.KeyGSInputVertices
	KeyGSOutPrimType       = console.KeyGSOutPrimType
	KeyGSMaxVertOut        = console.KeyGSMaxVertOut
	KeyGSInstanceCnt       = console.KeyGSInstanceCnt
	KeyNGGSubgrpCntl       = console.KeyNGGSubgrpCntl
	KeyShaderStagesEn      = console.KeyShaderStagesEn
	KeyHOSTessLevel        = console.KeyHOSTessLevel
	KeyESGSRingItemSize    = console.KeyESGSRingItemSize
	KeyLSStride            = console.KeyLSStride
	KeyLSHSConfig          = console.KeyLSHSConfig
	KeyTFParam             = console.KeyTFParam
	KeyStrmoutConfig       = console.KeyStrmoutConfig
	KeyStrmoutVtxStride    = console.KeyStrmoutVtxStride
)
