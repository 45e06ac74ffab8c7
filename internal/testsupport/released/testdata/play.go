// Play writes play.log as an emulator would, in the folder that record.sh works in. It draws the
// example's triangle, and misses a PS4 shader whose workgroup is not the one in the dump.
package main

import (
	"log"
	"os"

	"shadercache/client"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func read(path string) []byte {
	data, err := os.ReadFile(path)
	check(err)
	return data
}

func main() {
	playLog, err := client.OpenLog("play.log", client.LogLimits{})
	check(err)
	playLog.Pipeline(nil, &pipeline.Pipeline{
		Stages: []pipeline.Stage{
			{Stage: contract.Vertex, Shader: contract.Sum(read("shaders/triangle_vs.dxbc"))},
			{Stage: contract.Pixel, Shader: contract.Sum(read("shaders/triangle_ps.dxbc"))},
		},
		VertexBindings: []pipeline.VertexBinding{{Stride: 32}},
		Attributes:     []pipeline.Attribute{{Format: 109}, {Location: 1, Format: 109, Offset: 16}},
		Targets:        []pipeline.Target{{Format: 37, WriteMask: 15}},
		Fixed:          pipeline.Fixed{Topology: 3, LineWidth: pipeline.One},
	})

	code, live := read("console/ps4.bin"), new(contract.Live)
	live.State.Set(contract.KeyRsrc1, 0, 0x2c0000)
	live.State.Set(contract.KeyRsrc2, 0, 0x84)
	for axis, size := range []uint32{32, 1, 1} {
		live.State.Set(contract.KeyWorkgroupSize, uint32(axis), size)
	}
	playLog.Miss(nil, client.Query{Shader: contract.Sum(code), ISA: contract.GCN, Stage: contract.Compute, Live: live}, code)
	check(playLog.Close())
}
