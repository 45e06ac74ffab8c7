package fossilize

import (
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"shadercache/capture"
	"shadercache/capture/schema"
)

// ownKey is the member that our archives add to an application's entry.
const ownKey = "shadercache"

// recordedSets are the features that Fossilize records beside robustBufferAccess, by set, in the
// order of its hash. The set's name is given without "VkPhysicalDevice".
var recordedSets = []struct{ name, members string }{
	{"ImageRobustnessFeatures", "robustImageAccess"},
	{"Robustness2FeaturesKHR", "robustBufferAccess2 robustImageAccess2 nullDescriptor"},
	{"FragmentShadingRateEnumsFeaturesNV", "noInvocationFragmentShadingRates fragmentShadingRateEnums supersampleFragmentShadingRates"},
	{"FragmentShadingRateFeaturesKHR", "pipelineFragmentShadingRate primitiveFragmentShadingRate attachmentFragmentShadingRate"},
	{"MeshShaderFeaturesNV", "taskShader meshShader"},
	{"MeshShaderFeaturesEXT", "taskShader meshShader multiviewMeshShader primitiveFragmentShadingRateMeshShader meshShaderQueries"},
	{"DescriptorBufferFeaturesEXT", "descriptorBuffer descriptorBufferCaptureReplay descriptorBufferImageLayoutIgnored descriptorBufferPushDescriptors"},
	{"ShaderObjectFeaturesEXT", "shaderObject"},
	{"PrimitivesGeneratedQueryFeaturesEXT", "primitivesGeneratedQuery primitivesGeneratedQueryWithNonZeroStreams primitivesGeneratedQueryWithRasterizerDiscard"},
	{"Image2DViewOf3DFeaturesEXT", "image2DViewOf3D sampler2DViewOf3D"},
	{"PipelineRobustnessFeatures", "pipelineRobustness"},
	{"Maintenance8FeaturesKHR", "maintenance8"},
}

const robustBufferAccess = "robustBufferAccess"

func memberOf(set *schema.FeatureSet, feature string) string {
	return strings.TrimPrefix(feature, set.Name+".")
}

func parseApplication(doc *fastjson.Value) (o capture.Object, run runID, err error) {
	info, own := doc.Get("applicationInfo"), doc.Get(ownKey)
	if info == nil {
		return nil, run, errMisnamed
	}
	v := capture.Variant{
		Application:        string(info.GetStringBytes("applicationName")),
		Engine:             string(info.GetStringBytes("engineName")),
		ApplicationVersion: uint32(info.GetUint("applicationVersion")),
		EngineVersion:      uint32(info.GetUint("engineVersion")),
		APIVersion:         uint32(info.GetUint("apiVersion")),
		Executable:         string(own.GetStringBytes("executable")),
		BuildID:            string(own.GetStringBytes("buildId")),
		Extensions:         texts(own.GetArray("extensions")),
		Features:           texts(own.GetArray("features")),
		Complete:           own.Exists("features"),
	}
	if !v.Complete {
		v.Features = parseRecordedFeatures(doc.Get("physicalDeviceFeatures"))
	}
	if id, err := hex.AppendDecode(nil, own.GetStringBytes("run")); err == nil && len(id) == len(run) {
		run = runID(id)
	}
	o = v.Object()
	_, err = o.Variant()
	return o, run, err
}

func texts(values []*fastjson.Value) (list []string) {
	for _, v := range values {
		list = append(list, string(v.GetStringBytes()))
	}
	return list
}

func parseRecordedFeatures(v *fastjson.Value) (enabled []string) {
	if v.GetUint(robustBufferAccess) != 0 {
		enabled = append(enabled, robustBufferAccess)
	}
	for _, next := range v.GetArray("pNext") {
		set := schema.FeatureSetOf(uint32(next.GetUint("sType")))
		if set == nil {
			continue
		}
		for _, feature := range set.Features {
			if next.GetUint(memberOf(set, feature)) != 0 {
				enabled = append(enabled, feature)
			}
		}
	}
	return enabled
}

type applicationJSON struct {
	Version int `json:"version"`
	Info    struct {
		Application        string `json:"applicationName,omitzero"`
		Engine             string `json:"engineName,omitzero"`
		ApplicationVersion uint32 `json:"applicationVersion"`
		EngineVersion      uint32 `json:"engineVersion"`
		APIVersion         uint32 `json:"apiVersion"`
	} `json:"applicationInfo"`
	Features struct {
		RobustBufferAccess uint32              `json:"robustBufferAccess"`
		Sets               []map[string]uint32 `json:"pNext,omitzero"`
	} `json:"physicalDeviceFeatures"`
	Own struct {
		Run        string   `json:"run,omitzero"`
		Executable string   `json:"executable,omitzero"`
		BuildID    string   `json:"buildId,omitzero"`
		Extensions []string `json:"extensions,omitzero"`
		Features   []string `json:"features,omitzero"`
	} `json:"shadercache,omitzero"`
}

func applicationPayload(v *capture.Variant, run runID) ([]byte, hash, error) {
	doc := applicationJSON{Version: version}
	doc.Info.Application, doc.Info.Engine = v.Application, v.Engine
	doc.Info.ApplicationVersion, doc.Info.EngineVersion, doc.Info.APIVersion = v.ApplicationVersion, v.EngineVersion, v.APIVersion
	doc.Own.Executable, doc.Own.BuildID, doc.Own.Extensions = v.Executable, v.BuildID, v.Extensions
	if v.Complete {
		doc.Own.Features = append([]string{}, v.Features...)
	}
	if run != (runID{}) {
		doc.Own.Run = hex.EncodeToString(run[:])
	}

	program := emptyHash
	program.words(v.ApplicationVersion, v.APIVersion, v.EngineVersion)
	for _, text := range []string{v.Application, v.Engine} {
		if text == "" {
			program.words(0)
		} else {
			program.text(text)
		}
	}
	device := doc.setFeatures(v)
	whole := emptyHash
	whole.long(uint64(program))
	whole.long(uint64(device))
	payload, err := json.Marshal(doc)
	return payload, whole, err
}

// setFeatures writes each recorded set that has a feature enabled, and returns their hash.
func (doc *applicationJSON) setFeatures(v *capture.Variant) hash {
	if v.Has(robustBufferAccess) {
		doc.Features.RobustBufferAccess = 1
	}
	h := emptyHash
	h.words(doc.Features.RobustBufferAccess)
	for _, recorded := range recordedSets {
		set := &schema.FeatureSets[slices.IndexFunc(schema.FeatureSets, func(s schema.FeatureSet) bool { return s.Name == "VkPhysicalDevice"+recorded.name })]
		if !slices.ContainsFunc(set.Features, v.Has) {
			continue
		}
		values := map[string]uint32{"sType": set.SType}
		for _, feature := range set.Features {
			values[memberOf(set, feature)] = 0
			if v.Has(feature) {
				values[memberOf(set, feature)] = 1
			}
		}
		doc.Features.Sets = append(doc.Features.Sets, values)
		h.words(set.SType)
		for member := range strings.FieldsSeq(recorded.members) {
			h.words(values[member])
		}
	}
	return h
}
