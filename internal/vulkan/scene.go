package vulkan

import (
	"encoding/binary"
	"unsafe"
)

// featureScenes is the feature that acceleration structures need.
const featureScenes = "accelerationStructure"

// A SceneInstance places some geometry in an acceleration structure.
type SceneInstance struct {
	Transform    [3][4]float32 `json:"transform"`             // from the object to the world, by rows
	ID           uint32        `json:"id,omitzero"`           // 24 bits
	Mask         uint8         `json:"mask"`                  // a ray sees it if their masks share a bit
	Contribution uint32        `json:"contribution,omitzero"` // to the index of a hit group; 24 bits
	Flags        uint8         `json:"flags,omitzero"`        // VkGeometryInstanceFlagBitsKHR, which are Direct3D's too
	Geometries   []Geometry    `json:"geometries"`
}

// A Geometry has triangles or boxes. All those of an instance have the same kind.
type Geometry struct {
	Triangles [][3][3]float32 `json:"triangles,omitempty"`
	Boxes     [][2][3]float32 `json:"boxes,omitempty"` // the least corner, and the greatest
	Opaque    bool            `json:"opaque,omitzero"`
}

// Values of VkGeometryTypeKHR and VkAccelerationStructureTypeKHR.
const (
	triangleGeometry, boxGeometry, instanceGeometry = 0, 1, 2
	topLevel, bottomLevel                           = 0, 1
)

func newGeometry[T any](kind, flags uint32, data T) accelerationStructureGeometryKHR {
	g := accelerationStructureGeometryKHR{sType: typeAccelerationStructureGeometryKHR, geometryType: kind, flags: flags}
	*(*T)(unsafe.Pointer(&g.geometry)) = data
	return g
}

// upload returns the address of a copy of a list whose elements have a fixed size.
func upload[T any](b *Batch, list []T) uint64 {
	data, err := binary.Append(nil, binary.LittleEndian, list)
	b.fail(err)
	return b.NewBuffer(data).Address()
}

// NewScene records the building of an acceleration structure.
func (b *Batch) NewScene(instances []SceneInstance) Descriptor {
	type record struct {
		Transform                          [3][4]float32
		IndexAndMask, ContributionAndFlags uint32
		Address                            uint64
	}
	const low24 = 1<<24 - 1
	var records []record
	for _, in := range instances {
		records = append(records, record{
			in.Transform, in.ID&low24 | uint32(in.Mask)<<24, in.Contribution&low24 | uint32(in.Flags)<<24, b.newObject(in.Geometries),
		})
	}
	all := newGeometry(instanceGeometry, 0, accelerationStructureGeometryInstancesDataKHR{
		sType: typeAccelerationStructureGeometryInstancesDataKHR, data: upload(b, records),
	})
	return Descriptor{scene: b.buildStructure(topLevel, []accelerationStructureGeometryKHR{all}, []uint32{count(records)})}
}

// newObject returns the address of a bottom-level structure.
func (b *Batch) newObject(geometries []Geometry) uint64 {
	const rgb32Float, pointBytes, noIndices = 106, 12, 1000165000
	var described []accelerationStructureGeometryKHR
	var counts []uint32
	for _, g := range geometries {
		if len(g.Boxes) > 0 {
			described = append(described, newGeometry(boxGeometry, bool32(g.Opaque), accelerationStructureGeometryAabbsDataKHR{
				sType: typeAccelerationStructureGeometryAabbsDataKHR, data: upload(b, g.Boxes), stride: 2 * pointBytes,
			}))
			counts = append(counts, count(g.Boxes))
			continue
		}
		described = append(described, newGeometry(triangleGeometry, bool32(g.Opaque), accelerationStructureGeometryTrianglesDataKHR{
			sType: typeAccelerationStructureGeometryTrianglesDataKHR, vertexFormat: rgb32Float, vertexData: upload(b, g.Triangles),
			vertexStride: pointBytes, maxVertex: max(3*count(g.Triangles), 1) - 1, indexType: noIndices,
		}))
		counts = append(counts, count(g.Triangles))
	}
	object := b.buildStructure(bottomLevel, described, counts)
	if b.err != nil {
		return 0
	}
	return uint64(b.device.instance.call("vkGetAccelerationStructureDeviceAddressKHR", b.device.handle,
		ref(&accelerationStructureDeviceAddressInfoKHR{sType: typeAccelerationStructureDeviceAddressInfoKHR, accelerationStructure: object})))
}

func (b *Batch) buildStructure(level uint32, geometries []accelerationStructureGeometryKHR, counts []uint32) word {
	const onDevice, scratchAlignment = 1, 256 // the most that a device may ask for
	info := &accelerationStructureBuildGeometryInfoKHR{
		sType: typeAccelerationStructureBuildGeometryInfoKHR, type_: level, geometryCount: count(geometries), pGeometries: first(geometries),
	}
	sizes := &accelerationStructureBuildSizesInfoKHR{sType: typeAccelerationStructureBuildSizesInfoKHR}
	b.call("vkGetAccelerationStructureBuildSizesKHR", b.device.handle, word(onDevice), ref(info), ref(first(counts)), ref(sizes))
	info.dstAccelerationStructure = b.create("AccelerationStructureKHR", ref(&accelerationStructureCreateInfoKHR{
		sType: typeAccelerationStructureCreateInfoKHR, type_: level, size: sizes.accelerationStructureSize,
		buffer: b.NewBuffer(make([]byte, sizes.accelerationStructureSize)).handle,
	}))
	scratch := b.NewBuffer(make([]byte, sizes.buildScratchSize+scratchAlignment))
	info.scratchData = (scratch.Address() + scratchAlignment - 1) &^ (scratchAlignment - 1)
	ranges := make([]accelerationStructureBuildRangeInfoKHR, len(counts))
	for i, n := range counts {
		ranges[i].primitiveCount = n
	}
	b.record("vkCmdBuildAccelerationStructuresKHR", word(1), ref(info), ref(new(first(ranges))))
	b.barrier()
	return info.dstAccelerationStructure
}
