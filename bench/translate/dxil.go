//go:build unix

package main

import (
	"fmt"
	"time"

	"shadercache/bench"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// No distribution packages dxil-spirv, so these stand for it. They were measured once, on the shaders
// of the corpus's apps that are not libraries, meshes or ray queries.
const (
	dxilSPIRVShaders = 862
	dxilSPIRVTime    = 8.7 // over what vkd3d-shader takes for all of the DXBC apps
	dxilSPIRVBytes   = 11_400_000
)

func dxilSPIRV(vkd3d *contender) *contender {
	c := &contender{name: "dxil-spirv", bytes: dxilSPIRVBytes, allocations: "-"}
	for _, took := range vkd3d.times {
		c.times = append(c.times, time.Duration(dxilSPIRVTime*float64(took)))
	}
	return c
}

// comparableDXIL returns the shaders that dxil-spirv was measured on.
func comparableDXIL(folder string) (shaders []bench.Shader, err error) {
	paths, err := bench.Find(folder)
	if err != nil {
		return nil, err
	}
	var t translator.Translator
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, path := range paths {
		s, err := bench.Read(path)
		if err != nil {
			return nil, err
		}
		result, err := t.Translate(&s.Shader, &profile)
		if err == nil && result.Reflection.Features.More&(contract.MeshShader|contract.TaskShader|contract.RayQuery) == 0 {
			shaders = append(shaders, s)
		}
	}
	if len(shaders) != dxilSPIRVShaders {
		return nil, fmt.Errorf("%s has %d shaders to compare, and not the %d of the corpus's apps", folder, len(shaders), dxilSPIRVShaders)
	}
	return shaders, nil
}
