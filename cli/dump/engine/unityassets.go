package engine

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
)

// A Unity serialized file (.assets, a level, unity_builtin_extra) has a big-endian header, then
// metadata that lists its types and objects, then the objects. Only the few classes that can hold
// a shader are read. The versions here are the file format's: Unity 5.0 writes 15, and Unity 6
// writes 22.
const (
	oldestAssets         = 14
	assetsStrippedFlag   = 15
	assetsIndexedTypes   = 16
	assetsScriptInType   = 17
	assetsLongTreeNodes  = 19
	assetsTypeDependency = 21
	assetsLargeFiles     = 22
	newestAssets         = 22

	classShader           = 48
	classTextAsset        = 49
	classComputeShader    = 72
	classMonoBehaviour    = 114
	classRayTracingShader = 825902497
)

type assetsHeader struct {
	version                          uint32
	metadataAt, metadataSize, dataAt int64
	bigEndian                        bool
}

var unityRelease = regexp.MustCompile(`^\d{1,4}\.\d`)

func parseAssetsHeader(head []byte) (h assetsHeader, ok bool) {
	r := fieldsOf(head, be)
	h.metadataSize = r.size32()
	r.u32() // the file's size
	h.version = r.u32()
	h.dataAt = r.size32()
	endianness := r.u32() // a byte, and three that are reserved
	if h.version >= assetsLargeFiles {
		h.metadataSize = r.size32()
		r.size64() // the file's size
		h.dataAt = r.size64()
		r.size64()
	}
	h.metadataAt, h.bigEndian = int64(r.at), endianness != 0
	return h, r.err == nil && h.version > 0 && h.version < 256 && endianness&^(1<<24) == 0 && unityRelease.Match(head[r.at:])
}

func resemblesUnityAssets(_ string, head []byte) bool {
	_, ok := parseAssetsHeader(head)
	return ok
}

type unityObject struct {
	id, at, size int64
	class        int32
}

func readUnityAssets(f *file) error {
	head, err := f.upTo(0, 64).bytes()
	if err != nil {
		return err
	}
	h, _ := parseAssetsHeader(head)
	if h.version < oldestAssets || h.version > newestAssets {
		return unknownVersion("Unity's assets format", h.version)
	}
	metadata := f.extent(h.metadataAt, h.metadataSize).fields()
	if h.bigEndian {
		metadata.order = be
	}
	objects, err := shaderObjects(metadata, h.version)
	if err != nil {
		return err
	}
	// A bundle around this file may be one stream, in which going back is slow.
	slices.SortFunc(objects, func(a, b unityObject) int { return cmp.Compare(a.at, b.at) })
	for _, o := range objects {
		name, content := strconv.FormatInt(o.id, 10), f.extent(h.dataAt+o.at, o.size)
		if o.class == classShader {
			err = readUnityShader(f, name, content, metadata.order)
		} else {
			err = f.search(name, storedBlock(content))
		}
		if err := f.survive("", err); err != nil {
			return err
		}
	}
	return nil
}

// shaderObjects lists the objects that may hold shaders.
func shaderObjects(r *fields, version uint32) ([]unityObject, error) {
	r.cString() // Unity's release
	r.u32()     // the platform
	classes := typeClasses(r, version)
	var objects []unityObject
	for range r.count(20) {
		r.align(4)
		o := unityObject{id: r.size64()}
		if version >= assetsLargeFiles {
			o.at = r.size64()
		} else {
			o.at = r.size32()
		}
		o.size = r.size32()
		typeIndex := r.size32()
		switch {
		case version < assetsIndexedTypes:
			o.class = int32(typeIndex)
			r.u16() // the class again, cut short
		case typeIndex < int64(len(classes)):
			o.class = classes[typeIndex]
		default:
			return nil, cmp.Or(r.err, errors.New("an object has a type that is not listed"))
		}
		if version < assetsScriptInType {
			r.u16()
		}
		if version >= assetsStrippedFlag && version < assetsScriptInType {
			r.u8()
		}
		switch o.class {
		case classShader, classComputeShader, classRayTracingShader, classTextAsset:
			objects = append(objects, o)
		}
	}
	return objects, r.err
}

// typeClasses reads the list of types, and returns the class of each.
func typeClasses(r *fields, version uint32) []int32 {
	const hashSize = 16
	hasTrees := r.u8() != 0
	nodeSize := int64(24)
	if version >= assetsLongTreeNodes {
		nodeSize = 32
	}
	classes := make([]int32, r.count(4+hashSize))
	for i := range classes {
		classes[i] = int32(r.u32())
		isScript := classes[i] < 0
		if version >= assetsIndexedTypes {
			r.u8() // whether it is stripped
			isScript = classes[i] == classMonoBehaviour
		}
		if version >= assetsScriptInType {
			r.u16()
		}
		if isScript {
			r.take(hashSize)
		}
		r.take(hashSize)
		if hasTrees {
			nodes := r.size32()
			stringBytes := r.size32()
			r.take(nodes*nodeSize + stringBytes)
		}
		if hasTrees && version >= assetsTypeDependency {
			r.array(4)
		}
	}
	return classes
}
