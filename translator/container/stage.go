package container

import "shadercache/translator/contract"

var dxbcStages = [...]contract.Stage{
	contract.Pixel, contract.Vertex, contract.Geometry, contract.Hull, contract.Domain, contract.Compute,
	13: contract.Mesh, 14: contract.Amplification,
}

// StageOf returns a shader's stage without decoding it: for DXBC and DXIL, the one that its program declares.
func StageOf(s *contract.Shader) contract.Stage {
	if s.ISA == contract.D3D9 {
		return d3d9Stage(s.Code)
	}
	if s.ISA != contract.DXBC && s.ISA != contract.DXIL {
		return s.Stage
	}
	c := dxbcBytes(s.Code)
	for i := range min(c.word(dxbcCountAt), maxChunks) {
		at := c.word(dxbcTableAt + 4*i)
		if tag, kind := string(c.tag(at)), c.word(at+chunkHeaderSize)>>16; (tag == "SHDR" || tag == "SHEX" || tag == "DXIL") && kind < int64(len(dxbcStages)) {
			return dxbcStages[kind]
		}
	}
	return contract.StageUnknown
}
