/* shadercache.h: reads the cache files that shadercache writes, and writes play logs. MIT licence.
 *
 * C99 or C++; link with libzstd. In exactly one source file, define
 * SHADERCACHE_IMPLEMENTATION before including it. docs/emulators.md is the guide.
 *
 *     shc_cache cache;
 *     shc_entry entry = SHC_ZERO;
 *     shc_decoder decoder = SHC_ZERO;
 *     shc_query query = SHC_ZERO;
 *
 *     if (shc_open(&cache, path, &device)) puts(cache.error);
 *     shc_shader_id(code, code_size, query.shader);
 *     if (!shc_lookup(&cache, &query, &entry) && !shc_decode(&decoder, &entry))
 *         use(decoder.spirv, decoder.spirv_size, &entry.reflection);
 *
 * Any number of threads may share an open cache. An entry or a decoder serves one thread
 * at a time, starts as all zeros, and reuses its memory until it is freed.
 */
#ifndef SHADERCACHE_H
#define SHADERCACHE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SHC_ZERO {}
extern "C" {
#else
#define SHC_ZERO {0}
#endif

/* Constants from translator/contract. To renew them: go test ./client -run Constants -update */

#define SHC_FORMAT 1
#define SHC_CONTRACT 1
#define SHC_REFLECTION_FORMAT 1
#define SHC_MAX_MODULE_SIZE 67108864
#define SHC_MAX_FETCH_WORDS 1024
#define SHC_LAYOUT_WORDS 29
#define SHC_STANDBY_SUFFIX ".pull/new"
#define SHC_MAX_PARTNER_WORDS 3072
#define SHC_PARTNER_USER_DATA 32

/* The bits of SHC_KEY_CLIENT_BINDS. */
enum { SHC_BINDS_TABLES = 1, SHC_BINDS_WAVE_ORDER = 2, SHC_BINDS_CAPTURE_TARGETS = 4 };

enum {
	SHC_ISA_UNKNOWN, SHC_ISA_DXBC, SHC_ISA_GCN, SHC_ISA_RDNA2, SHC_ISA_DXIL, SHC_ISA_D3D9,
	SHC_ISA_LIMIT
};
enum {
	SHC_STAGE_UNKNOWN, SHC_STAGE_VERTEX, SHC_STAGE_PIXEL, SHC_STAGE_COMPUTE, SHC_STAGE_GEOMETRY,
	SHC_STAGE_HULL, SHC_STAGE_DOMAIN, SHC_STAGE_MESH, SHC_STAGE_AMPLIFICATION, SHC_STAGE_LIMIT
};
enum {
	SHC_ORIGIN_NONE, SHC_ORIGIN_CB, SHC_ORIGIN_T, SHC_ORIGIN_U, SHC_ORIGIN_S, SHC_ORIGIN_COUNTER,
	SHC_ORIGIN_T_RESIDENCY, SHC_ORIGIN_U_RESIDENCY, SHC_ORIGIN_CLASS_INSTANCES, SHC_ORIGIN_OFFSET_BLOCK,
	SHC_ORIGIN_OFFSET_TABLE, SHC_ORIGIN_GUEST_BUFFER, SHC_ORIGIN_GUEST_IMAGE, SHC_ORIGIN_GUEST_SAMPLER,
	SHC_ORIGIN_FLAT_TABLE, SHC_ORIGIN_PAGE_TABLE, SHC_ORIGIN_GDS, SHC_ORIGIN_WAVE_ORDER,
	SHC_ORIGIN_LIMIT
};
enum {
	SHC_DIM_NONE, SHC_DIM_BUFFER, SHC_DIM_1D, SHC_DIM_1D_ARRAY, SHC_DIM_2D, SHC_DIM_2D_ARRAY,
	SHC_DIM_2D_MS, SHC_DIM_2D_MS_ARRAY, SHC_DIM_3D, SHC_DIM_CUBE, SHC_DIM_CUBE_ARRAY, SHC_DIM_LIMIT
};
enum {
	SHC_NUMBER_NONE, SHC_NUMBER_F32, SHC_NUMBER_U32, SHC_NUMBER_I32, SHC_NUMBER_U64, SHC_NUMBER_LIMIT
};
enum {
	SHC_OFFSETS_NONE, SHC_OFFSETS_BLOCK, SHC_OFFSETS_TABLE, SHC_OFFSETS_LIMIT
};
enum {
	SHC_BUILTIN_NONE, SHC_BUILTIN_POSITION, SHC_BUILTIN_POINT_SIZE, SHC_BUILTIN_CLIP_DISTANCE,
	SHC_BUILTIN_CULL_DISTANCE, SHC_BUILTIN_VERTEX_INDEX, SHC_BUILTIN_INSTANCE_INDEX,
	SHC_BUILTIN_BASE_VERTEX, SHC_BUILTIN_BASE_INSTANCE, SHC_BUILTIN_PRIMITIVE_ID,
	SHC_BUILTIN_INVOCATION_ID, SHC_BUILTIN_LAYER, SHC_BUILTIN_VIEWPORT_INDEX,
	SHC_BUILTIN_TESS_LEVEL_OUTER, SHC_BUILTIN_TESS_LEVEL_INNER, SHC_BUILTIN_TESS_COORD,
	SHC_BUILTIN_FRAG_COORD, SHC_BUILTIN_FRONT_FACING, SHC_BUILTIN_SAMPLE_ID, SHC_BUILTIN_SAMPLE_MASK,
	SHC_BUILTIN_FRAG_DEPTH, SHC_BUILTIN_STENCIL_REF, SHC_BUILTIN_FULLY_COVERED,
	SHC_BUILTIN_HELPER_INVOCATION, SHC_BUILTIN_WORKGROUP_ID, SHC_BUILTIN_LOCAL_INVOCATION_ID,
	SHC_BUILTIN_LOCAL_INVOCATION_INDEX, SHC_BUILTIN_GLOBAL_INVOCATION_ID, SHC_BUILTIN_SHADING_RATE,
	SHC_BUILTIN_PRIMITIVE_SHADING_RATE, SHC_BUILTIN_SUBGROUP_INVOCATION_ID, SHC_BUILTIN_BARY_COORD,
	SHC_BUILTIN_BARY_COORD_NO_PERSP, SHC_BUILTIN_SUBGROUP_SIZE, SHC_BUILTIN_VIEW_INDEX,
	SHC_BUILTIN_CULL_PRIMITIVE, SHC_BUILTIN_LINE_INDICES, SHC_BUILTIN_TRIANGLE_INDICES,
	SHC_BUILTIN_POINT_COORD, SHC_BUILTIN_NUM_WORKGROUPS, SHC_BUILTIN_LIMIT
};
enum {
	SHC_INTERPOLATION_PERSPECTIVE, SHC_INTERPOLATION_PERSPECTIVE_CENTROID,
	SHC_INTERPOLATION_PERSPECTIVE_SAMPLE, SHC_INTERPOLATION_LINEAR, SHC_INTERPOLATION_LINEAR_CENTROID,
	SHC_INTERPOLATION_LINEAR_SAMPLE, SHC_INTERPOLATION_FLAT, SHC_INTERPOLATION_PER_VERTEX,
	SHC_INTERPOLATION_LIMIT
};
enum {
	SHC_SPEC_RASTERIZER_SAMPLES, SHC_SPEC_SAMPLER_MODES_0, SHC_SPEC_SAMPLER_MODES_8, SHC_SPEC_FOG_MODE,
	SHC_SPEC_ALPHA_TEST, SHC_SPEC_FLAT_SHADING, SHC_SPEC_POINT_SPRITES, SHC_SPEC_CLIP_PLANES,
	SHC_SPEC_BUFFER_RECORDS, SHC_SPEC_BUFFER_FORMAT, SHC_SPEC_ONE_LEVEL, SHC_SPEC_UNORM_TARGETS,
	SHC_SPEC_LIMIT
};
enum {
	SHC_PRIMITIVE_NONE, SHC_PRIMITIVE_POINTS, SHC_PRIMITIVE_LINES, SHC_PRIMITIVE_TRIANGLES,
	SHC_PRIMITIVE_LINES_ADJACENCY, SHC_PRIMITIVE_TRIANGLES_ADJACENCY, SHC_PRIMITIVE_QUADS,
	SHC_PRIMITIVE_TRIANGLES_CCW, SHC_PRIMITIVE_LIMIT
};
enum {
	SHC_SPACING_NONE, SHC_SPACING_EQUAL, SHC_SPACING_FRACTIONAL_ODD, SHC_SPACING_FRACTIONAL_EVEN,
	SHC_SPACING_LIMIT
};
enum {
	SHC_EXPR_CONST, SHC_EXPR_USER_DATA, SHC_EXPR_CODE_LOW, SHC_EXPR_CODE_HIGH, SHC_EXPR_LOAD,
	SHC_EXPR_ADD, SHC_EXPR_SUB, SHC_EXPR_MUL, SHC_EXPR_MUL_HIGH, SHC_EXPR_AND, SHC_EXPR_OR,
	SHC_EXPR_XOR, SHC_EXPR_SHIFT_LEFT, SHC_EXPR_SHIFT_RIGHT, SHC_EXPR_SHIFT_RIGHT_SIGNED,
	SHC_EXPR_EQUAL, SHC_EXPR_LESS, SHC_EXPR_LESS_SIGNED, SHC_EXPR_SELECT, SHC_EXPR_TABLE_KINDS,
	SHC_EXPR_LIMIT
};
enum {
	SHC_KEY_WAVE_SIZE, SHC_KEY_WORKGROUP_SIZE, SHC_KEY_RSRC1, SHC_KEY_RSRC2,
	SHC_KEY_SCRATCH_BYTES_PER_WAVE, SHC_KEY_PS_INPUT_ENA, SHC_KEY_PS_INPUT_ADDR, SHC_KEY_PS_IN_CONTROL,
	SHC_KEY_PS_INPUT_CNTL, SHC_KEY_BARYC_CNTL, SHC_KEY_Z_FORMAT, SHC_KEY_COL_FORMAT,
	SHC_KEY_CB_SHADER_MASK, SHC_KEY_DB_SHADER_CONTROL, SHC_KEY_VS_OUT_CONFIG, SHC_KEY_POS_FORMAT,
	SHC_KEY_VS_OUT_CNTL, SHC_KEY_STEP_RATE, SHC_KEY_FETCH_CODE, SHC_KEY_FETCH_COUNT,
	SHC_KEY_FETCH_ATTRIBUTE, SHC_KEY_HOST_SUBGROUP_SIZE, SHC_KEY_DESCRIPTOR, SHC_KEY_IMAGE_NUMBER,
	SHC_KEY_COLOR_NUMBER, SHC_KEY_NEXT_STAGE, SHC_KEY_PARTNER_ID, SHC_KEY_PARTNER_CODE,
	SHC_KEY_PARTNER_RSRC2, SHC_KEY_LDS_BYTES, SHC_KEY_GS_INPUT_VERTICES, SHC_KEY_GS_OUT_PRIM_TYPE,
	SHC_KEY_GS_MAX_VERT_OUT, SHC_KEY_GS_INSTANCE_CNT, SHC_KEY_ESGS_RING_ITEMSIZE, SHC_KEY_LS_STRIDE,
	SHC_KEY_LS_HS_CONFIG, SHC_KEY_TF_PARAM, SHC_KEY_STRMOUT_CONFIG, SHC_KEY_STRMOUT_VTX_STRIDE,
	SHC_KEY_CLIENT_BINDS, SHC_KEY_NGG_SUBGRP_CNTL, SHC_KEY_SHADER_STAGES_EN, SHC_KEY_HOS_TESS_LEVEL,
	SHC_KEY_LIMIT
};
enum {
	SHC_RESOURCE_BUFFER, SHC_RESOURCE_IMAGE, SHC_RESOURCE_SAMPLER, SHC_RESOURCE_IMAGE_TABLE,
	SHC_RESOURCE_SHORT_IMAGE_TABLE, SHC_RESOURCE_SAMPLER_TABLE, SHC_RESOURCE_LIMIT
};
enum {
	SHC_SOURCE_EXPRESSION, SHC_SOURCE_BUFFER_OFFSET, SHC_SOURCE_BUFFER_LAYOUT, SHC_SOURCE_LIMIT
};

#define SHC_FEATURE_GEOMETRY_SHADER (UINT64_C(1) << 0)
#define SHC_FEATURE_TESSELLATION_SHADER (UINT64_C(1) << 1)
#define SHC_FEATURE_SAMPLE_RATE_SHADING (UINT64_C(1) << 2)
#define SHC_FEATURE_IMAGE_CUBE_ARRAY (UINT64_C(1) << 3)
#define SHC_FEATURE_MULTI_VIEWPORT (UINT64_C(1) << 4)
#define SHC_FEATURE_VERTEX_PIPELINE_STORES_AND_ATOMICS (UINT64_C(1) << 5)
#define SHC_FEATURE_FRAGMENT_STORES_AND_ATOMICS (UINT64_C(1) << 6)
#define SHC_FEATURE_SHADER_TESSELLATION_AND_GEOMETRY_POINT_SIZE (UINT64_C(1) << 7)
#define SHC_FEATURE_SHADER_IMAGE_GATHER_EXTENDED (UINT64_C(1) << 8)
#define SHC_FEATURE_SHADER_STORAGE_IMAGE_READ_WITHOUT_FORMAT (UINT64_C(1) << 9)
#define SHC_FEATURE_SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT (UINT64_C(1) << 10)
#define SHC_FEATURE_SHADER_UNIFORM_BUFFER_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 11)
#define SHC_FEATURE_SHADER_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 12)
#define SHC_FEATURE_SHADER_STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 13)
#define SHC_FEATURE_SHADER_STORAGE_IMAGE_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 14)
#define SHC_FEATURE_SHADER_CLIP_DISTANCE (UINT64_C(1) << 15)
#define SHC_FEATURE_SHADER_CULL_DISTANCE (UINT64_C(1) << 16)
#define SHC_FEATURE_SHADER_DRAW_PARAMETERS (UINT64_C(1) << 17)
#define SHC_FEATURE_SHADER_FLOAT64 (UINT64_C(1) << 18)
#define SHC_FEATURE_SHADER_INT64 (UINT64_C(1) << 19)
#define SHC_FEATURE_SHADER_INT16 (UINT64_C(1) << 20)
#define SHC_FEATURE_SHADER_RESOURCE_RESIDENCY (UINT64_C(1) << 21)
#define SHC_FEATURE_SHADER_RESOURCE_MIN_LOD (UINT64_C(1) << 22)
#define SHC_FEATURE_SHADER_FLOAT16 (UINT64_C(1) << 23)
#define SHC_FEATURE_RUNTIME_DESCRIPTOR_ARRAY (UINT64_C(1) << 24)
#define SHC_FEATURE_SHADER_UNIFORM_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 25)
#define SHC_FEATURE_SHADER_STORAGE_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING (UINT64_C(1) << 26)
#define SHC_FEATURE_SHADER_UNIFORM_BUFFER_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 27)
#define SHC_FEATURE_SHADER_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 28)
#define SHC_FEATURE_SHADER_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 29)
#define SHC_FEATURE_SHADER_STORAGE_IMAGE_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 30)
#define SHC_FEATURE_SHADER_UNIFORM_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 31)
#define SHC_FEATURE_SHADER_STORAGE_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING (UINT64_C(1) << 32)
#define SHC_FEATURE_SHADER_OUTPUT_LAYER (UINT64_C(1) << 33)
#define SHC_FEATURE_SHADER_OUTPUT_VIEWPORT_INDEX (UINT64_C(1) << 34)
#define SHC_FEATURE_SHADER_DEMOTE_TO_HELPER_INVOCATION (UINT64_C(1) << 35)
#define SHC_FEATURE_SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT32 (UINT64_C(1) << 36)
#define SHC_FEATURE_SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT64 (UINT64_C(1) << 37)
#define SHC_FEATURE_SHADER_DENORM_FLUSH_TO_ZERO_FLOAT32 (UINT64_C(1) << 38)
#define SHC_FEATURE_ROBUST_BUFFER_ACCESS2 (UINT64_C(1) << 39)
#define SHC_FEATURE_ROBUST_IMAGE_ACCESS2 (UINT64_C(1) << 40)
#define SHC_FEATURE_TRANSFORM_FEEDBACK (UINT64_C(1) << 41)
#define SHC_FEATURE_GEOMETRY_STREAMS (UINT64_C(1) << 42)
#define SHC_FEATURE_FRAGMENT_SHADER_PIXEL_INTERLOCK (UINT64_C(1) << 43)
#define SHC_FEATURE_FRAGMENT_SHADER_SAMPLE_INTERLOCK (UINT64_C(1) << 44)
#define SHC_FEATURE_FULLY_COVERED_FRAGMENT_SHADER_INPUT_VARIABLE (UINT64_C(1) << 45)
#define SHC_FEATURE_VK_EXT_SHADER_STENCIL_EXPORT (UINT64_C(1) << 46)
#define SHC_FEATURE_PRIMITIVE_FRAGMENT_SHADING_RATE (UINT64_C(1) << 47)
#define SHC_FEATURE_BUFFER_DEVICE_ADDRESS (UINT64_C(1) << 48)
#define SHC_FEATURE_SHADER_BUFFER_INT64_ATOMICS (UINT64_C(1) << 49)
#define SHC_FEATURE_SUBGROUP_BASIC (UINT64_C(1) << 50)
#define SHC_FEATURE_SUBGROUP_BALLOT (UINT64_C(1) << 51)
#define SHC_FEATURE_SUBGROUP_SHUFFLE (UINT64_C(1) << 52)
#define SHC_FEATURE_SUBGROUP_QUAD (UINT64_C(1) << 53)
#define SHC_FEATURE_FRAGMENT_SHADER_BARYCENTRIC (UINT64_C(1) << 54)
#define SHC_MORE_FEATURE_SUBGROUP_VOTE (UINT64_C(1) << 0)
#define SHC_MORE_FEATURE_SUBGROUP_ARITHMETIC (UINT64_C(1) << 1)
#define SHC_MORE_FEATURE_SHADER_SUBGROUP_EXTENDED_TYPES (UINT64_C(1) << 2)
#define SHC_MORE_FEATURE_SHADER_MAXIMAL_RECONVERGENCE (UINT64_C(1) << 3)
#define SHC_MORE_FEATURE_SUBGROUP_SIZE_CONTROL (UINT64_C(1) << 4)
#define SHC_MORE_FEATURE_STORAGE_BUFFER16_BIT_ACCESS (UINT64_C(1) << 5)
#define SHC_MORE_FEATURE_SHADER_SHARED_INT64_ATOMICS (UINT64_C(1) << 6)
#define SHC_MORE_FEATURE_SHADER_IMAGE_INT64_ATOMICS (UINT64_C(1) << 7)
#define SHC_MORE_FEATURE_SHADER_STORAGE_IMAGE_MULTISAMPLE (UINT64_C(1) << 8)
#define SHC_MORE_FEATURE_SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT16 (UINT64_C(1) << 9)
#define SHC_MORE_FEATURE_SHADER_DENORM_PRESERVE_FLOAT16 (UINT64_C(1) << 10)
#define SHC_MORE_FEATURE_SHADER_DENORM_PRESERVE_FLOAT32 (UINT64_C(1) << 11)
#define SHC_MORE_FEATURE_SHADER_DENORM_PRESERVE_FLOAT64 (UINT64_C(1) << 12)
#define SHC_MORE_FEATURE_MESH_SHADER (UINT64_C(1) << 13)
#define SHC_MORE_FEATURE_TASK_SHADER (UINT64_C(1) << 14)
#define SHC_MORE_FEATURE_MULTIVIEW_MESH_SHADER (UINT64_C(1) << 15)
#define SHC_MORE_FEATURE_PRIMITIVE_FRAGMENT_SHADING_RATE_MESH_SHADER (UINT64_C(1) << 16)
#define SHC_MORE_FEATURE_RAY_QUERY (UINT64_C(1) << 17)
#define SHC_MORE_FEATURE_MULTIVIEW (UINT64_C(1) << 18)
#define SHC_MORE_FEATURE_COMPUTE_DERIVATIVE_GROUP_QUADS (UINT64_C(1) << 19)
#define SHC_MORE_FEATURE_COMPUTE_DERIVATIVE_GROUP_LINEAR (UINT64_C(1) << 20)
#define SHC_MORE_FEATURE_MESH_AND_TASK_SHADER_DERIVATIVES (UINT64_C(1) << 21)
#define SHC_MORE_FEATURE_MAINTENANCE8 (UINT64_C(1) << 22)

/* X(NAME, Vulkan's member, default). A minimum is kept as its magnitude. */
#define SHC_CORE_LIMITS(X) \
	X(MAX_BOUND_DESCRIPTOR_SETS, maxBoundDescriptorSets, UINT32_MAX) \
	X(MAX_PUSH_CONSTANTS_SIZE, maxPushConstantsSize, UINT32_MAX) \
	X(MAX_UNIFORM_BUFFER_RANGE, maxUniformBufferRange, 65536) \
	X(MAX_PER_STAGE_DESCRIPTOR_SAMPLERS, maxPerStageDescriptorSamplers, UINT32_MAX) \
	X(MAX_PER_STAGE_DESCRIPTOR_UNIFORM_BUFFERS, maxPerStageDescriptorUniformBuffers, UINT32_MAX) \
	X(MAX_PER_STAGE_DESCRIPTOR_STORAGE_BUFFERS, maxPerStageDescriptorStorageBuffers, UINT32_MAX) \
	X(MAX_PER_STAGE_DESCRIPTOR_SAMPLED_IMAGES, maxPerStageDescriptorSampledImages, UINT32_MAX) \
	X(MAX_PER_STAGE_DESCRIPTOR_STORAGE_IMAGES, maxPerStageDescriptorStorageImages, UINT32_MAX) \
	X(MAX_PER_STAGE_RESOURCES, maxPerStageResources, UINT32_MAX) \
	X(MAX_DESCRIPTOR_SET_SAMPLERS, maxDescriptorSetSamplers, UINT32_MAX) \
	X(MAX_DESCRIPTOR_SET_UNIFORM_BUFFERS, maxDescriptorSetUniformBuffers, UINT32_MAX) \
	X(MAX_DESCRIPTOR_SET_STORAGE_BUFFERS, maxDescriptorSetStorageBuffers, UINT32_MAX) \
	X(MAX_DESCRIPTOR_SET_SAMPLED_IMAGES, maxDescriptorSetSampledImages, UINT32_MAX) \
	X(MAX_DESCRIPTOR_SET_STORAGE_IMAGES, maxDescriptorSetStorageImages, UINT32_MAX) \
	X(MAX_VERTEX_INPUT_ATTRIBUTES, maxVertexInputAttributes, 32) \
	X(MAX_VERTEX_OUTPUT_COMPONENTS, maxVertexOutputComponents, 128) \
	X(MAX_TESSELLATION_PATCH_SIZE, maxTessellationPatchSize, 32) \
	X(MAX_TESSELLATION_CONTROL_PER_VERTEX_INPUT_COMPONENTS, maxTessellationControlPerVertexInputComponents, 128) \
	X(MAX_TESSELLATION_CONTROL_PER_VERTEX_OUTPUT_COMPONENTS, maxTessellationControlPerVertexOutputComponents, 128) \
	X(MAX_TESSELLATION_CONTROL_PER_PATCH_OUTPUT_COMPONENTS, maxTessellationControlPerPatchOutputComponents, 128) \
	X(MAX_TESSELLATION_CONTROL_TOTAL_OUTPUT_COMPONENTS, maxTessellationControlTotalOutputComponents, 4096) \
	X(MAX_TESSELLATION_EVALUATION_INPUT_COMPONENTS, maxTessellationEvaluationInputComponents, 128) \
	X(MAX_TESSELLATION_EVALUATION_OUTPUT_COMPONENTS, maxTessellationEvaluationOutputComponents, 128) \
	X(MAX_GEOMETRY_SHADER_INVOCATIONS, maxGeometryShaderInvocations, 32) \
	X(MAX_GEOMETRY_INPUT_COMPONENTS, maxGeometryInputComponents, 128) \
	X(MAX_GEOMETRY_OUTPUT_COMPONENTS, maxGeometryOutputComponents, 128) \
	X(MAX_GEOMETRY_OUTPUT_VERTICES, maxGeometryOutputVertices, 1024) \
	X(MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS, maxGeometryTotalOutputComponents, 1024) \
	X(MAX_FRAGMENT_INPUT_COMPONENTS, maxFragmentInputComponents, 128) \
	X(MAX_FRAGMENT_OUTPUT_ATTACHMENTS, maxFragmentOutputAttachments, 8) \
	X(MAX_FRAGMENT_COMBINED_OUTPUT_RESOURCES, maxFragmentCombinedOutputResources, UINT32_MAX) \
	X(MAX_COMPUTE_SHARED_MEMORY_SIZE, maxComputeSharedMemorySize, 32768) \
	X(MAX_COMPUTE_WORK_GROUP_INVOCATIONS, maxComputeWorkGroupInvocations, 1024) \
	X(MAX_COMPUTE_WORK_GROUP_SIZE_0, maxComputeWorkGroupSize[0], 1024) \
	X(MAX_COMPUTE_WORK_GROUP_SIZE_1, maxComputeWorkGroupSize[1], 1024) \
	X(MAX_COMPUTE_WORK_GROUP_SIZE_2, maxComputeWorkGroupSize[2], 64) \
	X(MIN_TEXEL_GATHER_OFFSET, minTexelGatherOffset, 32) \
	X(MAX_TEXEL_GATHER_OFFSET, maxTexelGatherOffset, 31) \
	X(MAX_CLIP_DISTANCES, maxClipDistances, 8) \
	X(MAX_CULL_DISTANCES, maxCullDistances, 8) \
	X(MAX_COMBINED_CLIP_AND_CULL_DISTANCES, maxCombinedClipAndCullDistances, 8)
#define SHC_CAPTURE_LIMITS(X) \
	X(MAX_TRANSFORM_FEEDBACK_STREAMS, maxTransformFeedbackStreams, 4) \
	X(MAX_TRANSFORM_FEEDBACK_BUFFERS, maxTransformFeedbackBuffers, 4) \
	X(MAX_TRANSFORM_FEEDBACK_STREAM_DATA_SIZE, maxTransformFeedbackStreamDataSize, 512) \
	X(MAX_TRANSFORM_FEEDBACK_BUFFER_DATA_SIZE, maxTransformFeedbackBufferDataSize, 512) \
	X(MAX_TRANSFORM_FEEDBACK_BUFFER_DATA_STRIDE, maxTransformFeedbackBufferDataStride, 2048)
#define SHC_NAME(NAME, member, by_default) SHC_LIMIT_##NAME,
enum { SHC_CORE_LIMITS(SHC_NAME) SHC_CAPTURE_LIMITS(SHC_NAME) SHC_LIMIT_COUNT };
#undef SHC_NAME

#define SHC_PIPELINE_FORMAT 1
#define SHC_MAX_PIPELINE_SIZE 393216
#define SHC_MAX_STAGES 5
#define SHC_MAX_CONSTANTS 64
#define SHC_MAX_FACTS 4096
#define SHC_MAX_VERTEX_BINDINGS 32
#define SHC_MAX_ATTRIBUTES 64
#define SHC_MAX_TARGETS 8
#define SHC_MAX_DYNAMIC_STATES 39
#define SHC_DYNAMIC_STATES { \
	2, 3, 4, 5, 6, 7, 8, 1000267000, 1000267001, 1000267002, 1000267003, 1000267004, 1000267005, \
	1000267006, 1000267007, 1000267008, 1000267009, 1000267010, 1000267011, 1000377001, 1000377002, \
	1000377004, 1000352000, 1000377000, 1000377003, 1000381000, 1000455003, 1000455004, 1000455005, \
	1000455006, 1000455007, 1000455008, 1000455009, 1000455010, 1000455011, 1000455012, 1000455016}

enum {
	SHC_ROBUST_BUFFER_ACCESS = 1, SHC_ROBUST_IMAGE_ACCESS = 2, SHC_ROBUST_BUFFER_ACCESS2 = 4,
	SHC_ROBUST_IMAGE_ACCESS2 = 8, SHC_ROBUST_NULL_DESCRIPTOR = 16
};

/* Parts of a pipeline. A float is stored as its bits. */
typedef struct shc_layout {
	uint32_t sets, unbounded, push_bytes, push_set;
} shc_layout;
typedef struct shc_constant {
	uint32_t id, value;
} shc_constant;
typedef struct shc_vertex_binding {
	uint32_t binding, stride, per_instance, divisor;
} shc_vertex_binding;
typedef struct shc_attribute {
	uint32_t location, binding, format, offset;
} shc_attribute;
typedef struct shc_target {
	uint32_t format, blend, src_color, dst_color, color_op, src_alpha, dst_alpha, alpha_op, write_mask;
} shc_target;
typedef struct shc_stencil {
	uint32_t fail, pass, depth_fail, compare, compare_mask, write_mask, reference;
} shc_stencil;
typedef struct shc_fixed {
	uint32_t render_pass, view_mask, depth_format, stencil_format, topology, primitive_restart,
	patch_points, viewports, depth_clamp, discard, polygon_mode, cull_mode, front_face, depth_bias,
	depth_bias_constant, depth_bias_clamp, depth_bias_slope, line_width, samples, sample_shading,
	min_sample_shading, masked_samples, alpha_to_coverage, alpha_to_one, depth_test, depth_write,
	depth_compare, depth_bounds_test, stencil_test;
	shc_stencil front;
	shc_stencil back;
	uint32_t min_depth_bounds, max_depth_bounds, logic_op_enable, logic_op, blend_constants[4],
	depth_clip, negative_one_to_one, provoking_last, conservative, stream;
} shc_fixed;

#define SHC_LOG_HEADER "SHCPLAY\x01"
#define SHC_LOG_MAX_RECORD_SIZE 17825792
#define SHC_LOG_BUFFER_BYTES 16777216
#define SHC_LOG_FILE_BYTES 268435456
#define SHC_LOG_MAX_KEYS 393216
#define SHC_LOG_MAX_MISSES_OF_SHADER 32
#define SHC_LOGGED_REGISTERS { \
	{0xffff, 1, 0}, {0x8, 3, 0}, {0xffff, 1, 0}, {0xffff, 1, 0}, {0xffff, 1, 0}, {0x4, 1, 0}, \
	{0x4, 1, 0}, {0x4, 1, 0}, {0x4, 32, 0}, {0x4, 1, 0}, {0x4, 1, 0}, {0x4, 1, 0}, {0x4, 1, 0}, \
	{0x4, 1, 0}, {0x52, 1, 0}, {0x52, 1, 0}, {0x52, 1, 0}, {0x2, 2, 0}, {0x2, 1024, 1}, {0x2, 1, 0}, \
	{0x2, 512, 1}, {0xffff, 1, 0}, {0x0, 0, 0}, {0x0, 0, 0}, {0x4, 8, 0}, {0x42, 1, 0}, {0x30, 8, 1}, \
	{0x30, 3072, 1}, {0x10, 1, 0}, {0x72, 1, 0}, {0x10, 1, 0}, {0x10, 1, 0}, {0x10, 1, 0}, {0x10, 1, 0}, \
	{0x52, 1, 0}, {0x22, 1, 0}, {0x60, 1, 0}, {0x60, 1, 0}, {0x52, 1, 0}, {0x52, 4, 0}, {0xffff, 1, 0}, \
	{0x10, 1, 0}, {0x72, 1, 0}, {0x20, 2, 0}}

/* End of the constants. */

typedef enum shc_status {
	SHC_OK,
	SHC_NOT_FOUND,        /* the cache has no entry for the shader */
	SHC_DAMAGED,          /* an entry, or the file's header, fails its checksum */
	SHC_OLD_VULKAN,       /* the module needs miss.vulkan */
	SHC_MISSING_FEATURES, /* the device lacks miss.features and miss.more_features */
	SHC_GUARD_FAILED,     /* the live state does not meet miss.guard */
	SHC_UNREADABLE,       /* the read callback failed at miss.address */
	SHC_NO_MEMORY,
	SHC_CANNOT_OPEN,
	SHC_NOT_A_CACHE,
	SHC_WRONG_VERSION,
	SHC_WRONG_TRANSLATOR,
	SHC_NOT_A_LOG,
	SHC_LOG_FAILED,
	SHC_OVER_LIMIT,       /* the module needs miss.needed of the device's miss.limit */
	SHC_NEEDS_REFLECTION
} shc_status;

const char *shc_status_text(shc_status status);

/* Reflection. The fields are those of docs/reference/binding-contract.md and docs/reference/consoles.md. */

typedef struct shc_binding {
	uint32_t set, binding;
	uint32_t type;  /* a VkDescriptorType */
	uint32_t count; /* 0 for an array with no bound */
	uint32_t origin, space, guest_register;
	uint32_t dimension, number;
	uint32_t flags;
	uint32_t stride, min_size, offsets, slot;
} shc_binding;

#define SHC_HEAP_SPACE UINT32_C(0xFFFFFFFF) /* the space of a binding that is a whole descriptor heap */

enum { SHC_READS = 1, SHC_WRITES = 2, SHC_ATOMICS = 4, SHC_COMPARES = 8 };

typedef struct shc_variable {
	const char *semantic;
	uint32_t semantic_index;
	int32_t guest_register; /* -1 for a special register */
	uint32_t mask, type;
	int32_t location; /* -1 for a built-in alone */
	uint32_t builtin, interpolation, patch, stream, capture_offset;
} shc_variable;

typedef struct shc_expression { uint32_t op, a, b, c, imm; } shc_expression;
typedef struct shc_guard { uint32_t key, index, mask, value; } shc_guard;
typedef struct shc_resource { uint32_t kind, words[8]; } shc_resource;
typedef struct shc_table_word { uint32_t source, index, word; } shc_table_word;
typedef struct shc_spec_constant { uint32_t id, meaning, default_value; } shc_spec_constant;
typedef struct shc_interface { uint32_t slot, count; } shc_interface;

typedef struct shc_reflection {
	uint32_t contract, isa, stage;
	uint32_t vulkan; /* the minor version */
	uint64_t features, more_features;

	uint32_t expression_count, guard_count, resource_count, table_count, binding_count;
	uint32_t input_count, output_count, spec_constant_count, interface_count;
	const shc_expression *expressions;
	const shc_guard *guards;
	const shc_resource *resources;
	const shc_table_word *table;
	const shc_binding *bindings;
	const shc_variable *inputs, *outputs;
	const shc_spec_constant *spec_constants;
	const shc_interface *interfaces;

	struct { uint32_t offset, size; } push_constants;
	struct { uint32_t workgroup_size[3], shared_bytes; } compute;
	struct {
		uint32_t input, output, max_vertices, instances, capture_strides[4], split_outputs;
		struct { uint32_t resource, counter, unit; } capture_targets[4];
	} geometry;
	struct { uint32_t domain, spacing, output, input_points, output_points; } tessellation;
	struct { uint32_t output, max_vertices, max_primitives, payload_bytes; } mesh;
	struct { uint32_t least, most, preferred; } subgroup_size;
} shc_reflection;

/* Opening. */

typedef struct shc_device {
	uint32_t vulkan;        /* the minor version: 3 for Vulkan 1.3 */
	uint64_t features;      /* the SHC_FEATURE_ bits that are enabled */
	const char *translator; /* NULL, unless you bind as another translator does */
	/* By SHC_LIMIT_, from shc_vulkan_limits. Those left at 0 are taken to be Direct3D 11's. */
	uint32_t limits[SHC_LIMIT_COUNT];
	uint64_t more_features; /* the SHC_MORE_FEATURE_ bits that are enabled */
} shc_device;

typedef struct shc_bytes { const uint8_t *data; size_t size; } shc_bytes;

typedef struct shc_cache {
	const char *game, *profile, *translator; /* UTF-8 */
	size_t entry_count, pipeline_count;
	uint64_t revision; /* keep it once the pipelines are built; see shc_next_pipeline */
	char error[160]; /* why it did not open */

	/* Private. */
	shc_bytes mapping, buckets, entries, blobs, pipelines;
	uint32_t vulkan, limits[SHC_LIMIT_COUNT];
	uint64_t features, more_features;
} shc_cache;

/* Maps a file, whose path is in UTF-8, and checks its header. The file may be replaced while
 * it is open, as pull does, but not overwritten in place. A cache that failed to open
 * misses every lookup, and need not be closed. */
shc_status shc_open(shc_cache *cache, const char *path, const shc_device *device);

/* The same for a file in memory, at any alignment, which must outlive the cache. */
shc_status shc_open_memory(shc_cache *cache, const void *data, size_t size, const shc_device *device);

/* After this, its entries still have their reflection, but cannot be decoded. */
void shc_close(shc_cache *cache);

#ifdef VK_VERSION_1_3
/* Returns the SHC_FEATURE_ bits in a pNext chain: call it on the VkPhysicalDeviceFeatures2
 * that you enabled and on the VkPhysicalDeviceProperties2 that you queried. It reads the
 * VulkanNN structures and those of extensions that are not core. Add for yourself the bits
 * that are named after an extension, and those of subgroup operations that only some stages
 * have. Include vulkan.h first, also where this header is implemented. */
uint64_t shc_vulkan_features(const void *chain);
/* The same for the SHC_MORE_FEATURE_ bits. */
uint64_t shc_vulkan_more_features(const void *chain);

/* Sets a device's limits from the properties that you queried. If you use transform feedback,
 * have VkPhysicalDeviceTransformFeedbackPropertiesEXT in their chain. */
void shc_vulkan_limits(shc_device *device, const VkPhysicalDeviceProperties2 *properties);
#endif

/* Returns Vulkan's name for an SHC_LIMIT_. */
const char *shc_limit_name(uint32_t limit);

/* Looking up. */

/* A console's state at one draw. Either callback may be NULL, and then knows nothing.
 *
 * Answer SHC_KEY_CLIENT_BINDS with the SHC_BINDS_ bits of what you can bind, and know all 32 bits.
 *
 * A hull or geometry shader may have a partner: the PS4's copy shader, or the PS5's back half.
 * Word n of SHC_KEY_PARTNER_ID is bytes 4n to 4n + 3 of the partner's shc_shader_id, read as a
 * little-endian number. Word n of SHC_KEY_PARTNER_CODE is word n of the same code; return a mask
 * of 0 past its end. Only a logged miss reads the code, up to SHC_MAX_PARTNER_WORDS. For a copy
 * shader, SHC_KEY_PARTNER_RSRC2 is its PGM_RSRC2, and its user data follows the shader's own, from
 * user_data[SHC_PARTNER_USER_DATA]. */
typedef struct shc_live {
	void *user;
	/* Gives a word of state by its SHC_KEY_ and index; returns the mask of the bits it knows. */
	uint32_t (*state)(void *user, uint32_t key, uint32_t index, uint32_t *value);
	/* Gives the word of guest memory at an aligned address; returns 0 if that is unmapped. */
	int (*read)(void *user, uint64_t address, uint32_t *word);
	const uint32_t *user_data;
	size_t user_data_count;
	uint64_t code_address;
} shc_live;

typedef struct shc_query {
	uint8_t shader[32];   /* from shc_shader_id */
	uint32_t isa, stage;  /* 0 matches any */
	const shc_live *live; /* NULL for DXBC */
} shc_query;

/* The details of a status. Only those that it names are set. */
typedef struct shc_miss {
	uint32_t vulkan;
	uint64_t features, more_features;
	shc_guard guard;
	uint32_t live_value; /* the guard's bits of the live word */
	int live_unknown;    /* the live state did not give them all */
	uint64_t address;
	uint32_t limit, needed, allowed;
} shc_miss;

typedef struct shc_entry {
	shc_reflection reflection; /* empty for another translator's module */
	uint32_t *values;          /* of the expressions, as of the last match */
	shc_bytes module;          /* compressed; entries that share a module have the same data */
	shc_miss miss;

	/* Private. */
	shc_bytes files;
	void *memory;
	size_t capacity;
} shc_entry;

/* Computes a shader's id, which is the SHA-256 of its bytes. */
void shc_shader_id(const void *code, size_t size, uint8_t id[32]);

/* Finds the first entry of a shader that fits the device and the live state. */
shc_status shc_lookup(const shc_cache *cache, const shc_query *query, shc_entry *entry);

/* Checks an entry against the state of a later draw, and renews its values. This is much
 * cheaper than a lookup. If it fails, a lookup may find another entry that fits. */
shc_status shc_match(shc_entry *entry, const shc_live *live);

void shc_entry_free(shc_entry *entry);

/* Finds a file that another translator wrote beside its SPIR-V. */
shc_status shc_file(const shc_entry *entry, const char *name, shc_bytes *content);

typedef struct shc_decoder {
	uint32_t *spirv;   /* valid until the next call */
	size_t spirv_size; /* in bytes */
	int linked;        /* linking changed it, so it is no longer the module that entries share */

	/* Private. */
	void *zstd, *packed;
	size_t spirv_capacity, packed_capacity;
} shc_decoder;

/* Decompresses an entry's module. */
shc_status shc_decode(shc_decoder *decoder, const shc_entry *entry);

/* Fits the module just decoded to the stage before it in a pipeline: what it reads and that stage
 * lacks becomes zero. Call it for every stage but the first. It seldom changes anything. */
shc_status shc_link_stage(shc_decoder *decoder, const shc_reflection *before, const shc_reflection *own);

/* The same without the module's own reflection. That is SHC_NEEDS_REFLECTION after a mesh shader. */
shc_status shc_link(shc_decoder *decoder, const shc_reflection *before);

void shc_decoder_free(shc_decoder *decoder);

/* Binding a console's module, after a lookup or a match that succeeded. */

/* Gives the guest's V#, T# or S# for one of reflection.resources. */
void shc_descriptor(const shc_entry *entry, uint32_t resource, uint32_t descriptor[8]);

/* For a resource that is a table, shc_descriptor gives a V#, whose word 2 counts the records. This
 * gives the T# or S# in one of them. It returns 0 if that is unmapped, and no draw reads it. */
int shc_table_record(const shc_entry *entry, const shc_live *live, uint32_t resource, uint32_t record, uint32_t descriptor[8]);

/* Gives the guest memory that a V# covers. */
void shc_buffer_range(uint32_t isa, const uint32_t descriptor[8], uint64_t *address, uint64_t *size);

/* Returns the SHC_NUMBER_ of the format in word 1 of a T#. */
uint32_t shc_image_number(uint32_t isa, uint32_t word1);

/* Returns the size of the flat table in bytes, and fills it unless it is NULL. For each
 * resource, offsets has the byte of its bound range at which it starts; NULL says 0. */
size_t shc_fill_table(const shc_entry *entry, const uint32_t *offsets, uint32_t *table);

/* Returns whether you may bind just the range of a resource that is a buffer, and leave its bounds
 * to a device that has robustBufferAccess2. */
int shc_fits_exactly(const shc_entry *entry, uint32_t resource);

/* Returns the value, for this draw, of a specialisation constant that is about a descriptor, and
 * the default of any other. For each resource, exact says that you have bound it so; NULL says none. */
uint32_t shc_descriptor_constant(const shc_entry *entry, const shc_spec_constant *constant, const uint8_t *exact);

/* A PS4 fetch shader, as the words of state that guards ask about. */
typedef struct shc_fetch {
	uint32_t code_words; /* SHC_KEY_FETCH_CODE is the code's own words, up to its return */
	int plain;           /* it only loads attributes, so that the next two are known */
	uint32_t count;      /* SHC_KEY_FETCH_COUNT */
	uint32_t attributes[SHC_MAX_FETCH_WORDS / 2]; /* SHC_KEY_FETCH_ATTRIBUTE */
} shc_fetch;

/* Reads a fetch shader, and returns 0 if it has no return within size bytes. */
int shc_parse_fetch(const void *code, size_t size, shc_fetch *fetch);

/* Pipelines. The fields are those of docs/reference/pipelines.md, and enumerations have Vulkan's values.
 * One that you fill starts as all zeros. */

typedef struct shc_stage {
	uint32_t stage; /* an SHC_STAGE_ */
	uint8_t shader[32];
	uint32_t subgroup_size, full_subgroups;
	uint32_t constant_count;
	shc_constant constants[SHC_MAX_CONSTANTS];

	/* Private: which of a console shader's entries it is. This points into the cache. */
	shc_bytes state;
} shc_stage;

typedef struct shc_pipeline {
	uint32_t robustness; /* SHC_ROBUST_ bits */
	shc_layout layout;
	uint32_t stage_count, vertex_binding_count, attribute_count, target_count;
	shc_stage stages[SHC_MAX_STAGES];
	shc_vertex_binding vertex_bindings[SHC_MAX_VERTEX_BINDINGS];
	shc_attribute attributes[SHC_MAX_ATTRIBUTES];
	shc_target targets[SHC_MAX_TARGETS];
	uint64_t dynamic; /* bits from shc_dynamic_bit */
	shc_fixed fixed;
} shc_pipeline;

/* Returns a VkDynamicState's bit, or 0 if it has none. Viewports and scissors need none. */
uint64_t shc_dynamic_bit(uint32_t state);

/* Gives the VkDynamicState values to create a pipeline with, and returns their count. */
uint32_t shc_dynamic_states(const shc_pipeline *pipeline, uint32_t states[SHC_MAX_DYNAMIC_STATES]);

/* Gives the next pipeline to build, those used earliest and most widely first, and allocates
 * nothing. *position starts at 0. It leaves out those that the file had, with the same modules,
 * at the earlier cache.revision `since`; with 0, or a revision that this file does not follow,
 * it gives them all. SHC_NOT_FOUND is the end. SHC_DAMAGED costs one pipeline: call it again. */
shc_status shc_next_pipeline(const shc_cache *cache, uint64_t since, size_t *position, shc_pipeline *pipeline);

/* Finds the entry for a stage of such a pipeline. Its values are 0 until shc_match. */
shc_status shc_lookup_stage(const shc_cache *cache, const shc_stage *stage, shc_entry *entry);

/* The play log: docs/reference/play-logs.md. Any number of threads may share one. Each function takes
 * a NULL log, and then does nothing; and a NULL cache, which misses. */

typedef struct shc_log shc_log;

/* A field of 0 means its default. */
typedef struct shc_log_limits {
	size_t buffer_bytes; /* of records that wait for a flush; 16 MiB */
	uint64_t file_bytes; /* 256 MiB */
} shc_log_limits;

/* Starts a run at the end of a log, whose path is in UTF-8, creating it if need be. The limits
 * may be NULL. If it fails, *log is NULL. */
shc_status shc_log_open(shc_log **log, const char *path, const shc_log_limits *limits);

/* Records why a query misses, with the shader's code and the state that a translation needs.
 * It ignores a query that hits, and a repeat. It only copies to memory. */
void shc_log_miss(shc_log *log, const shc_cache *cache, const shc_query *query, const void *code, size_t size);

/* Records a pipeline's first use in this run, and ignores a repeat. Call it then even if the
 * pipeline was built from the cache's list. For console shaders, live has each stage's state, in
 * the order of the stages; for DXBC it is NULL. It only copies to memory. */
void shc_log_pipeline(shc_log *log, const shc_cache *cache, const shc_pipeline *pipeline, const shc_live *const *live);

/* Writes what is waiting. Call it a few times a second, from a thread that may wait for a disk. */
shc_status shc_log_flush(shc_log *log);

/* Counts the times that a record was lost to a limit or a failed write. */
uint64_t shc_log_dropped(shc_log *log);

/* Flushes and frees the log, which no other thread may be using. */
shc_status shc_log_close(shc_log *log);

#ifdef __cplusplus
}
#endif
#endif /* SHADERCACHE_H */

#if defined(SHADERCACHE_IMPLEMENTATION) && !defined(SHADERCACHE_IMPLEMENTED)
#define SHADERCACHE_IMPLEMENTED

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zstd.h>

#ifdef _WIN32
#include <share.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

#define SHC_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)
#define SHC_ENTRY_SIZE 64
#define SHC_PIPELINE_SIZE 20

const char *shc_status_text(shc_status status) {
	switch (status) {
	case SHC_OK: return "found";
	case SHC_NOT_FOUND: return "the shader is not in the cache";
	case SHC_DAMAGED: return "the cache is damaged";
	case SHC_OLD_VULKAN: return "the module needs a newer Vulkan";
	case SHC_MISSING_FEATURES: return "the module needs a feature that the device lacks";
	case SHC_GUARD_FAILED: return "the module was made for other state";
	case SHC_UNREADABLE: return "guest memory cannot be read";
	case SHC_NO_MEMORY: return "out of memory";
	case SHC_CANNOT_OPEN: return "the cache cannot be opened";
	case SHC_NOT_A_CACHE: return "not a shadercache cache file";
	case SHC_WRONG_VERSION: return "the cache needs another version of its reader";
	case SHC_WRONG_TRANSLATOR: return "the cache is from another translator";
	case SHC_NOT_A_LOG: return "the file is not a play log of this version";
	case SHC_LOG_FAILED: return "the play log cannot be written";
	case SHC_OVER_LIMIT: return "the module passes a limit of the device";
	case SHC_NEEDS_REFLECTION: return "a stage after a mesh shader must be linked by shc_link_stage";
	}
	return "unknown status";
}

#define SHC_ROW(NAME, member, by_default) {#member, by_default},
static const struct { const char *name; uint32_t by_default; } shc_limit_table[SHC_LIMIT_COUNT] = {SHC_CORE_LIMITS(SHC_ROW) SHC_CAPTURE_LIMITS(SHC_ROW)};
#undef SHC_ROW

const char *shc_limit_name(uint32_t limit) { return limit < SHC_LIMIT_COUNT ? shc_limit_table[limit].name : "unknown"; }

/* ---- Bytes and hashes ---- */

static uint32_t shc_le32(const uint8_t *p) {
	return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static uint32_t shc_be32(const uint8_t *p) {
	return (uint32_t)p[3] | (uint32_t)p[2] << 8 | (uint32_t)p[1] << 16 | (uint32_t)p[0] << 24;
}

static uint64_t shc_le64(const uint8_t *p) { return shc_le32(p) | (uint64_t)shc_le32(p + 4) << 32; }
static uint64_t shc_rotl64(uint64_t x, int n) { return x << n | x >> (64 - n); }
static uint32_t shc_rotr32(uint32_t x, int n) { return x >> n | x << (32 - n); }

static void shc_store(uint8_t *p, uint64_t number, size_t size) {
	for (size_t i = 0; i < size; i++) p[i] = (uint8_t)(number >> 8 * i);
}

/* XXH64 with seed 0. libzstd has one, but does not export it. */
static uint64_t shc_xxh64(const uint8_t *p, size_t size) {
	const uint64_t p1 = UINT64_C(0x9E3779B185EBCA87), p2 = UINT64_C(0xC2B2AE3D27D4EB4F), p3 = UINT64_C(0x165667B19E3779F9),
	               p4 = UINT64_C(0x85EBCA77C2B2AE63), p5 = UINT64_C(0x27D4EB2F165667C5);
	uint64_t h = p5;
	size_t left = size;
	if (size >= 32) {
		uint64_t lanes[4] = {p1 + p2, p2, 0, 0 - p1};
		for (; left >= 32; left -= 32)
			for (int i = 0; i < 4; i++, p += 8) lanes[i] = shc_rotl64(lanes[i] + shc_le64(p) * p2, 31) * p1;
		h = shc_rotl64(lanes[0], 1) + shc_rotl64(lanes[1], 7) + shc_rotl64(lanes[2], 12) + shc_rotl64(lanes[3], 18);
		for (int i = 0; i < 4; i++) h = (h ^ shc_rotl64(lanes[i] * p2, 31) * p1) * p1 + p4;
	}
	h += size;
	for (; left >= 8; left -= 8, p += 8) h = shc_rotl64(h ^ shc_rotl64(shc_le64(p) * p2, 31) * p1, 27) * p1 + p4;
	for (; left >= 4; left -= 4, p += 4) h = shc_rotl64(h ^ shc_le32(p) * p1, 23) * p2 + p3;
	for (; left >= 1; left -= 1, p += 1) h = shc_rotl64(h ^ *p * p5, 11) * p1;
	h = (h ^ h >> 33) * p2;
	h = (h ^ h >> 29) * p3;
	return h ^ h >> 32;
}

static void shc_sha256_block(uint32_t state[8], const uint8_t *block) {
	static const uint32_t k[64] = {
		0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
		0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
		0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
		0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
		0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
		0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
		0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
		0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
	};
	uint32_t w[64];
	uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
	for (int i = 0; i < 16; i++) w[i] = shc_be32(block + 4 * i);
	for (int i = 16; i < 64; i++) {
		uint32_t x = w[i - 15], y = w[i - 2];
		w[i] = w[i - 16] + w[i - 7] + (shc_rotr32(x, 7) ^ shc_rotr32(x, 18) ^ x >> 3) + (shc_rotr32(y, 17) ^ shc_rotr32(y, 19) ^ y >> 10);
	}
	for (int i = 0; i < 64; i++) {
		uint32_t t1 = h + (shc_rotr32(e, 6) ^ shc_rotr32(e, 11) ^ shc_rotr32(e, 25)) + (g ^ (e & (f ^ g))) + k[i] + w[i];
		uint32_t t2 = (shc_rotr32(a, 2) ^ shc_rotr32(a, 13) ^ shc_rotr32(a, 22)) + ((a & b) | (c & (a | b)));
		h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
	}
	state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

void shc_shader_id(const void *code, size_t size, uint8_t id[32]) {
	uint32_t state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
	const uint8_t *bytes = (const uint8_t *)code;
	uint8_t tail[128] = {0};
	size_t rest = size % 64, tail_size = rest < 56 ? 64 : 128;
	for (size_t at = 0; at < size - rest; at += 64) shc_sha256_block(state, bytes + at);
	if (rest) memcpy(tail, bytes + (size - rest), rest);
	tail[rest] = 0x80;
	for (size_t i = 0; i < 8; i++) tail[tail_size - 1 - i] = (uint8_t)((uint64_t)size * 8 >> 8 * i);
	for (size_t at = 0; at < tail_size; at += 64) shc_sha256_block(state, tail + at);
	for (int i = 0; i < 32; i++) id[i] = (uint8_t)(state[i / 4] >> (24 - i % 4 * 8));
}

/* Finds the bytes that follow their own 32-bit length. */
static int shc_sized(shc_bytes in, uint64_t at, shc_bytes *out) {
	if (at > in.size || in.size - at < 4 || shc_le32(in.data + at) > in.size - at - 4) return 0;
	out->size = shc_le32(in.data + at);
	out->data = in.data + at + 4;
	return 1;
}

/* Makes room for size bytes, and does not keep the old ones. */
static void *shc_reserve(void *memory, size_t *capacity, uint64_t size) {
	if (memory && size <= *capacity) return memory;
	free(memory);
	size += size / 4 + 64;
	memory = size == (size_t)size ? malloc((size_t)size) : NULL;
	*capacity = memory ? (size_t)size : 0;
	return memory;
}

/* A text grows as it is written. Once that fails it stays bad, and takes nothing. */
typedef struct shc_text { uint8_t *data; size_t size, capacity; int bad; } shc_text;

static void shc_put(shc_text *t, const void *data, size_t size) {
	if (!t->bad && size > t->capacity - t->size) {
		size_t capacity = 2 * (t->size + size) + 1024;
		void *grown = realloc(t->data, capacity);
		if (grown) t->data = (uint8_t *)grown, t->capacity = capacity;
		t->bad = !grown;
	}
	if (!t->bad && size > 0) memcpy(t->data + t->size, data, size), t->size += size;
}

/* A cursor reads LEB128 numbers. After a fault it stays bad, and gives zeros. */
typedef struct shc_cursor { const uint8_t *at, *end; int bad; } shc_cursor;

static uint64_t shc_long_number(shc_cursor *c, uint64_t most) {
	uint64_t value = 0;
	for (int shift = 0; c->at < c->end && (shift < 63 || *c->at < 2); shift += 7) {
		value |= (uint64_t)(*c->at & 127) << shift;
		if (*c->at++ < 128) {
			if (value <= most) return value;
			break;
		}
	}
	c->bad = 1, c->at = c->end;
	return 0;
}

static inline uint64_t shc_number(shc_cursor *c, uint64_t most) {
	return c->at < c->end && *c->at < 128 && *c->at <= most ? *c->at++ : shc_long_number(c, most);
}

static uint32_t shc_u8(shc_cursor *c) { return (uint32_t)shc_number(c, UINT8_MAX); }
static uint32_t shc_u32(shc_cursor *c) { return (uint32_t)shc_number(c, UINT32_MAX); }

/* Both words of features are one number of up to 128 bits. */
static void shc_read_features(shc_cursor *c, shc_reflection *r) {
	r->features = r->more_features = 0;
	for (unsigned shift = 0; c->at < c->end; shift += 7) {
		uint64_t byte = *c->at++, group = byte & 127;
		if (shift == 126 && byte > 3) break;
		if (shift < 64) r->features |= group << shift;
		if (shift >= 63) r->more_features |= shift == 63 ? group >> 1 : group << (shift - 64);
		if (byte < 128) return;
	}
	c->bad = 1, c->at = c->end;
}

/* ---- The file: docs/reference/cache-file.md ---- */

static shc_status shc_refuse(shc_cache *cache, shc_status status, const char *detail) {
	snprintf(cache->error, sizeof cache->error, "%s%s%.100s", shc_status_text(status), *detail ? ": " : "", detail);
	return status;
}

static shc_status shc_refuse_version(shc_cache *cache, const char *what, uint32_t found, int known) {
	snprintf(cache->error, sizeof cache->error, "the cache has %s version %lu, and this reader knows version %d",
	         what, (unsigned long)found, known);
	return SHC_WRONG_VERSION;
}

shc_status shc_open_memory(shc_cache *cache, const void *data, size_t size, const shc_device *device) {
	const uint8_t *file = (const uint8_t *)data;
	shc_bytes sections[5] = {{NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}, {NULL, 0}};
	const char *names[3];
	memset(cache, 0, sizeof *cache);
	if (size < 8 || memcmp(file, "SHCACHE\x1A", 8) != 0) return shc_refuse(cache, SHC_NOT_A_CACHE, "");
	if (size < 32) return shc_refuse(cache, SHC_DAMAGED, "it is truncated");
	if (shc_le32(file + 8) != SHC_FORMAT) return shc_refuse_version(cache, "format", shc_le32(file + 8), SHC_FORMAT);
	if (shc_le32(file + 16) > 64 || shc_le32(file + 20) > 4096) return shc_refuse(cache, SHC_DAMAGED, "its header is too long");

	size_t names_at = 32 + 24 * (size_t)shc_le32(file + 16), end = names_at + shc_le32(file + 20);
	if (size < end + 8 || shc_xxh64(file, end) != shc_le64(file + end))
		return shc_refuse(cache, SHC_DAMAGED, "its header fails its checksum");
	for (size_t i = 0, at = names_at; i < 3; at += strlen(names[i++]) + 1) {
		if (!memchr(file + at, 0, end - at)) return shc_refuse(cache, SHC_DAMAGED, "its header lacks a name");
		names[i] = (const char *)file + at;
	}
	for (size_t at = 32; at < names_at; at += 24) {
		uint64_t kind = shc_le64(file + at), offset = shc_le64(file + at + 8), length = shc_le64(file + at + 16);
		if (offset > size || length > size - offset) return shc_refuse(cache, SHC_DAMAGED, "it is truncated");
		if (kind < 5) sections[kind].data = file + offset, sections[kind].size = (size_t)length;
	}
	if (sections[1].size < 8) return shc_refuse(cache, SHC_DAMAGED, "it has no table");
	if (strcmp(names[2], device->translator ? device->translator : "") != 0)
		return shc_refuse(cache, SHC_WRONG_TRANSLATOR, *names[2] ? names[2] : "shadercache");
	if (!*names[2] && shc_le32(file + 12) != SHC_CONTRACT) return shc_refuse_version(cache, "contract", shc_le32(file + 12), SHC_CONTRACT);

	cache->game = names[0], cache->profile = names[1], cache->translator = names[2];
	cache->buckets = sections[1], cache->entries = sections[2], cache->blobs = sections[3];
	cache->entry_count = cache->entries.size / SHC_ENTRY_SIZE;
	cache->pipelines = sections[4], cache->pipeline_count = sections[4].size / SHC_PIPELINE_SIZE, cache->revision = shc_le64(file + 24);
	cache->vulkan = device->vulkan, cache->features = device->features, cache->more_features = device->more_features;
	for (int i = 0; i < SHC_LIMIT_COUNT; i++) cache->limits[i] = device->limits[i] ? device->limits[i] : shc_limit_table[i].by_default;
	return SHC_OK;
}

#ifdef _WIN32
static wchar_t *shc_widen(const char *path) {
	int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
	wchar_t *wide = (wchar_t *)calloc((size_t)length + 1, sizeof *wide);
	if (wide) MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
	return wide;
}

/* shc_map returns 0, or an errno. */
static int shc_map(const char *path, shc_bytes *mapping) {
	wchar_t *wide = shc_widen(path);
	LARGE_INTEGER size;
	int fault = 0;
	if (!wide) return ENOMEM;
	/* FILE_SHARE_DELETE is what lets pull move the file aside. */
	HANDLE file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
	DWORD why = GetLastError();
	free(wide);
	if (file == INVALID_HANDLE_VALUE) return why == ERROR_FILE_NOT_FOUND || why == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
	if (!GetFileSizeEx(file, &size) || (uint64_t)size.QuadPart != (size_t)size.QuadPart) {
		fault = EFBIG;
	} else if (size.QuadPart > 0) {
		HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
		mapping->data = section ? (const uint8_t *)MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0) : NULL;
		mapping->size = (size_t)size.QuadPart;
		fault = mapping->data ? 0 : ENOMEM;
		if (section) CloseHandle(section);
	}
	CloseHandle(file);
	return fault;
}

static void shc_unmap(shc_bytes mapping) {
	if (mapping.data) UnmapViewOfFile(mapping.data);
}
#else
static int shc_map(const char *path, shc_bytes *mapping) {
	struct stat info;
	int file = open(path, O_RDONLY), fault = 0;
	if (file < 0) return errno;
	if (fstat(file, &info) != 0) {
		fault = errno;
	} else if (S_ISDIR(info.st_mode)) {
		fault = EISDIR;
	} else if ((uint64_t)info.st_size != (size_t)info.st_size) {
		fault = EFBIG;
	} else if (info.st_size > 0) {
		void *data = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_SHARED, file, 0);
		if (data == MAP_FAILED) fault = errno;
		else mapping->data = (const uint8_t *)data, mapping->size = (size_t)info.st_size;
	}
	close(file);
	return fault;
}

static void shc_unmap(shc_bytes mapping) {
	if (mapping.data) munmap((void *)(uintptr_t)mapping.data, mapping.size);
}
#endif

shc_status shc_open(shc_cache *cache, const char *path, const shc_device *device) {
	shc_bytes mapping = {NULL, 0};
	int fault = shc_map(path, &mapping);
	if (fault == ENOENT) { /* pull may be swapping the file */
		size_t size = strlen(path) + sizeof SHC_STANDBY_SUFFIX;
		char *standby = (char *)malloc(size);
		if (standby) snprintf(standby, size, "%s%s", path, SHC_STANDBY_SUFFIX);
		fault = standby && shc_map(standby, &mapping) == 0 ? 0 : shc_map(path, &mapping);
		free(standby);
	}
	memset(cache, 0, sizeof *cache);
	if (fault) return shc_refuse(cache, SHC_CANNOT_OPEN, strerror(fault));
	shc_status status = shc_open_memory(cache, mapping.data, mapping.size, device);
	if (status == SHC_OK) cache->mapping = mapping;
	else shc_unmap(mapping);
	return status;
}

void shc_close(shc_cache *cache) {
	shc_unmap(cache->mapping);
	memset(cache, 0, sizeof *cache);
}

/* Finds an entry's reflection, module and files, and checks its checksum. */
static int shc_read_record(const shc_cache *cache, const uint8_t *record, shc_bytes parts[3]) {
	uint8_t text[56 + 3 * 8];
	memcpy(text, record, 56);
	for (int i = 0; i < 3; i++) {
		uint64_t position = shc_le64(record + 32 + 8 * i), hash = 0;
		parts[i].data = record, parts[i].size = 0;
		if (position != 0) {
			if (!shc_sized(cache->blobs, position - 1, &parts[i])) return 0;
			hash = shc_xxh64(parts[i].data, parts[i].size);
		}
		shc_store(text + 56 + 8 * i, hash, 8);
	}
	return shc_xxh64(text, sizeof text) == shc_le64(record + 56);
}

shc_status shc_file(const shc_entry *entry, const char *name, shc_bytes *content) {
	for (shc_bytes rest = entry->files; rest.size > 0;) {
		const uint8_t *name_end = (const uint8_t *)memchr(rest.data, 0, rest.size);
		if (!name_end || !shc_sized(rest, (uint64_t)(name_end + 1 - rest.data), content)) return SHC_DAMAGED;
		if (strcmp((const char *)rest.data, name) == 0) return SHC_OK;
		rest.size -= (size_t)(content->data + content->size - rest.data);
		rest.data = content->data + content->size;
	}
	return SHC_NOT_FOUND;
}

/* ---- Reflection: docs/reference/reflection-format.md ---- */

/* Lists and names are cut from one block, which is large enough for any reflection of its
 * size: no record takes more than SHC_GROWTH times its bytes, padding included. */
#define SHC_GROWTH 8
typedef struct shc_parser { shc_cursor in; char *spare; } shc_parser;

static void *shc_take(shc_parser *p, size_t size) {
	void *taken = p->spare;
	p->spare += (size + 7) / 8 * 8;
	return taken;
}

/* Starts a list whose records have some fields, of a byte each at least. */
static void *shc_list(shc_parser *p, uint32_t *count, size_t fields, size_t size) {
	*count = shc_u32(&p->in);
	if (*count > (size_t)(p->in.end - p->in.at) / fields) *count = 0, p->in.bad = 1, p->in.at = p->in.end;
	return shc_take(p, *count * size);
}

/* Reads a record that is all uint32_t. Its shape has a letter for each field: b for 8
 * bits, w for 32, and f for a binding's four flags. */
static void shc_record(shc_parser *p, void *record, const char *shape) {
	for (size_t i = 0; shape[i]; i++) {
		uint32_t field = (uint32_t)shc_number(&p->in, shape[i] == 'w' ? UINT32_MAX : shape[i] == 'b' ? UINT8_MAX : 15);
		memcpy((char *)record + 4 * i, &field, 4);
	}
}

static const void *shc_records(shc_parser *p, uint32_t *count, const char *shape) {
	size_t fields = strlen(shape);
	char *list = (char *)shc_list(p, count, fields, 4 * fields);
	for (size_t i = 0; i < *count; i++) shc_record(p, list + 4 * fields * i, shape);
	return list;
}

static const shc_variable *shc_variables(shc_parser *p, uint32_t *count) {
	shc_cursor *c = &p->in;
	shc_variable *list = (shc_variable *)shc_list(p, count, 11, sizeof *list);
	for (shc_variable *v = list; v < list + *count && !c->bad; v++) {
		size_t length = shc_u32(c);
		if (length > (size_t)(c->end - c->at)) length = 0, c->bad = 1, c->at = c->end;
		char *semantic = (char *)memcpy(shc_take(p, length + 1), c->at, length);
		semantic[length] = 0, c->at += length;
		v->semantic = semantic, v->semantic_index = shc_u32(c), v->guest_register = (int32_t)(shc_u32(c) - 1);
		v->mask = shc_u8(c), v->type = shc_u8(c), v->location = (int32_t)(shc_u32(c) - 1);
		v->builtin = shc_u8(c), v->interpolation = shc_u8(c), v->patch = (uint32_t)shc_number(c, 1);
		v->stream = shc_u8(c), v->capture_offset = shc_u32(c);
	}
	return list;
}

static int shc_of_expression(uint32_t key) { return key == SHC_KEY_DESCRIPTOR || key == SHC_KEY_IMAGE_NUMBER; }
static uint32_t shc_resource_words(uint32_t kind) { return kind == SHC_RESOURCE_IMAGE ? 8 : 4; }

/* Checks every position that evaluating and binding will follow. */
static int shc_references_hold(const shc_reflection *r) {
	int ok = 1;
	for (uint32_t i = 0; i < r->expression_count; i++) {
		const shc_expression *e = &r->expressions[i];
		ok &= e->op < SHC_EXPR_LIMIT && (e->op >= SHC_EXPR_SELECT ? e->c < i : e->c == 0);
		ok &= e->op >= SHC_EXPR_LOAD ? e->a < i && e->b < i : e->a == 0 && e->b == 0;
	}
	for (uint32_t i = 0; i < r->guard_count; i++) {
		const shc_guard *g = &r->guards[i];
		ok &= g->key < SHC_KEY_LIMIT && (!shc_of_expression(g->key) || g->index < r->expression_count);
	}
	for (uint32_t i = 0; i < r->resource_count; i++) {
		const shc_resource *resource = &r->resources[i];
		ok &= resource->kind < SHC_RESOURCE_LIMIT;
		for (uint32_t n = 0; n < 8; n++) ok &= resource->words[n] < (n < shc_resource_words(resource->kind) ? r->expression_count : 1);
	}
	for (uint32_t i = 0; i < r->table_count; i++) {
		const shc_table_word *w = &r->table[i];
		ok &= w->source < SHC_SOURCE_LIMIT && w->word < SHC_LAYOUT_WORDS && w->index < (w->source == SHC_SOURCE_EXPRESSION ? r->expression_count : r->resource_count);
	}
	for (uint32_t i = 0; i < r->binding_count; i++) {
		const shc_binding *b = &r->bindings[i];
		ok &= b->origin < SHC_ORIGIN_GUEST_BUFFER || b->origin > SHC_ORIGIN_GUEST_SAMPLER || b->guest_register < r->resource_count;
	}
	for (uint32_t i = 0; i < 4; i++) ok &= !r->geometry.capture_targets[i].unit || r->geometry.capture_targets[i].resource < r->resource_count;
	return ok;
}

static shc_status shc_parse_reflection(shc_entry *entry, shc_bytes data) {
	shc_reflection *r = &entry->reflection;
	if (data.size == 0 || data.data[0] != SHC_REFLECTION_FORMAT) return SHC_DAMAGED;
	entry->memory = shc_reserve(entry->memory, &entry->capacity, (uint64_t)data.size * SHC_GROWTH + 128);
	if (!entry->memory) return SHC_NO_MEMORY;

	memset(r, 0, sizeof *r); /* the groups that are absent */
	shc_parser parser = {{data.data + 1, data.data + data.size, 0}, (char *)entry->memory}, *p = &parser;
	shc_cursor *c = &parser.in;
	r->contract = shc_u32(c), r->isa = shc_u8(c), r->stage = shc_u8(c), r->vulkan = shc_u8(c);
	shc_read_features(c, r);
	r->expressions = (const shc_expression *)shc_records(p, &r->expression_count, "bwwww");
	entry->values = (uint32_t *)shc_take(p, 5 * (size_t)r->expression_count); /* see shc_absent */
	r->guards = (const shc_guard *)shc_records(p, &r->guard_count, "bwww");
	r->resources = (const shc_resource *)shc_records(p, &r->resource_count, "bwwwwwwww");
	r->table = (const shc_table_word *)shc_records(p, &r->table_count, "bwb");
	r->bindings = (const shc_binding *)shc_records(p, &r->binding_count, "wwwwbwwbbfwwbw");
	r->inputs = shc_variables(p, &r->input_count);
	r->outputs = shc_variables(p, &r->output_count);
	shc_record(p, &r->push_constants, "ww");
	r->spec_constants = (const shc_spec_constant *)shc_records(p, &r->spec_constant_count, "wbw");
	r->interfaces = (const shc_interface *)shc_records(p, &r->interface_count, "ww");
	uint32_t groups = (uint32_t)shc_number(c, 7);
	if (groups & 1) shc_record(p, &r->compute, "wwww");
	if (groups & 2) shc_record(p, &r->mesh, "bwww");
	if (groups & 4) shc_record(p, &r->subgroup_size, "www");
	uint32_t geometry_flags = (uint32_t)shc_number(c, 7);
	if (geometry_flags & 1) shc_record(p, &r->geometry, "bbwwwwww");
	r->geometry.split_outputs = geometry_flags >> 1 & 1;
	if (geometry_flags & 4) shc_record(p, r->geometry.capture_targets, "wwwwwwwwwwww");
	if (shc_number(c, 1)) shc_record(p, &r->tessellation, "bbbww");
	return !c->bad && c->at == c->end && shc_references_hold(r) ? SHC_OK : SHC_DAMAGED;
}

/* ---- Expressions and guards: docs/reference/consoles.md ---- */

static uint32_t shc_apply(uint32_t op, uint32_t a, uint32_t b, uint32_t c) {
	const uint32_t sign = UINT32_C(1) << 31;
	switch (op) {
	case SHC_EXPR_ADD: return a + b;
	case SHC_EXPR_SUB: return a - b;
	case SHC_EXPR_MUL: return a * b;
	case SHC_EXPR_MUL_HIGH: return (uint32_t)((uint64_t)a * b >> 32);
	case SHC_EXPR_AND: return a & b;
	case SHC_EXPR_OR: return a | b;
	case SHC_EXPR_XOR: return a ^ b;
	case SHC_EXPR_SHIFT_LEFT: return a << (b & 31);
	case SHC_EXPR_SHIFT_RIGHT: return a >> (b & 31);
	case SHC_EXPR_SHIFT_RIGHT_SIGNED: return a & sign ? ~(~a >> (b & 31)) : a >> (b & 31);
	case SHC_EXPR_EQUAL: return a == b;
	case SHC_EXPR_LESS: return a < b;
	case SHC_EXPR_LESS_SIGNED: return (a ^ sign) < (b ^ sign);
	default: return a ? b : c;
	}
}

static uint64_t shc_address(uint32_t low, uint32_t high) { return ((uint64_t)high << 32 | low) & SHC_ADDRESS_MASK; }

static int shc_read_descriptor(const shc_live *live, const uint32_t table[2], uint32_t record, uint32_t words, uint32_t descriptor[8]) {
	uint64_t base = shc_address(table[0], table[1]), address = base + (uint64_t)record * (table[1] >> 16 & 0x3FFF);
	int mapped = base != 0 && live && live->read;
	for (uint32_t i = 0; mapped && i < words; i++) mapped = live->read(live->user, (address + 4 * i) & (SHC_ADDRESS_MASK - 3), &descriptor[i]) != 0;
	for (uint32_t i = mapped ? words : 0; i < 8; i++) descriptor[i] = 0;
	return mapped;
}

static uint32_t shc_table_kinds(const shc_live *live, uint32_t isa, const uint32_t table[3]) {
	uint32_t kinds = 0, image[8];
	if (table[2] > UINT32_C(1) << 20) return UINT32_C(1) << 31;
	for (uint32_t i = 0; i < table[2]; i++)
		if (shc_read_descriptor(live, table, i, 4, image))
			kinds |= image[3] >> 31 << ((image[3] >> 28 & 7) + 8 * (shc_image_number(isa, image[1]) - SHC_NUMBER_F32));
	return kinds;
}

static shc_status shc_evaluate_one(shc_entry *entry, const shc_live *live, uint32_t i) {
	const shc_expression *e = &entry->reflection.expressions[i];
	uint32_t *values = entry->values;
	switch (e->op) {
	case SHC_EXPR_CONST: values[i] = e->imm; break;
	case SHC_EXPR_USER_DATA: values[i] = e->imm < live->user_data_count ? live->user_data[e->imm] : 0; break;
	case SHC_EXPR_CODE_LOW: values[i] = (uint32_t)live->code_address; break;
	case SHC_EXPR_CODE_HIGH: values[i] = (uint32_t)(live->code_address >> 32); break;
	case SHC_EXPR_LOAD: {
		uint64_t base = shc_address(values[e->a], values[e->b]), address = (base + e->imm) & (SHC_ADDRESS_MASK - 3);
		values[i] = 0;
		if (base != 0 && !(live->read && live->read(live->user, address, &values[i]))) {
			entry->miss.address = address;
			return SHC_UNREADABLE;
		}
		break;
	}
	case SHC_EXPR_TABLE_KINDS: {
		const uint32_t table[3] = {values[e->a], values[e->b], values[e->c]};
		values[i] = shc_table_kinds(live, e->imm & 0xFF, table);
		break;
	}
	default: values[i] = shc_apply(e->op, values[e->a], values[e->b], values[e->c]);
	}
	return SHC_OK;
}

/* After the values comes a flag for each, which is set if it lies behind a stale pointer. */
static uint8_t *shc_absent(const shc_entry *entry) { return (uint8_t *)(entry->values + entry->reflection.expression_count); }

static int shc_may_be_stale(const shc_reflection *r, uint32_t pointer) {
	for (const shc_guard *g = r->guards; g < r->guards + r->guard_count; g++)
		if (g->key == SHC_KEY_DESCRIPTOR && g->index == pointer && (g->mask | g->value) == 0) return 1;
	return 0;
}

static shc_status shc_evaluate(shc_entry *entry, const shc_live *live) {
	uint8_t *absent = shc_absent(entry);
	for (uint32_t i = 0; i < entry->reflection.expression_count; i++) {
		const shc_expression *e = &entry->reflection.expressions[i];
		if (e->op < SHC_EXPR_LOAD) absent[i] = 0;
		else if (e->op == SHC_EXPR_SELECT) absent[i] = absent[e->a] || absent[entry->values[e->a] ? e->b : e->c];
		else absent[i] = absent[e->a] || absent[e->b] || (e->op > SHC_EXPR_SELECT && absent[e->c]);
		if (!absent[i] && shc_evaluate_one(entry, live, i) == SHC_OK) continue;
		if (!absent[i] && !(live->read && shc_may_be_stale(&entry->reflection, e->a))) return SHC_UNREADABLE;
		absent[i] = 1, entry->values[i] = 0;
	}
	return SHC_OK;
}

static shc_status shc_check_guards(shc_entry *entry, const shc_live *live, int of_expression) {
	for (uint32_t i = 0; i < entry->reflection.guard_count; i++) {
		const shc_guard *g = &entry->reflection.guards[i];
		uint32_t word = 0, known = UINT32_MAX;
		if (shc_of_expression(g->key) != of_expression || (of_expression && shc_absent(entry)[g->index])) continue;
		if (!of_expression) known = live->state ? live->state(live->user, g->key, g->index, &word) : 0;
		else if (g->key == SHC_KEY_IMAGE_NUMBER) word = shc_image_number(entry->reflection.isa, entry->values[g->index]);
		else word = entry->values[g->index];
		if ((g->mask & ~known) != 0 || (word & g->mask) != g->value) {
			entry->miss.guard = *g, entry->miss.live_value = word & known & g->mask, entry->miss.live_unknown = (g->mask & ~known) != 0;
			return SHC_GUARD_FAILED;
		}
	}
	return SHC_OK;
}

shc_status shc_match(shc_entry *entry, const shc_live *live) {
	static const shc_live nothing = {NULL, NULL, NULL, NULL, 0, 0};
	if (!entry->module.data) return SHC_NOT_FOUND;
	if (!live) live = &nothing;
	/* Registers come first: under other registers, the expressions may follow wild pointers. */
	shc_status status = shc_check_guards(entry, live, 0);
	if (status == SHC_OK) status = shc_evaluate(entry, live);
	return status == SHC_OK ? shc_check_guards(entry, live, 1) : status;
}

void shc_descriptor(const shc_entry *entry, uint32_t resource, uint32_t descriptor[8]) {
	const shc_resource *r = &entry->reflection.resources[resource];
	for (uint32_t i = 0; i < 8; i++) descriptor[i] = i < shc_resource_words(r->kind) ? entry->values[r->words[i]] : 0;
}

int shc_table_record(const shc_entry *entry, const shc_live *live, uint32_t resource, uint32_t record, uint32_t descriptor[8]) {
	uint32_t table[8];
	shc_descriptor(entry, resource, table);
	int mapped = shc_read_descriptor(live, table, record, entry->reflection.resources[resource].kind == SHC_RESOURCE_IMAGE_TABLE ? 8 : 4, descriptor);
	descriptor[0] &= ~table[3];
	return mapped;
}

void shc_buffer_range(uint32_t isa, const uint32_t descriptor[8], uint64_t *address, uint64_t *size) {
	uint64_t stride = descriptor[1] >> 16 & 0x3FFF, records = descriptor[2];
	uint64_t group = descriptor[1] >> 31 ? 8u << (descriptor[3] >> 21 & 3) : 1; /* swizzled records interleave */
	int in_bytes = stride == 0 || (isa == SHC_ISA_RDNA2 && (descriptor[3] >> 28 & 3) == 3);
	*address = shc_address(descriptor[0], isa == SHC_ISA_GCN ? descriptor[1] & 0xFF : descriptor[1]);
	*size = in_bytes ? records : (records + group - 1) / group * group * stride;
}

uint32_t shc_image_number(uint32_t isa, uint32_t word1) {
	/* The formats with unsigned integers. Each signed one follows its twin. */
	static const uint8_t gcn[] = {4, 0}, rdna[] = {5, 11, 18, 20, 27, 34, 41, 48, 54, 60, 62, 69, 72, 75, 0};
	uint32_t format = isa == SHC_ISA_GCN ? word1 >> 26 & 15 : word1 >> 20 & 0x1FF;
	for (const uint8_t *f = isa == SHC_ISA_GCN ? gcn : rdna; *f; f++)
		if (format - *f < 2) return format == *f ? SHC_NUMBER_U32 : SHC_NUMBER_I32;
	return SHC_NUMBER_F32;
}

static uint32_t shc_float_bits(float value) {
	uint32_t bits;
	memcpy(&bits, &value, sizeof bits);
	return bits;
}

/* Words 10 and on of a buffer's layout. */
static void shc_format_layout(uint32_t isa, uint32_t word3, uint32_t *w) {
	/* By the PS4's data format: the widths of the components, and the PS5's first format that has them. */
	static const uint32_t shapes[16] = {0, 8, 16, 0x0808, 32, 0x1010, 0x0A0B0B, 0x0B0B0A, 0x0A0A0A02, 0x020A0A0A,
		0x08080808, 0x2020, 0x10101010, 0x202020, 0x20202020, 0};
	static const uint8_t first[16] = {0, 1, 7, 14, 20, 23, 30, 37, 44, 50, 56, 62, 65, 72, 75, 78};
	uint32_t code = word3 >> 12 & 127, data = code >> 3, number = code & 7;
	if (isa != SHC_ISA_GCN) {
		for (data = 15; first[data] > code;) data--;
		number = code - first[data] + ((shapes[data] & 255) == 32 ? 4 : 0);
		if (number == 6) number = 7;
	}
	uint32_t widths = shapes[data], ends = widths * 0x01010101u;
	int integer = number == 4 || number == 5;
	w[10] = ends >> 27;
	w[11] = integer || (widths & 255) == 32 ? 0 : number == 7 ? 1 : 2;
	w[12] = w[11] == 2 && number == 1 ? shc_float_bits(-1) : 0xFF800000u;
	for (uint32_t i = 0; i < 4; i++) {
		uint32_t choice = word3 >> 3 * i & 7, *c = w + 13 + 4 * i;
		uint32_t width = widths >> 8 * (choice & 3) & 255, offset = ends << 8 >> 8 * (choice & 3) & 255;
		c[0] = c[1] = 0, c[2] = shc_float_bits(1), c[3] = choice != 1 ? 0 : integer || w[11] == 2 ? 1 : w[11] == 1 ? 0x3C00 : c[2];
		if (choice < 4 || width == 0) continue;
		uint32_t ones = UINT32_MAX >> (32 - width), shift = number == 7 && width < 15 ? 15 - width : number == 6;
		c[0] = (32 - width - (offset & 7)) | (32 - width) << 8 | shift << 16 | offset >> 3 << 24;
		c[1] = number == 0 || number == 2 || number == 4 || number == 7 ? ones : UINT32_MAX, c[3] = number == 6;
		if (number < 2 || number == 6) c[2] = shc_float_bits((float)(number == 1 ? ones >> 1 : ones));
	}
}

static void shc_buffer_layout(uint32_t isa, const uint32_t d[8], uint32_t w[SHC_LAYOUT_WORDS]) {
	uint32_t stride = d[1] >> 16 & 0x3FFF, records = d[2], swizzled = d[1] >> 31, adds_lane = d[3] >> 23 & 1, mode = d[3] >> 28 & 3;
	uint32_t element = isa == SHC_ISA_GCN ? 2u << (d[3] >> 19 & 3) : 4;
	uint64_t size = (uint64_t)records * (stride ? stride : 1);
	w[0] = size > UINT32_MAX ? UINT32_MAX : (uint32_t)size, w[1] = stride;
	if (isa == SHC_ISA_GCN) {
		w[2] = stride ? records : UINT32_MAX, w[3] = stride ? stride : records;
		w[4] = stride && !adds_lane ? UINT32_MAX : w[3], w[9] = 0;
	} else {
		w[2] = mode == 3 || (mode == 2 && records) ? UINT32_MAX : records;
		w[3] = w[4] = mode == 0 ? stride : mode == 3 ? records : UINT32_MAX, w[9] = mode == 3 && swizzled;
	}
	if (w[2] == 0) w[4] = 0;
	w[5] = 63 * adds_lane, w[6] = swizzled * ((8u << (d[3] >> 21 & 3)) - 1), w[7] = 0u - element, w[8] = element - stride;
	shc_format_layout(isa, d[3], w);
}

size_t shc_fill_table(const shc_entry *entry, const uint32_t *offsets, uint32_t *table) {
	const shc_reflection *r = &entry->reflection;
	size_t words = ((size_t)r->table_count + 3) / 4 * 4;
	uint32_t descriptor[8], layout[SHC_LAYOUT_WORDS] = {0}, decoded = UINT32_MAX;
	for (size_t i = 0; table && i < words; i++) {
		const shc_table_word *w = i < r->table_count ? &r->table[i] : NULL;
		if (w && w->source == SHC_SOURCE_BUFFER_LAYOUT && w->index != decoded) {
			shc_descriptor(entry, decoded = w->index, descriptor);
			shc_buffer_layout(r->isa, descriptor, layout);
		}
		table[i] = !w                                 ? 0
			: w->source == SHC_SOURCE_EXPRESSION    ? entry->values[w->index]
			: w->source == SHC_SOURCE_BUFFER_LAYOUT ? layout[w->word]
			: offsets                               ? offsets[w->index]
			                                        : 0;
	}
	return 4 * words;
}

/* Whether a V# is neither swizzled nor adds the lane's number. */
static int shc_has_plain_records(const uint32_t d[8]) { return !(d[1] >> 31) && !(d[3] >> 23 & 1); }

int shc_fits_exactly(const shc_entry *entry, uint32_t resource) {
	const shc_reflection *r = &entry->reflection;
	const shc_binding *b = r->bindings, *end = b + r->binding_count;
	uint32_t d[8], w[SHC_LAYOUT_WORDS];
	uint64_t address, size;
	while (b < end && (b->origin != SHC_ORIGIN_GUEST_BUFFER || b->guest_register != resource)) b++;
	if (b == end || b->stride == UINT32_MAX) return 0;
	shc_descriptor(entry, resource, d);
	shc_buffer_range(r->isa, d, &address, &size);
	if (!shc_has_plain_records(d) || size == 0 || size % 4 != 0 || size > UINT32_C(1) << 31) return 0;
	shc_buffer_layout(r->isa, d, w);
	if (w[1] == 0) return w[2] == UINT32_MAX && w[3] == size;
	return w[2] == d[2] && b->stride <= w[1] && w[10] <= w[1];
}

uint32_t shc_descriptor_constant(const shc_entry *entry, const shc_spec_constant *constant, const uint8_t *exact) {
	const shc_reflection *r = &entry->reflection;
	uint32_t d[8];
	if (constant->id / 16 >= r->table_count) return constant->default_value;
	const shc_table_word *w = &r->table[constant->id / 16];
	if (constant->meaning == SHC_SPEC_ONE_LEVEL && w->source == SHC_SOURCE_EXPRESSION)
		return (entry->values[w->index] >> 12 & 15) == (entry->values[w->index] >> 16 & 15);
	int of_buffer = constant->meaning == SHC_SPEC_BUFFER_RECORDS || constant->meaning == SHC_SPEC_BUFFER_FORMAT;
	if (!of_buffer || w->source != SHC_SOURCE_BUFFER_OFFSET) return constant->default_value;
	shc_descriptor(entry, w->index, d);
	if (constant->meaning == SHC_SPEC_BUFFER_FORMAT) return (d[3] & 0x7FFFF) | UINT32_C(1) << 31;
	if (!shc_has_plain_records(d)) return 0;
	return (d[1] & 0x3FFF0000) | (exact && exact[w->index] && shc_fits_exactly(entry, w->index) ? 3u : 1u);
}

/* Whether the PS4 instruction that starts with w has a second word. */
static int shc_gcn_is_long(uint32_t w) {
	uint32_t source = w & 511;
	if (w >> 31 == 0) return source == 255 || source == 249 || source == 250 || w >> 26 == 0x10; /* VOP1, VOP2, VOPC */
	if (w >> 23 == 0x17F) return 0;                                                              /* SOPP */
	if (w >> 23 == 0x17D) return (w & 255) == 255;                                               /* SOP1 */
	if (w >> 28 == 0xB && w >> 23 != 0x17E) return w >> 23 == 0x175;                             /* SOPK */
	if (w >> 30 == 2) return (w & 255) == 255 || (w >> 8 & 255) == 255;                          /* SOP2, SOPC */
	return w >> 27 == 0x18 ? source == 255 : w >> 26 != 0x32;                                    /* SMRD; all but VINTRP */
}

int shc_parse_fetch(const void *code, size_t size, shc_fetch *fetch) {
	const uint8_t *bytes = (const uint8_t *)code;
	size_t words = size / 4 < SHC_MAX_FETCH_WORDS ? size / 4 : SHC_MAX_FETCH_WORDS;
	uint32_t loaded[128] = {0}; /* by SGPR: the slot and table of the V# that starts there, plus 1 */
	fetch->code_words = fetch->count = 0, fetch->plain = 1;
	for (size_t i = 0; i < words; i += shc_gcn_is_long(shc_le32(bytes + 4 * i)) ? 2 : 1) {
		uint32_t w = shc_le32(bytes + 4 * i);
		if ((w & 0xFF80FF00) == 0xBE802000) { /* s_setpc_b64 */
			fetch->code_words = (uint32_t)i + 1;
			return 1;
		} else if ((w & 0xFFC00103) == 0xC0800100) { /* s_load_dwordx4 of a whole slot */
			loaded[w >> 15 & 127] = (w & 255) / 4 << 8 | (w >> 9 & 63) * 2 << 16 | 1;
		} else if ((w & 0xFFF3FFFF) == 0xE0002000 && i + 1 < words) { /* buffer_load_format_* idxen */
			uint32_t operands = shc_le32(bytes + 4 * i + 4), source = loaded[(operands >> 16 & 31) * 4];
			fetch->plain &= source != 0 && (operands & 0xFFE000FC) == 0x80000000;
			fetch->attributes[fetch->count++] = (operands >> 8 & 255) | (source & ~1u) | ((w >> 18 & 3) + 1) << 24 | (operands & 3) << 28;
		} else if (w >> 16 != 0xBF8C && w >> 16 != 0xBF80) { /* not s_waitcnt or s_nop */
			fetch->plain = 0;
		}
	}
	return fetch->plain = 0;
}

/* ---- What a module needs of a device's limits: docs/reference/binding-contract.md ---- */

#define SHC_MAX_LOCATIONS 128

static uint64_t shc_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint64_t shc_saturate(uint64_t n) { return n < UINT32_MAX ? n : UINT32_MAX; }

/* The room that one side of a stage takes, for one vertex or for the patch. */
typedef struct shc_footprint {
	uint64_t locations, end; /* how many are used, and one past the highest */
	uint64_t components, padding; /* at locations and in built-ins; those of them that no variable has */
} shc_footprint;

static uint64_t shc_count_bits(uint32_t bits) {
	uint64_t count = 0;
	for (; bits != 0; bits &= bits - 1) count++;
	return count;
}

static uint64_t shc_builtin_components(const shc_variable *v) {
	if (v->builtin == SHC_BUILTIN_NONE || v->builtin == SHC_BUILTIN_POINT_SIZE) return 0; /* shc_need_stage counts a point size */
	if (v->builtin == SHC_BUILTIN_POSITION || v->builtin == SHC_BUILTIN_FRAG_COORD) return 4;
	return shc_count_bits(v->mask);
}

static shc_footprint shc_measure(const shc_variable *list, uint32_t count, uint32_t patch) {
	shc_footprint f = {0, 0, 0, 0};
	const uint32_t used = 16;
	uint8_t masks[SHC_MAX_LOCATIONS] = {0};
	for (const shc_variable *v = list; v < list + count; v++) {
		if (v->patch != patch) continue;
		f.components += shc_builtin_components(v);
		if (v->location < 0) continue;
		f.end = shc_max(f.end, (uint64_t)v->location + 1);
		if (v->location < SHC_MAX_LOCATIONS) masks[v->location] |= (uint8_t)((v->mask & 15) | used);
	}
	for (uint64_t i = 0; i < f.end && i < SHC_MAX_LOCATIONS; i++)
		if (masks[i]) f.locations++, f.components += 4, f.padding += 4 - shc_count_bits(masks[i] & ~used);
	return f;
}

/* Vulkan bounds both the sum of components, built-ins included, and each location's number. */
static uint64_t shc_room(shc_footprint f) { return shc_max(f.components, 4 * f.end); }

static void shc_need_descriptors(const shc_reflection *r, uint64_t *n) {
	/* The classes are in the order of their limits. */
	enum { SAMPLERS, UNIFORM_BUFFERS, STORAGE_BUFFERS, SAMPLED_IMAGES, STORAGE_IMAGES, CLASSES };
	static const uint8_t class_of_type[8] = {
		SAMPLERS, SAMPLED_IMAGES, SAMPLED_IMAGES, STORAGE_IMAGES, SAMPLED_IMAGES, STORAGE_IMAGES, UNIFORM_BUFFERS, STORAGE_BUFFERS};
	uint64_t *counts = &n[SHC_LIMIT_MAX_PER_STAGE_DESCRIPTOR_SAMPLERS];
	for (const shc_binding *b = r->bindings; b < r->bindings + r->binding_count; b++) {
		n[SHC_LIMIT_MAX_BOUND_DESCRIPTOR_SETS] = shc_max(n[SHC_LIMIT_MAX_BOUND_DESCRIPTOR_SETS], (uint64_t)b->set + 1);
		if (b->type >= sizeof class_of_type) continue;
		counts[class_of_type[b->type]] += b->count ? b->count : 1;
		if (class_of_type[b->type] == UNIFORM_BUFFERS)
			n[SHC_LIMIT_MAX_UNIFORM_BUFFER_RANGE] = shc_max(n[SHC_LIMIT_MAX_UNIFORM_BUFFER_RANGE], b->min_size);
	}
	memcpy(&n[SHC_LIMIT_MAX_DESCRIPTOR_SET_SAMPLERS], counts, CLASSES * sizeof *counts);
	uint64_t storage = counts[STORAGE_BUFFERS] + counts[STORAGE_IMAGES];
	if (r->stage == SHC_STAGE_PIXEL) {
		storage += shc_measure(r->outputs, r->output_count, 0).locations;
		n[SHC_LIMIT_MAX_FRAGMENT_COMBINED_OUTPUT_RESOURCES] = storage;
	}
	n[SHC_LIMIT_MAX_PER_STAGE_RESOURCES] = storage + counts[UNIFORM_BUFFERS] + counts[SAMPLED_IMAGES];
}

static void shc_need_geometry(const shc_reflection *r, uint64_t components, uint64_t *n) {
	n[SHC_LIMIT_MAX_GEOMETRY_SHADER_INVOCATIONS] = r->geometry.instances;
	n[SHC_LIMIT_MAX_GEOMETRY_OUTPUT_VERTICES] = r->geometry.max_vertices;
	n[SHC_LIMIT_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS] = components * r->geometry.max_vertices;
}

static void shc_need_capture(const shc_reflection *r, uint64_t *n) {
	uint64_t streams = 0, stride = 0;
	for (uint32_t i = 0; i < 4; i++)
		if (r->geometry.capture_strides[i]) streams = i + 1, stride = shc_max(stride, r->geometry.capture_strides[i]);
	n[SHC_LIMIT_MAX_TRANSFORM_FEEDBACK_BUFFERS] = streams;
	for (uint32_t i = 0; streams && i < r->output_count; i++) streams = shc_max(streams, r->outputs[i].stream + 1);
	n[SHC_LIMIT_MAX_TRANSFORM_FEEDBACK_STREAMS] = streams;
	n[SHC_LIMIT_MAX_TRANSFORM_FEEDBACK_STREAM_DATA_SIZE] = n[SHC_LIMIT_MAX_TRANSFORM_FEEDBACK_BUFFER_DATA_SIZE] = stride;
	n[SHC_LIMIT_MAX_TRANSFORM_FEEDBACK_BUFFER_DATA_STRIDE] = stride;
}

static void shc_need_stage(const shc_reflection *r, uint64_t *n) {
	shc_footprint in = shc_measure(r->inputs, r->input_count, 0), out = shc_measure(r->outputs, r->output_count, 0), patch;
	const uint32_t *size = r->compute.workgroup_size;
	shc_need_capture(r, n);
	if (r->stage == SHC_STAGE_VERTEX || r->features & SHC_FEATURE_SHADER_TESSELLATION_AND_GEOMETRY_POINT_SIZE) out.components++;
	n[SHC_LIMIT_MAX_TESSELLATION_PATCH_SIZE] = shc_max(r->tessellation.input_points, r->tessellation.output_points);
	switch (r->stage) {
	case SHC_STAGE_VERTEX:
		n[SHC_LIMIT_MAX_VERTEX_INPUT_ATTRIBUTES] = in.end;
		n[SHC_LIMIT_MAX_VERTEX_OUTPUT_COMPONENTS] = shc_room(out);
		break;
	case SHC_STAGE_HULL:
		patch = shc_measure(r->outputs, r->output_count, 1);
		n[SHC_LIMIT_MAX_TESSELLATION_CONTROL_PER_VERTEX_INPUT_COMPONENTS] = shc_room(in);
		n[SHC_LIMIT_MAX_TESSELLATION_CONTROL_PER_VERTEX_OUTPUT_COMPONENTS] = shc_room(out);
		n[SHC_LIMIT_MAX_TESSELLATION_CONTROL_PER_PATCH_OUTPUT_COMPONENTS] = shc_room(patch);
		n[SHC_LIMIT_MAX_TESSELLATION_CONTROL_TOTAL_OUTPUT_COMPONENTS] = out.components * r->tessellation.output_points + patch.components;
		break;
	case SHC_STAGE_DOMAIN:
		n[SHC_LIMIT_MAX_TESSELLATION_EVALUATION_INPUT_COMPONENTS] = shc_room(in);
		n[SHC_LIMIT_MAX_TESSELLATION_EVALUATION_OUTPUT_COMPONENTS] = shc_room(out);
		n[SHC_LIMIT_MAX_TESSELLATION_CONTROL_PER_PATCH_OUTPUT_COMPONENTS] = shc_room(shc_measure(r->inputs, r->input_count, 1));
		break;
	case SHC_STAGE_GEOMETRY:
		if (r->geometry.split_outputs) out.components -= out.padding;
		n[SHC_LIMIT_MAX_GEOMETRY_INPUT_COMPONENTS] = shc_room(in);
		n[SHC_LIMIT_MAX_GEOMETRY_OUTPUT_COMPONENTS] = shc_room(out);
		shc_need_geometry(r, out.components, n);
		break;
	case SHC_STAGE_PIXEL:
		n[SHC_LIMIT_MAX_FRAGMENT_INPUT_COMPONENTS] = shc_room(in);
		n[SHC_LIMIT_MAX_FRAGMENT_OUTPUT_ATTACHMENTS] = out.end;
		break;
	case SHC_STAGE_COMPUTE:
		for (int axis = 0; axis < 3; axis++) n[SHC_LIMIT_MAX_COMPUTE_WORK_GROUP_SIZE_0 + axis] = size[axis];
		n[SHC_LIMIT_MAX_COMPUTE_WORK_GROUP_INVOCATIONS] = shc_saturate((uint64_t)size[0] * size[1]) * size[2];
		n[SHC_LIMIT_MAX_COMPUTE_SHARED_MEMORY_SIZE] = r->compute.shared_bytes;
		break;
	}
}

/* Fills n, which starts as zeros, with the least limits that can run the module. */
static void shc_needs(const shc_reflection *r, uint64_t n[SHC_LIMIT_COUNT]) {
	shc_need_descriptors(r, n);
	shc_need_stage(r, n);
	for (const shc_variable *v = r->outputs; v < r->outputs + r->output_count; v++) {
		if (v->builtin == SHC_BUILTIN_CLIP_DISTANCE) n[SHC_LIMIT_MAX_CLIP_DISTANCES] += shc_builtin_components(v);
		if (v->builtin == SHC_BUILTIN_CULL_DISTANCE) n[SHC_LIMIT_MAX_CULL_DISTANCES] += shc_builtin_components(v);
	}
	n[SHC_LIMIT_MAX_COMBINED_CLIP_AND_CULL_DISTANCES] = n[SHC_LIMIT_MAX_CLIP_DISTANCES] + n[SHC_LIMIT_MAX_CULL_DISTANCES];
	n[SHC_LIMIT_MAX_PUSH_CONSTANTS_SIZE] = (uint64_t)r->push_constants.offset + r->push_constants.size;
	/* Direct3D's gathers take offsets of six bits, and reflection does not say how many are used. */
	if (r->isa != SHC_ISA_GCN && r->isa != SHC_ISA_RDNA2 && r->features & SHC_FEATURE_SHADER_IMAGE_GATHER_EXTENDED)
		n[SHC_LIMIT_MIN_TEXEL_GATHER_OFFSET] = 32, n[SHC_LIMIT_MAX_TEXEL_GATHER_OFFSET] = 31;
}

/* ---- Lookups ---- */

static void shc_forget(shc_entry *entry) {
	memset(&entry->reflection, 0, sizeof entry->reflection);
	entry->module.data = entry->files.data = NULL, entry->module.size = entry->files.size = 0;
}

/* A search goes through the records of one shader. */
typedef struct shc_search { const uint8_t *shader, *at, *end; } shc_search;

/* Returns the miss to report if the search finds nothing. */
static shc_status shc_begin_search(shc_search *search, const shc_cache *cache, const uint8_t shader[32]) {
	search->shader = shader, search->at = search->end = NULL;
	if (!cache->buckets.data) return SHC_NOT_FOUND;
	uint64_t bucket = shc_be32(shader) * (uint64_t)(cache->buckets.size / 4 - 1) >> 32;
	size_t from = shc_le32(cache->buckets.data + 4 * bucket), to = shc_le32(cache->buckets.data + 4 * bucket + 4);
	if (from > to || to > cache->entry_count) return SHC_DAMAGED;
	if (from < to) search->at = cache->entries.data + from * SHC_ENTRY_SIZE, search->end = cache->entries.data + to * SHC_ENTRY_SIZE;
	return SHC_NOT_FOUND;
}

static const uint8_t *shc_next_record(shc_search *search) {
	while (search->at != search->end) {
		const uint8_t *record = search->at;
		search->at += SHC_ENTRY_SIZE;
		if (memcmp(record, search->shader, 32) == 0) return record;
	}
	return NULL;
}

static shc_status shc_load(const shc_cache *cache, const uint8_t *record, shc_entry *entry) {
	shc_bytes parts[3];
	if (!shc_read_record(cache, record, parts)) return SHC_DAMAGED;
	entry->module = parts[1], entry->files = parts[2];
	return *cache->translator ? SHC_OK : shc_parse_reflection(entry, parts[0]);
}

static int shc_admits(const shc_query *query, const shc_reflection *r) {
	return (!query->isa || query->isa == r->isa) && (!query->stage || query->stage == r->stage);
}

static shc_status shc_check_device(const shc_cache *cache, shc_entry *entry) {
	const shc_reflection *r = &entry->reflection;
	if (r->vulkan > cache->vulkan) return entry->miss.vulkan = r->vulkan, SHC_OLD_VULKAN;
	uint64_t missing = r->features & ~cache->features, more_missing = r->more_features & ~cache->more_features;
	if (missing || more_missing) return entry->miss.features = missing, entry->miss.more_features = more_missing, SHC_MISSING_FEATURES;
	uint64_t needs[SHC_LIMIT_COUNT] = {0};
	shc_needs(r, needs);
	for (uint32_t i = 0; i < SHC_LIMIT_COUNT; i++) {
		uint32_t needed = (uint32_t)shc_saturate(needs[i]);
		if (needed <= cache->limits[i]) continue;
		entry->miss.limit = i, entry->miss.needed = needed, entry->miss.allowed = cache->limits[i];
		return SHC_OVER_LIMIT;
	}
	return SHC_OK;
}

static shc_status shc_try(const shc_cache *cache, const shc_query *query, const uint8_t *record, shc_entry *entry) {
	shc_status status = shc_load(cache, record, entry);
	if (status != SHC_OK || *cache->translator) return status;
	if (!shc_admits(query, &entry->reflection)) return SHC_NOT_FOUND;
	status = shc_check_device(cache, entry);
	return status == SHC_OK ? shc_match(entry, query->live) : status;
}

shc_status shc_lookup(const shc_cache *cache, const shc_query *query, shc_entry *entry) {
	shc_search search;
	shc_status miss = shc_begin_search(&search, cache, query->shader);
	shc_forget(entry);
	for (const uint8_t *record; (record = shc_next_record(&search)) != NULL;) {
		shc_status status = shc_try(cache, query, record, entry);
		if (status == SHC_OK) return status;
		shc_forget(entry);
		/* Damage matters most, since a pull cures it; then the most general entry, the last. */
		if (miss != SHC_DAMAGED && status != SHC_NOT_FOUND) miss = status;
	}
	return miss;
}

void shc_entry_free(shc_entry *entry) {
	free(entry->memory);
	memset(entry, 0, sizeof *entry);
}

/* ---- Modules: docs/reference/cache-file.md ---- */

typedef struct shc_shape { uint32_t head, operands_at, fixed[3]; } shc_shape;

static int shc_read_shape(shc_cursor *c, shc_shape *shape) {
	static const uint8_t operands_at[4] = {1, 2, 3, 5}, fixed_words[4] = {0, 0, 1, 3};
	uint32_t opcode = (uint32_t)shc_number(c, 0xFFFF), form = (uint32_t)shc_number(c, 0x3FFFF);
	shape->head = form >> 2 << 16 | opcode, shape->operands_at = operands_at[form & 3];
	for (int i = 0; i < fixed_words[form & 3]; i++) shape->fixed[i] = shc_u32(c);
	return form >> 2 >= shape->operands_at;
}

/* Fills the words from out to end with instructions. */
static int shc_expand(uint32_t *out, const uint32_t *end, shc_cursor *c) {
	shc_shape shapes[128];
	uint32_t last = 0, defined = 0;
	while (out < end && c->at < c->end) {
		uint32_t step = *c->at++;
		if (step < 128) {
			if (step >= defined) return 0;
		} else if (step == 255) {
			if (!shc_read_shape(c, &shapes[step = defined++ % 128])) return 0;
		} else {
			uint32_t skip = step == 254 ? shc_u32(c) : 2 * (step - 127);
			last += skip >> 1 ^ (0 - (skip & 1));
			continue;
		}
		const shc_shape *shape = &shapes[step];
		uint32_t at = shape->operands_at, length = shape->head >> 16;
		if (length > (size_t)(end - out)) return 0;
		out[0] = shape->head;
		if (at == 2) out[1] = ++last;
		if (at >= 3) out[1] = shape->fixed[0], out[2] = ++last;
		if (at == 5) out[3] = shape->fixed[1], out[4] = shape->fixed[2];
		for (; at < length; at++) {
			uint64_t n = shc_number(c, UINT64_C(0x1FFFFFFFF));
			out[at] = n & 1 ? last + 4 - (uint32_t)(n >> 1) : (uint32_t)(n >> 1);
		}
		out += length;
	}
	return out == end;
}

static shc_status shc_unpack(shc_decoder *d, shc_cursor c) {
	size_t words = (size_t)shc_number(&c, SHC_MAX_MODULE_SIZE / 4), header = words < 5 ? words : 5;
	size_t tail = (size_t)shc_number(&c, SHC_MAX_MODULE_SIZE - 4 * words), left = (size_t)(c.end - c.at);
	if (c.bad || tail > left || words > 5 * left) return SHC_DAMAGED;
	d->spirv = (uint32_t *)shc_reserve(d->spirv, &d->spirv_capacity, 4 * words + tail);
	if (!d->spirv) return SHC_NO_MEMORY;
	c.end -= tail;
	for (size_t i = 0; i < header; i++) d->spirv[i] = shc_u32(&c);
	if (!shc_expand(d->spirv + header, d->spirv + words, &c) || c.bad || c.at != c.end) return SHC_DAMAGED;
	memcpy(d->spirv + words, c.end, tail);
	d->spirv_size = 4 * words + tail;
	return SHC_OK;
}

shc_status shc_decode(shc_decoder *d, const shc_entry *entry) {
	d->spirv_size = 0, d->linked = 0;
	if (!entry->module.data) return SHC_NOT_FOUND;
	unsigned long long size = ZSTD_getFrameContentSize(entry->module.data, entry->module.size);
	if (size > 2 * SHC_MAX_MODULE_SIZE) return SHC_DAMAGED; /* as are the values for an error and for no size */
	if (!d->zstd) d->zstd = ZSTD_createDCtx();
	d->packed = shc_reserve(d->packed, &d->packed_capacity, size);
	if (!d->zstd || !d->packed) return SHC_NO_MEMORY;
	if (ZSTD_decompressDCtx((ZSTD_DCtx *)d->zstd, d->packed, (size_t)size, entry->module.data, entry->module.size) != size) return SHC_DAMAGED;
	shc_cursor packed = {(const uint8_t *)d->packed, (const uint8_t *)d->packed + size, 0};
	return shc_unpack(d, packed);
}

void shc_decoder_free(shc_decoder *d) {
	ZSTD_freeDCtx((ZSTD_DCtx *)d->zstd);
	free(d->packed);
	free(d->spirv);
	memset(d, 0, sizeof *d);
}

/* ---- Linking a stage to the one before: docs/reference/binding-contract.md ----
 *
 * Each input variable that the stage before lacks is taken out, and each read of it is replaced.
 * Where a geometry shader has split a location, the input gives way to one scalar for each component
 * that exists. So does every input after a mesh shader, where the scalar lies wherever the same
 * semantic is written. Our modules read an input only as a whole vector or scalar, by a load or an
 * interpolation, from the variable or from one element of it. */

/* Numbers from the SPIR-V specification. */
enum {
	SHC_OP_NAME = 5, SHC_OP_EXT_INST = 12, SHC_OP_ENTRY_POINT = 15, SHC_OP_TYPE_INT = 21, SHC_OP_TYPE_FLOAT = 22, SHC_OP_TYPE_VECTOR = 23,
	SHC_OP_TYPE_ARRAY = 28, SHC_OP_TYPE_POINTER = 32, SHC_OP_CONSTANT_NULL = 46, SHC_OP_VARIABLE = 59, SHC_OP_LOAD = 61,
	SHC_OP_ACCESS_CHAIN = 65, SHC_OP_DECORATE = 71, SHC_OP_COMPOSITE_CONSTRUCT = 80, SHC_OP_COPY_OBJECT = 83,
	SHC_OP_EXTENSION = 10, SHC_OP_CAPABILITY = 17, SHC_SPV_PER_PRIMITIVE = 5271, SHC_SPV_MESH_SHADING = 5283,
	SHC_SPV_BUILT_IN = 11, SHC_SPV_PATCH = 15, SHC_SPV_LOCATION = 30, SHC_SPV_COMPONENT = 31,
	SHC_SPV_POSITION = 0, SHC_SPV_PRIMITIVE_ID = 7, SHC_SPV_LAYER = 9, SHC_SPV_VIEWPORT_INDEX = 10,
	SHC_SPV_INPUT = 1, SHC_SPV_FRAGMENT = 4, SHC_SPV_HEADER_WORDS = 5, SHC_SPV_BOUND_WORD = 3, SHC_SPV_MAX_BOUND = 1 << 22
};

/* An input that is replaced has new ids from first on: four scalars, their pointer type, and a zero. */
enum { SHC_POINTER_ID = 4, SHC_ZERO_ID, SHC_NEW_IDS, SHC_ALL_COMPONENTS = 15 };

typedef struct shc_id {
	uint32_t scalar;              /* of a type or a variable: the type of its components */
	uint32_t length, index;       /* the constant that is an array's length; the index of a pointer into one */
	uint32_t kind, number, patch; /* a variable's decorations: a location or a built-in, and which; or a component, once linked */
	uint32_t named, source, moves; /* for an input that has a name: where that semantic is, which may be nowhere */
	uint32_t first, mask;         /* the mask has the scalars that exist */
} shc_id;

typedef struct shc_linker {
	const shc_reflection *before, *own;
	shc_id *ids;
	uint32_t id_count, bound;
	int pixel, moves;
	int per_primitive; /* an input comes from a mesh's primitives, and the module has yet to say so */
	shc_text out;
} shc_linker;

/* Where the stage before writes one component of an input. */
typedef struct shc_source { uint32_t found, location, component, per_primitive; } shc_source;

static uint32_t shc_operand(const uint32_t *in, uint32_t word) { return word < in[0] >> 16 ? in[word] : 0; }

/* Gives the id in a word of an instruction, or a blank if the module cannot have it. */
static shc_id *shc_id_at(shc_linker *l, const uint32_t *in, uint32_t word) {
	uint32_t id = shc_operand(in, word);
	return id != 0 && id < l->id_count ? &l->ids[id] : (shc_id *)memset(l->ids, 0, sizeof *l->ids);
}

static uint32_t shc_supplied_at(const shc_reflection *before, uint32_t location, uint32_t patch) {
	const shc_variable *out, *end = before->outputs + before->output_count;
	uint32_t rasterized = 0, mask = 0;
	for (out = before->outputs; out < end; out++)
		if (out->builtin == SHC_BUILTIN_POSITION) rasterized = out->stream;
	for (out = before->outputs; out < end; out++)
		if ((int64_t)out->location == (int64_t)location && out->patch == patch && out->stream == rasterized)
			mask |= before->geometry.split_outputs ? out->mask : UINT32_MAX;
	return mask & SHC_ALL_COMPONENTS;
}

static int shc_by_semantic(const shc_linker *l, const shc_id *v) { return l->before->stage == SHC_STAGE_MESH && v->kind == SHC_SPV_LOCATION; }

static int shc_upper(char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }

static int shc_same_semantic(const shc_variable *x, const shc_variable *y) {
	const char *a = x->semantic, *b = y->semantic;
	while (*a && shc_upper(*a) == shc_upper(*b)) a++, b++;
	return *a == *b && x->semantic_index == y->semantic_index;
}

static uint32_t shc_first_component(uint32_t mask) {
	uint32_t c = 0;
	while (c < 8 && !(mask >> c & 1)) c++;
	return c;
}

static shc_source shc_source_of(const shc_linker *l, const shc_id *v, uint32_t component) {
	shc_source from = {!shc_by_semantic(l, v), v->number, component, 0};
	for (uint32_t i = 0; !from.found && i < l->own->input_count; i++) {
		const shc_variable *in = &l->own->inputs[i];
		if ((int64_t)in->location != (int64_t)v->number || !(in->mask >> component & 1)) continue;
		for (uint32_t j = 0; !from.found && j < l->before->output_count; j++) {
			const shc_variable *out = &l->before->outputs[j];
			from.location = (uint32_t)out->location, from.per_primitive = out->patch;
			from.component = component - shc_first_component(in->mask) + shc_first_component(out->mask);
			from.found = out->location >= 0 && (out->mask >> from.component & 1) && shc_same_semantic(in, out);
		}
	}
	return from;
}

static uint32_t shc_supplied_by_mesh(shc_linker *l, const shc_id *v) {
	uint32_t mask = 0;
	for (uint32_t c = 0; c < 4; c++) {
		shc_source from = shc_source_of(l, v, c);
		mask |= from.found << c;
		l->per_primitive |= from.found && from.per_primitive;
	}
	return mask;
}

/* Returns the components of an input that the stage before, or the pipeline, declares. */
static uint32_t shc_supplied(shc_linker *l, const shc_id *v) {
	const int makes_primitives = l->before->stage == SHC_STAGE_GEOMETRY || l->before->stage == SHC_STAGE_MESH;
	uint32_t builtin;
	if (shc_by_semantic(l, v)) return shc_supplied_by_mesh(l, v);
	if (v->kind == SHC_SPV_LOCATION) return shc_supplied_at(l->before, v->number, v->patch);
	if (v->kind != SHC_SPV_BUILT_IN) return SHC_ALL_COMPONENTS;
	if (v->number == SHC_SPV_POSITION) builtin = SHC_BUILTIN_POSITION;
	else if (v->number == SHC_SPV_LAYER) builtin = SHC_BUILTIN_LAYER;
	else if (v->number == SHC_SPV_VIEWPORT_INDEX) builtin = SHC_BUILTIN_VIEWPORT_INDEX;
	else if (v->number == SHC_SPV_PRIMITIVE_ID && l->pixel && makes_primitives) builtin = SHC_BUILTIN_PRIMITIVE_ID;
	else return SHC_ALL_COMPONENTS;
	for (uint32_t i = 0; i < l->before->output_count; i++)
		if (l->before->outputs[i].builtin == builtin) return SHC_ALL_COMPONENTS;
	return 0;
}

/* Returns the location of the output whose semantic and index an OpName spells, or all ones. */
static uint32_t shc_location_of(const shc_reflection *before, const uint32_t *in) {
	const char *name = (const char *)(in + 1) + 4;
	size_t room = in[0] >> 16 > 2 ? 4 * (size_t)((in[0] >> 16) - 2) : 0, length = 0;
	while (length < room && name[length]) length++;
	for (const shc_variable *out = before->outputs; out < before->outputs + before->output_count; out++) {
		char index[16];
		size_t letters = strlen(out->semantic), digits = (size_t)snprintf(index, sizeof index, "%lu", (unsigned long)out->semantic_index);
		if (letters + digits == length && !memcmp(name, out->semantic, letters) && !memcmp(name + letters, index, digits)) return (uint32_t)out->location;
	}
	return UINT32_MAX;
}

static void shc_survey(shc_linker *l, const uint32_t *in) {
	uint32_t op = in[0] & 0xFFFF, decoration = op == SHC_OP_DECORATE ? shc_operand(in, 2) : 0;
	if (op == SHC_OP_ENTRY_POINT) {
		l->pixel = shc_operand(in, 1) == SHC_SPV_FRAGMENT;
	} else if (op == SHC_OP_NAME) {
		shc_id *target = shc_id_at(l, in, 1);
		target->named = l->before->isa == SHC_ISA_D3D9, target->source = shc_location_of(l->before, in);
	} else if (decoration == SHC_SPV_LOCATION || decoration == SHC_SPV_BUILT_IN || decoration == SHC_SPV_COMPONENT) {
		shc_id *target = shc_id_at(l, in, 1);
		target->kind = decoration, target->number = shc_operand(in, 3);
	} else if (decoration == SHC_SPV_PATCH) {
		shc_id_at(l, in, 1)->patch = 1;
	} else if (op == SHC_OP_TYPE_INT || op == SHC_OP_TYPE_FLOAT) {
		shc_id_at(l, in, 1)->scalar = shc_operand(in, 1);
	} else if (op == SHC_OP_TYPE_VECTOR || op == SHC_OP_TYPE_ARRAY || op == SHC_OP_TYPE_POINTER) {
		shc_id inner = *shc_id_at(l, in, op == SHC_OP_TYPE_POINTER ? 3 : 2), *type = shc_id_at(l, in, 1);
		type->scalar = inner.scalar;
		if (op != SHC_OP_TYPE_VECTOR) type->length = op == SHC_OP_TYPE_ARRAY ? shc_operand(in, 3) : inner.length;
	} else if (op == SHC_OP_VARIABLE && shc_operand(in, 3) == SHC_SPV_INPUT) {
		shc_id pointer = *shc_id_at(l, in, 1), *v = shc_id_at(l, in, 2);
		if (v->named && v->kind == SHC_SPV_LOCATION) {
			v->moves = v->number != v->source;
			v->number = v->source;
			l->moves |= (int)v->moves;
		}
		uint32_t mask = shc_supplied(l, v);
		if (mask == SHC_ALL_COMPONENTS && !shc_by_semantic(l, v)) return;
		v->scalar = pointer.scalar, v->length = pointer.length, v->mask = mask, v->first = l->bound;
		l->bound += SHC_NEW_IDS;
	}
}

/* Writes an instruction's words from one position up to another. */
static void shc_copy(shc_linker *l, const uint32_t *in, uint32_t from, uint32_t to) { shc_put(&l->out, in + from, 4 * (size_t)(to - from)); }

#define SHC_EMIT(l, opcode, ...) do { \
	uint32_t words[] = {opcode, __VA_ARGS__}; \
	words[0] |= (uint32_t)(sizeof words / 4) << 16; \
	shc_put(&(l)->out, words, sizeof words); \
} while (0)

static void shc_link_entry_point(shc_linker *l, const uint32_t *in) {
	const uint32_t interface_word = 5; /* after the model, the function and "main" */
	size_t start = l->out.size;
	for (uint32_t i = 0; i < in[0] >> 16; i++) {
		const shc_id *v = shc_id_at(l, in, i);
		if (i < interface_word || !v->first) shc_copy(l, in, i, i + 1);
		else for (uint32_t c = 0, variable = v->first; c < 4; c++, variable++)
			if (v->mask >> c & 1) shc_put(&l->out, &variable, 4);
	}
	uint32_t head = (uint32_t)((l->out.size - start) / 4) << 16 | SHC_OP_ENTRY_POINT;
	if (!l->out.bad) memcpy(l->out.data + start, &head, 4);
}

static void shc_link_decoration(shc_linker *l, const uint32_t *in, shc_id v) {
	for (uint32_t c = 0; c < 4; c++) {
		const uint32_t start[2] = {in[0], v.first + c};
		if (!(v.mask >> c & 1)) continue;
		if (shc_operand(in, 2) != SHC_SPV_LOCATION) {
			shc_copy(l, start, 0, 2);
			shc_copy(l, in, 2, in[0] >> 16);
			continue;
		}
		shc_source from = shc_source_of(l, &v, c);
		SHC_EMIT(l, SHC_OP_DECORATE, v.first + c, SHC_SPV_LOCATION, from.location);
		SHC_EMIT(l, SHC_OP_DECORATE, v.first + c, SHC_SPV_COMPONENT, from.component);
		if (from.per_primitive) SHC_EMIT(l, SHC_OP_DECORATE, v.first + c, SHC_SPV_PER_PRIMITIVE);
	}
}

static void shc_link_variable(shc_linker *l, shc_id v) {
	SHC_EMIT(l, SHC_OP_CONSTANT_NULL, v.scalar, v.first + SHC_ZERO_ID);
	SHC_EMIT(l, SHC_OP_TYPE_POINTER, v.first + SHC_POINTER_ID, SHC_SPV_INPUT, v.scalar);
	uint32_t pointer = v.first + SHC_POINTER_ID;
	if (v.length && v.mask) { /* a pixel shader reads it at each vertex */
		uint32_t array = l->bound++;
		pointer = l->bound++;
		SHC_EMIT(l, SHC_OP_TYPE_ARRAY, array, v.scalar, v.length);
		SHC_EMIT(l, SHC_OP_TYPE_POINTER, pointer, SHC_SPV_INPUT, array);
	}
	for (uint32_t c = 0; c < 4; c++)
		if (v.mask >> c & 1) SHC_EMIT(l, SHC_OP_VARIABLE, pointer, v.first + c, SHC_SPV_INPUT);
}

/* Repeats a load or an interpolation for each scalar, and gives the result its old id. */
static void shc_link_read(shc_linker *l, const uint32_t *in, uint32_t pointer_word) {
	shc_id v = *shc_id_at(l, in, pointer_word);
	uint32_t zero = v.first + SHC_ZERO_ID, parts[4] = {zero, zero, zero, zero};
	if (in[1] == v.scalar) {
		SHC_EMIT(l, SHC_OP_COPY_OBJECT, in[1], in[2], zero);
		return;
	}
	for (uint32_t c = 0; c < 4; c++) {
		if (!(v.mask >> c & 1)) continue;
		const uint32_t pointer = v.index ? l->bound++ : v.first + c, start[3] = {in[0], v.scalar, l->bound};
		if (v.index) SHC_EMIT(l, SHC_OP_ACCESS_CHAIN, v.first + SHC_POINTER_ID, pointer, v.first + c, v.index);
		shc_copy(l, start, 0, 3);
		shc_copy(l, in, 3, pointer_word);
		shc_put(&l->out, &pointer, 4);
		shc_copy(l, in, pointer_word + 1, in[0] >> 16);
		parts[c] = l->bound++;
	}
	SHC_EMIT(l, SHC_OP_COMPOSITE_CONSTRUCT, in[1], in[2], parts[0], parts[1], parts[2], parts[3]);
}

static void shc_link_element(shc_linker *l, const uint32_t *in) {
	shc_id element = *shc_id_at(l, in, 3);
	element.index = shc_operand(in, 4);
	*shc_id_at(l, in, 2) = element;
}

static void shc_require_meshes(shc_linker *l) {
	static const char extension[] = "SPV_EXT_mesh_shader";
	const uint32_t head = (uint32_t)(1 + sizeof extension / 4) << 16 | SHC_OP_EXTENSION;
	SHC_EMIT(l, SHC_OP_CAPABILITY, SHC_SPV_MESH_SHADING);
	shc_put(&l->out, &head, 4);
	shc_put(&l->out, extension, sizeof extension);
	l->per_primitive = 0;
}

static void shc_rewrite(shc_linker *l, const uint32_t *in) {
	uint32_t op = in[0] & 0xFFFF;
	if (l->per_primitive && op != SHC_OP_CAPABILITY) shc_require_meshes(l);
	if (op == SHC_OP_ENTRY_POINT) shc_link_entry_point(l, in);
	else if (op == SHC_OP_DECORATE && shc_id_at(l, in, 1)->first) shc_link_decoration(l, in, l->ids[in[1]]);
	else if (op == SHC_OP_NAME && shc_id_at(l, in, 1)->first) return;
	else if (op == SHC_OP_DECORATE && shc_operand(in, 2) == SHC_SPV_LOCATION && shc_id_at(l, in, 1)->moves)
		SHC_EMIT(l, SHC_OP_DECORATE, in[1], SHC_SPV_LOCATION, l->ids[in[1]].number);
	else if (op == SHC_OP_VARIABLE && shc_id_at(l, in, 2)->first) shc_link_variable(l, l->ids[in[2]]);
	else if (op == SHC_OP_ACCESS_CHAIN && shc_id_at(l, in, 3)->first) shc_link_element(l, in);
	else if (op == SHC_OP_LOAD && shc_id_at(l, in, 3)->first) shc_link_read(l, in, 3);
	else if (op == SHC_OP_EXT_INST && shc_id_at(l, in, 5)->first) shc_link_read(l, in, 5);
	else shc_copy(l, in, 0, in[0] >> 16);
}

/* Returns 0 if the module is cut short. */
static int shc_each_instruction(const shc_decoder *d, shc_linker *l, void (*visit)(shc_linker *, const uint32_t *)) {
	const uint32_t *end = d->spirv + d->spirv_size / 4;
	for (const uint32_t *in = d->spirv + SHC_SPV_HEADER_WORDS; in < end; in += in[0] >> 16) {
		if (in[0] >> 16 == 0 || in[0] >> 16 > (size_t)(end - in)) return 0;
		visit(l, in);
	}
	return 1;
}

shc_status shc_link(shc_decoder *d, const shc_reflection *before) {
	return before->stage == SHC_STAGE_MESH ? SHC_NEEDS_REFLECTION : shc_link_stage(d, before, NULL);
}

shc_status shc_link_stage(shc_decoder *d, const shc_reflection *before, const shc_reflection *own) {
	if (!before->stage) return SHC_WRONG_TRANSLATOR; /* its modules have no reflection */
	if (d->spirv_size < 4 * SHC_SPV_HEADER_WORDS || d->spirv_size % 4 != 0 || d->spirv[SHC_SPV_BOUND_WORD] > SHC_SPV_MAX_BOUND) return SHC_DAMAGED;
	uint32_t bound = d->spirv[SHC_SPV_BOUND_WORD];
	shc_linker l = {before, own, (shc_id *)calloc((size_t)bound + 1, sizeof(shc_id)), bound, bound, 0, 0, 0, {NULL, 0, 0, 0}};
	if (!l.ids) return SHC_NO_MEMORY;
	int whole = shc_each_instruction(d, &l, shc_survey);
	if (whole && (l.bound != bound || l.moves)) {
		shc_copy(&l, d->spirv, 0, SHC_SPV_HEADER_WORDS);
		shc_each_instruction(d, &l, shc_rewrite);
	}
	free(l.ids);
	if (l.out.bad) return free(l.out.data), SHC_NO_MEMORY;
	if (!l.out.data) return whole ? SHC_OK : SHC_DAMAGED;
	free(d->spirv);
	d->spirv = (uint32_t *)(void *)l.out.data, d->spirv_size = l.out.size, d->spirv_capacity = l.out.capacity;
	d->spirv[SHC_SPV_BOUND_WORD] = l.bound;
	d->linked = 1;
	return SHC_OK;
}

/* ---- Pipelines: docs/reference/pipelines.md ---- */

#define SHC_FACT_SIZE 16

static const uint32_t shc_dynamic_by_bit[SHC_MAX_DYNAMIC_STATES - 2] = SHC_DYNAMIC_STATES;

uint64_t shc_dynamic_bit(uint32_t state) {
	for (int bit = 0; bit < SHC_MAX_DYNAMIC_STATES - 2; bit++)
		if (shc_dynamic_by_bit[bit] == state) return UINT64_C(1) << bit;
	return 0;
}

uint32_t shc_dynamic_states(const shc_pipeline *pipeline, uint32_t states[SHC_MAX_DYNAMIC_STATES]) {
	const uint32_t viewport = 0, scissor = 1, viewport_with_count = 1000267003, scissor_with_count = 1000267004;
	uint32_t count = 0;
	if (!(pipeline->dynamic & shc_dynamic_bit(viewport_with_count))) states[count++] = viewport;
	if (!(pipeline->dynamic & shc_dynamic_bit(scissor_with_count))) states[count++] = scissor;
	for (int bit = 0; bit < SHC_MAX_DYNAMIC_STATES - 2; bit++)
		if (pipeline->dynamic >> bit & 1) states[count++] = shc_dynamic_by_bit[bit];
	return count;
}

static uint32_t shc_word(shc_cursor *c, uint32_t most) {
	if (c->end - c->at < 4 || shc_le32(c->at) > most) return c->bad = 1, c->at = c->end, 0;
	c->at += 4;
	return shc_le32(c->at - 4);
}

/* Fills records that are all uint32_t. */
static void shc_words(shc_cursor *c, void *records, size_t size) {
	for (size_t at = 0; at < size; at += 4) {
		uint32_t word = shc_word(c, UINT32_MAX);
		memcpy((char *)records + at, &word, 4);
	}
}

static uint32_t shc_word_list(shc_cursor *c, void *records, uint32_t most, size_t size) {
	uint32_t count = shc_word(c, most);
	shc_words(c, records, count * size);
	return count;
}

/* Reads a list of words, whose end a writer may leave off. Those past ours must be 0. */
static void shc_trimmed(shc_cursor *c, void *record, size_t size) {
	size_t given = 4 * (size_t)shc_word(c, SHC_MAX_PIPELINE_SIZE / 4);
	shc_words(c, memset(record, 0, size), given < size ? given : size);
	for (; given > size; given -= 4) shc_word(c, 0);
}

/* The last list of a pipeline. */
typedef struct shc_fixed_words { uint32_t dynamic[2]; shc_fixed fixed; } shc_fixed_words;

static int shc_parse_pipeline(shc_pipeline *p, shc_bytes data) {
	shc_cursor cursor = {data.data, data.data + data.size, 0}, *c = &cursor;
	shc_fixed_words last;
	if (shc_word(c, UINT32_MAX) != SHC_PIPELINE_FORMAT) return 0;
	p->robustness = shc_word(c, UINT32_MAX);
	shc_trimmed(c, &p->layout, sizeof p->layout);
	p->stage_count = shc_word(c, SHC_MAX_STAGES);
	for (shc_stage *s = p->stages; s < p->stages + p->stage_count; s++) {
		s->stage = shc_word(c, SHC_STAGE_LIMIT - 1);
		for (int i = 0; i < 32; i += 4) shc_store(s->shader + i, shc_word(c, UINT32_MAX), 4);
		s->subgroup_size = shc_word(c, UINT32_MAX), s->full_subgroups = shc_word(c, 1);
		s->constant_count = shc_word_list(c, s->constants, SHC_MAX_CONSTANTS, sizeof *s->constants);
		s->state.size = SHC_FACT_SIZE * (size_t)shc_word(c, SHC_MAX_FACTS), s->state.data = c->at;
		if (s->state.size > (size_t)(c->end - c->at)) return 0;
		c->at += s->state.size;
	}
	p->vertex_binding_count = shc_word_list(c, p->vertex_bindings, SHC_MAX_VERTEX_BINDINGS, sizeof *p->vertex_bindings);
	p->attribute_count = shc_word_list(c, p->attributes, SHC_MAX_ATTRIBUTES, sizeof *p->attributes);
	p->target_count = shc_word_list(c, p->targets, SHC_MAX_TARGETS, sizeof *p->targets);
	shc_trimmed(c, &last, sizeof last);
	p->dynamic = (uint64_t)last.dynamic[1] << 32 | last.dynamic[0], p->fixed = last.fixed;
	return !c->bad && c->at == c->end && p->stage_count > 0 && p->dynamic >> (SHC_MAX_DYNAMIC_STATES - 2) == 0;
}

shc_status shc_next_pipeline(const shc_cache *cache, uint64_t since, size_t *position, shc_pipeline *pipeline) {
	uint32_t known = since >> 32 == cache->revision >> 32 && since <= cache->revision ? (uint32_t)since : 0;
	while (*position < cache->pipeline_count) {
		const uint8_t *row = cache->pipelines.data + SHC_PIPELINE_SIZE * (*position)++;
		uint8_t text[SHC_PIPELINE_SIZE];
		shc_bytes description;
		pipeline->stage_count = 0;
		if (!shc_sized(cache->blobs, shc_le64(row) - 1, &description)) return SHC_DAMAGED;
		shc_store((uint8_t *)memcpy(text, row, 12) + 12, shc_xxh64(description.data, description.size), 8);
		if (shc_xxh64(text, sizeof text) != shc_le64(row + 12)) return SHC_DAMAGED;
		if (shc_le32(row + 8) <= known) continue;
		if (shc_parse_pipeline(pipeline, description)) return SHC_OK;
		pipeline->stage_count = 0;
		return SHC_DAMAGED;
	}
	return SHC_NOT_FOUND;
}

static uint64_t shc_mix(uint64_t h, uint64_t x) {
	h = (shc_rotl64(h * UINT64_C(0x9E3779B97F4A7C15), 29) ^ x) * UINT64_C(0xBF58476D1CE4E5B9);
	return h ^ h >> 32;
}

static uint32_t shc_arity(uint32_t op) { return op < SHC_EXPR_LOAD ? 0 : op >= SHC_EXPR_SELECT ? 3 : 2; }

/* State names an expression by a digest of what it computes, which is the same in any module.
 * The caller frees the result. */
static uint64_t *shc_expression_names(const shc_reflection *r) {
	uint64_t *names = (uint64_t *)calloc((size_t)r->expression_count + 1, sizeof *names);
	for (uint32_t i = 0; names && i < r->expression_count; i++) {
		const shc_expression *e = &r->expressions[i];
		const uint32_t operands[3] = {e->a, e->b, e->c};
		names[i] = shc_mix(e->op + 1, e->imm);
		for (uint32_t n = 0; n < shc_arity(e->op); n++) names[i] = shc_mix(names[i], names[operands[n]]);
	}
	return names;
}

static shc_guard shc_named(shc_guard g, const uint64_t *names) {
	if (shc_of_expression(g.key)) g.index = (uint32_t)names[g.index];
	return g;
}

/* The facts of a state are in order of key and index. */
static int shc_state_meets(shc_bytes state, shc_guard g) {
	size_t from = 0, to = state.size / SHC_FACT_SIZE;
	while (from < to) {
		size_t middle = from + (to - from) / 2;
		const uint8_t *fact = state.data + SHC_FACT_SIZE * middle;
		uint32_t key = shc_le32(fact), index = shc_le32(fact + 4);
		if (key == g.key && index == g.index) return (g.mask & ~shc_le32(fact + 8)) == 0 && ((shc_le32(fact + 12) ^ g.value) & g.mask) == 0;
		if (key < g.key || (key == g.key && index < g.index)) from = middle + 1;
		else to = middle;
	}
	return g.mask == 0;
}

static shc_status shc_try_stage(const shc_cache *cache, const shc_stage *stage, const uint8_t *record, shc_entry *entry) {
	const shc_reflection *r = &entry->reflection;
	shc_status status = shc_load(cache, record, entry);
	if (status != SHC_OK || *cache->translator) return status;
	uint64_t *names = shc_expression_names(r);
	if (!names) return SHC_NO_MEMORY;
	int met = r->stage == stage->stage;
	for (uint32_t i = 0; met && i < r->guard_count; i++) met = shc_state_meets(stage->state, shc_named(r->guards[i], names));
	free(names);
	memset(entry->values, 0, 4 * (size_t)r->expression_count);
	return met ? shc_check_device(cache, entry) : SHC_NOT_FOUND;
}

shc_status shc_lookup_stage(const shc_cache *cache, const shc_stage *stage, shc_entry *entry) {
	shc_search search;
	shc_status miss = shc_begin_search(&search, cache, stage->shader);
	shc_forget(entry);
	for (const uint8_t *record; (record = shc_next_record(&search)) != NULL;) {
		shc_status status = shc_try_stage(cache, stage, record, entry);
		if (status == SHC_OK) return status;
		shc_forget(entry);
		if (status == SHC_OLD_VULKAN || status == SHC_MISSING_FEATURES || status == SHC_OVER_LIMIT) return status;
		if (status != SHC_NOT_FOUND) miss = status;
	}
	return miss;
}

/* ---- What a log records of a draw: docs/reference/play-logs.md ---- */

static void shc_put_number(shc_text *t, uint64_t number, size_t size) {
	uint8_t bytes[8];
	shc_store(bytes, number, size);
	shc_put(t, bytes, size);
}

/* Writes a count, then records that are all uint32_t. */
static void shc_put_list(shc_text *t, const void *records, size_t count, size_t size) {
	shc_put_number(t, count, 4);
	for (size_t at = 0; at < count * size; at += 4) {
		uint32_t word;
		memcpy(&word, (const char *)records + at, 4);
		shc_put_number(t, word, 4);
	}
}

/* Facts are gathered as a text of shc_guard. */
static void shc_note(shc_text *facts, shc_guard fact) {
	fact.value &= fact.mask;
	if (fact.mask) shc_put(facts, &fact, sizeof fact);
}

static uint32_t shc_note_register(shc_text *facts, const shc_live *live, uint32_t key, uint32_t index, uint32_t mask) {
	shc_guard fact = {key, index, 0, 0};
	fact.mask = live->state ? live->state(live->user, key, index, &fact.value) & mask : 0;
	shc_note(facts, fact);
	return fact.mask;
}

static int shc_compare_facts(const void *x, const void *y) {
	const shc_guard *a = (const shc_guard *)x, *b = (const shc_guard *)y;
	return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->index > b->index) - (a->index < b->index);
}

/* Sorts facts, joins those of one word, and returns their count. */
static size_t shc_merge_facts(shc_text *facts) {
	shc_guard *list = (shc_guard *)(void *)facts->data;
	size_t count = facts->size / sizeof *list, kept = 0;
	if (count > 0) qsort(list, count, sizeof *list, shc_compare_facts);
	for (size_t i = 0; i < count; i++) {
		if (kept == 0 || shc_compare_facts(&list[kept - 1], &list[i]) != 0) list[kept++] = list[i];
		else list[kept - 1].mask |= list[i].mask, list[kept - 1].value |= list[i].value;
	}
	facts->size = kept * sizeof *list;
	return kept;
}

/* Here an expression's name is 0 if guest memory did not give its value. */
static void shc_note_word(shc_text *facts, const shc_entry *entry, const uint64_t *names, uint32_t key, uint32_t id, uint32_t mask) {
	uint32_t word = entry->values[id];
	shc_guard fact = {key, id, mask, key == SHC_KEY_IMAGE_NUMBER ? shc_image_number(entry->reflection.isa, word) : word};
	if (names[id] != 0 && entry->reflection.expressions[id].op != SHC_EXPR_CONST) shc_note(facts, shc_named(fact, names));
}

/* Notes the registers that an entry's guards ask about, and the few bits of descriptors that
 * decide what is generated. No other bit of guest memory or user data is taken. */
static void shc_observe_entry(shc_text *facts, shc_entry *entry, const shc_live *live) {
	const uint32_t image_type = 0xF0000000, image_is_valid = 0x80000000, adds_lane = 1 << 23, unnormalised = 1 << 15, stride = 0x3FFF;
	const shc_reflection *r = &entry->reflection;
	uint64_t *names = shc_expression_names(r);
	if (!names) {
		facts->bad = 1;
		return;
	}
	for (uint32_t i = 0; i < r->expression_count; i++) {
		const shc_expression *e = &r->expressions[i];
		const uint32_t operands[3] = {e->a, e->b, e->c};
		for (uint32_t n = 0; n < shc_arity(e->op); n++)
			if (names[operands[n]] == 0) names[i] = 0;
		if (names[i] == 0 || shc_evaluate_one(entry, live, i) != SHC_OK) names[i] = entry->values[i] = 0;
	}
	for (const shc_resource *resource = r->resources; resource < r->resources + r->resource_count; resource++) {
		if (resource->kind == SHC_RESOURCE_SAMPLER) shc_note_word(facts, entry, names, SHC_KEY_DESCRIPTOR, resource->words[0], unnormalised);
		if (resource->kind != SHC_RESOURCE_IMAGE) continue;
		shc_note_word(facts, entry, names, SHC_KEY_DESCRIPTOR, resource->words[3], image_type);
		shc_note_word(facts, entry, names, SHC_KEY_IMAGE_NUMBER, resource->words[1], UINT32_MAX);
	}
	for (const shc_guard *g = r->guards; g < r->guards + r->guard_count; g++) {
		if (!shc_of_expression(g->key)) shc_note_register(facts, live, g->key, g->index, g->mask);
		else if (g->key == SHC_KEY_IMAGE_NUMBER || r->expressions[g->index].op == SHC_EXPR_TABLE_KINDS)
			shc_note_word(facts, entry, names, g->key, g->index, UINT32_MAX);
		else if (g->mask == image_is_valid) shc_note_word(facts, entry, names, g->key, g->index, image_type);
		else if (!(g->mask & ~(image_type | adds_lane | unnormalised)) || (g->mask == stride && r->expressions[g->index].op == SHC_EXPR_SHIFT_RIGHT))
			shc_note_word(facts, entry, names, g->key, g->index, g->mask);
	}
	free(names);
}

/* Notes a stage's registers, since a new translation may read more of them than the last did. */
static void shc_observe_registers(shc_text *facts, uint32_t stage, const shc_live *live) {
	static const struct { uint32_t stages, words, run; } keys[SHC_KEY_LIMIT] = SHC_LOGGED_REGISTERS;
	for (uint32_t key = 0; key < SHC_KEY_LIMIT; key++)
		for (uint32_t i = 0; i < keys[key].words && stage < 16 && keys[key].stages >> stage & 1; i++)
			if (!shc_note_register(facts, live, key, i, UINT32_MAX) && keys[key].run) break;
}

typedef struct shc_observation {
	shc_status status;
	uint32_t isa, stage, reason, key, index;
	shc_text facts; /* what a hit's entry assumes, or what a new entry has to fit */
	size_t fact_count;
} shc_observation;

static shc_observation shc_observe(const shc_cache *cache, const shc_query *query) {
	const uint32_t state_unknown = 7, over_limit = 8;
	shc_observation o = {SHC_NOT_FOUND, query->isa, query->stage, 0, 0, 0, {NULL, 0, 0, 0}, 0};
	shc_entry entry;
	const shc_reflection *r = &entry.reflection;
	memset(&entry, 0, sizeof entry);
	if (cache) o.status = shc_lookup(cache, query, &entry);
	o.reason = o.status == SHC_GUARD_FAILED && entry.miss.live_unknown ? state_unknown : (uint32_t)o.status;
	if (o.status == SHC_GUARD_FAILED) o.key = entry.miss.guard.key, o.index = shc_of_expression(o.key) ? 0 : entry.miss.guard.index;
	if (o.status == SHC_OVER_LIMIT) o.reason = over_limit, o.index = entry.miss.limit;
	if (o.status == SHC_OK) {
		uint64_t *names = shc_expression_names(r);
		for (uint32_t i = 0; names && i < r->guard_count; i++) shc_note(&o.facts, shc_named(r->guards[i], names));
		o.facts.bad |= !names;
		free(names);
	} else if (query->live) {
		shc_search search = {NULL, NULL, NULL};
		if (cache && cache->translator && !*cache->translator) shc_begin_search(&search, cache, query->shader);
		for (const uint8_t *record; (record = shc_next_record(&search)) != NULL;) {
			if (shc_load(cache, record, &entry) != SHC_OK || !shc_admits(query, r)) continue;
			o.isa = r->isa, o.stage = r->stage;
			shc_observe_entry(&o.facts, &entry, query->live);
			shc_merge_facts(&o.facts);
		}
		shc_observe_registers(&o.facts, o.stage, query->live);
	}
	shc_entry_free(&entry);
	o.fact_count = shc_merge_facts(&o.facts);
	o.facts.bad |= o.status == SHC_NO_MEMORY;
	return o;
}

/* ---- The play log ---- */

#ifdef _WIN32
typedef SRWLOCK shc_mutex;
static void shc_mutex_init(shc_mutex *m) { InitializeSRWLock(m); }
static void shc_mutex_free(shc_mutex *m) { (void)m; }
static void shc_lock(shc_mutex *m) { AcquireSRWLockExclusive(m); }
static void shc_unlock(shc_mutex *m) { ReleaseSRWLockExclusive(m); }

static FILE *shc_open_to_append(const char *path) {
	wchar_t *wide = shc_widen(path);
	FILE *file = wide ? _wfsopen(wide, L"a+b", _SH_DENYNO) : NULL;
	free(wide);
	return file;
}

static void shc_entropy(uint64_t words[2]) {
	LARGE_INTEGER ticks;
	QueryPerformanceCounter(&ticks);
	words[0] = (uint64_t)ticks.QuadPart, words[1] = (uint64_t)GetCurrentProcessId() << 32 | GetCurrentThreadId();
}
#else
typedef pthread_mutex_t shc_mutex;
static void shc_mutex_init(shc_mutex *m) { pthread_mutex_init(m, NULL); }
static void shc_mutex_free(shc_mutex *m) { pthread_mutex_destroy(m); }
static void shc_lock(shc_mutex *m) { pthread_mutex_lock(m); }
static void shc_unlock(shc_mutex *m) { pthread_mutex_unlock(m); }
static FILE *shc_open_to_append(const char *path) { return fopen(path, "a+b"); }

static void shc_entropy(uint64_t words[2]) {
	int file = open("/dev/urandom", O_RDONLY);
	if (file < 0 || read(file, words, 16) != 16) words[0] = (uint64_t)getpid();
	if (file >= 0) close(file);
}
#endif

#define SHC_LOG_SLOTS (SHC_LOG_MAX_KEYS / 3 * 4)

struct shc_log {
	shc_log_limits limits;
	uint64_t run;

	shc_mutex writing; /* held across I/O, and only by a flush */
	FILE *file;
	uint64_t file_size;
	uint8_t *spare;
	shc_text frame;

	shc_mutex adding; /* never held across I/O; guards the rest */
	uint8_t *waiting; /* records, each after its size */
	size_t waiting_size, key_count;
	uint32_t pipelines;
	uint64_t dropped;
	uint64_t keys[SHC_LOG_SLOTS]; /* hashes of the records so far; 0 is a free slot */
};

/* Writes whatever the file lacks of its header. */
static shc_status shc_start_log(shc_log *log) {
	char head[8];
	setvbuf(log->file, NULL, _IONBF, 0); /* a record is one write, so processes can share a log */
	rewind(log->file);
	size_t have = fread(head, 1, sizeof head, log->file), lacking = sizeof head - have;
	if (ferror(log->file)) return SHC_LOG_FAILED;
	if (memcmp(head, SHC_LOG_HEADER, have) != 0) return SHC_NOT_A_LOG;
	if (fseek(log->file, 0, SEEK_END) != 0 || fwrite(&SHC_LOG_HEADER[have], 1, lacking, log->file) != lacking) return SHC_LOG_FAILED;
	long size = ftell(log->file);
	log->file_size = (uint64_t)size;
	return size < 0 ? SHC_LOG_FAILED : SHC_OK;
}

shc_status shc_log_open(shc_log **opened, const char *path, const shc_log_limits *limits) {
	shc_log *log = (shc_log *)calloc(1, sizeof *log);
	uint8_t digest[32];
	*opened = NULL;
	if (!log) return SHC_NO_MEMORY;
	uint64_t seed[5] = {0, 0, (uint64_t)time(NULL), (uintptr_t)log, (uintptr_t)digest};
	shc_entropy(seed);
	shc_shader_id(seed, sizeof seed, digest);
	log->run = shc_le64(digest);
	log->limits.buffer_bytes = limits && limits->buffer_bytes ? limits->buffer_bytes : SHC_LOG_BUFFER_BYTES;
	log->limits.file_bytes = limits && limits->file_bytes ? limits->file_bytes : SHC_LOG_FILE_BYTES;
	shc_mutex_init(&log->writing), shc_mutex_init(&log->adding);
	log->waiting = (uint8_t *)malloc(log->limits.buffer_bytes), log->spare = (uint8_t *)malloc(log->limits.buffer_bytes);
	shc_status status = SHC_NO_MEMORY;
	if (log->waiting && log->spare) status = (log->file = shc_open_to_append(path)) != NULL ? shc_start_log(log) : SHC_LOG_FAILED;
	if (status == SHC_OK) *opened = log;
	else shc_log_close(log);
	return status;
}

/* Returns the slot that has a key, or else the free one that would. */
static uint64_t *shc_log_slot(shc_log *log, uint64_t key) {
	size_t at = (size_t)(key % SHC_LOG_SLOTS);
	while (log->keys[at] != 0 && log->keys[at] != key) at = (at + 1) % SHC_LOG_SLOTS;
	return &log->keys[at];
}

/* Remembers a record's keys only if there is room for it, so that a repeat tries again. */
static int shc_enqueue(shc_log *log, shc_bytes head, shc_bytes body, const uint64_t *keys, size_t key_count) {
	size_t size = head.size + body.size;
	if (body.size > SHC_LOG_MAX_RECORD_SIZE || size > SHC_LOG_MAX_RECORD_SIZE || 4 + size > log->limits.buffer_bytes - log->waiting_size ||
	    log->key_count + key_count > SHC_LOG_MAX_KEYS)
		return 0;
	for (size_t i = 0; i < key_count; i++) *shc_log_slot(log, keys[i]) = keys[i];
	uint8_t *record = log->waiting + log->waiting_size;
	shc_store(record, size, 4);
	memcpy(record + 4, head.data, head.size);
	if (body.size > 0) memcpy(record + 4 + head.size, body.data, body.size);
	log->waiting_size += 4 + size, log->key_count += key_count;
	return 1;
}

void shc_log_miss(shc_log *log, const shc_cache *cache, const shc_query *query, const void *code, size_t size) {
	if (!log) return;
	shc_observation o = shc_observe(cache, query);
	if (o.status == SHC_OK) {
		free(o.facts.data);
		return;
	}
	const shc_guard *facts = (const shc_guard *)(void *)o.facts.data;
	shc_text head = {NULL, 0, 0, o.facts.bad};
	shc_put_number(&head, 1, 1), shc_put_number(&head, o.reason, 1), shc_put_number(&head, o.key, 1), shc_put_number(&head, o.index, 2);
	shc_put_number(&head, o.isa, 1), shc_put_number(&head, o.stage, 1), shc_put(&head, query->shader, 32);
	shc_put_number(&head, o.fact_count ? 1 + 13 * o.fact_count : 0, 4);
	for (size_t i = 0; i < o.fact_count; i++) {
		if (i == 0) shc_put_number(&head, 1, 1);
		shc_put_number(&head, facts[i].key, 1), shc_put_number(&head, facts[i].index, 4);
		shc_put_number(&head, facts[i].mask, 4), shc_put_number(&head, facts[i].value, 4);
	}
	/* A miss takes a key of its own, and the next of its shader's. */
	uint64_t keys[2] = {shc_xxh64(head.data, head.size), shc_xxh64(query->shader, 32)};
	shc_bytes first = {head.data, head.size}, second = {(const uint8_t *)code, size};
	int earlier = 0;
	shc_lock(&log->adding);
	if (head.bad || !*shc_log_slot(log, keys[0])) {
		for (; earlier < SHC_LOG_MAX_MISSES_OF_SHADER && *shc_log_slot(log, keys[1]); earlier++) keys[1]++;
		if (head.bad || earlier == SHC_LOG_MAX_MISSES_OF_SHADER || !shc_enqueue(log, first, second, keys, 2)) log->dropped++;
	}
	shc_unlock(&log->adding);
	free(head.data), free(o.facts.data);
}

static void shc_put_stage(shc_text *t, const shc_cache *cache, const shc_stage *s, const shc_live *live) {
	shc_put_number(t, s->stage, 4), shc_put(t, s->shader, 32);
	shc_put_number(t, s->subgroup_size, 4), shc_put_number(t, s->full_subgroups != 0, 4);
	if (s->constant_count > SHC_MAX_CONSTANTS) t->bad = 1;
	else shc_put_list(t, s->constants, s->constant_count, sizeof *s->constants);
	if (!live) {
		shc_put_number(t, s->state.size / SHC_FACT_SIZE, 4), shc_put(t, s->state.data, s->state.size);
		return;
	}
	shc_query query = {{0}, 0, s->stage, live};
	memcpy(query.shader, s->shader, 32);
	shc_observation o = shc_observe(cache, &query);
	shc_put_list(t, o.facts.data, o.fact_count, sizeof(shc_guard));
	t->bad |= o.facts.bad;
	free(o.facts.data);
}

void shc_log_pipeline(shc_log *log, const shc_cache *cache, const shc_pipeline *p, const shc_live *const *live) {
	if (!log) return;
	shc_fixed_words last = {{(uint32_t)p->dynamic, (uint32_t)(p->dynamic >> 32)}, p->fixed};
	shc_text t = {NULL, 0, 0, 0};
	t.bad = p->stage_count > SHC_MAX_STAGES || p->vertex_binding_count > SHC_MAX_VERTEX_BINDINGS ||
	        p->attribute_count > SHC_MAX_ATTRIBUTES || p->target_count > SHC_MAX_TARGETS;
	if (!t.bad) {
		shc_put_number(&t, SHC_PIPELINE_FORMAT, 4), shc_put_number(&t, p->robustness, 4);
		shc_put_list(&t, &p->layout, sizeof p->layout / 4, 4);
		shc_put_number(&t, p->stage_count, 4);
		for (uint32_t i = 0; i < p->stage_count; i++) shc_put_stage(&t, cache, &p->stages[i], live ? live[i] : NULL);
		shc_put_list(&t, p->vertex_bindings, p->vertex_binding_count, sizeof *p->vertex_bindings);
		shc_put_list(&t, p->attributes, p->attribute_count, sizeof *p->attributes);
		shc_put_list(&t, p->targets, p->target_count, sizeof *p->targets);
		shc_put_list(&t, &last, sizeof last / 4, 4);
	}
	uint8_t use[13] = {2};
	uint64_t key = shc_xxh64(t.data, t.size);
	shc_bytes first = {use, sizeof use}, second = {t.data, t.size};
	shc_store(use + 1, log->run, 8);
	shc_lock(&log->adding);
	shc_store(use + 9, log->pipelines, 4);
	if (t.bad || !*shc_log_slot(log, key)) {
		if (!t.bad && shc_enqueue(log, first, second, &key, 1)) log->pipelines++;
		else log->dropped++;
	}
	shc_unlock(&log->adding);
	free(t.data);
}

/* Adds a record's checksum, stuffs both so that they have no zero byte, and puts them between zeros. */
static void shc_frame(shc_text *frame, shc_bytes record) {
	uint8_t checksum[8], block[255] = {1};
	shc_store(checksum, shc_xxh64(record.data, record.size), 8);
	frame->size = 0, frame->bad = 0;
	shc_put_number(frame, 0, 1);
	for (size_t i = 0; i < record.size + 8; i++) {
		uint8_t byte = i < record.size ? record.data[i] : checksum[i - record.size];
		if (byte != 0) block[block[0]] = byte, block[0]++;
		if (byte == 0 || block[0] == 255) shc_put(frame, block, block[0]), block[0] = 1;
	}
	shc_put(frame, block, block[0]);
	shc_put_number(frame, 0, 1);
}

shc_status shc_log_flush(shc_log *log) {
	shc_status status = SHC_OK;
	uint64_t lost = 0;
	if (!log) return status;
	shc_lock(&log->writing);
	shc_lock(&log->adding);
	uint8_t *full = log->waiting;
	shc_bytes records = {full, log->waiting_size}, record;
	log->waiting = log->spare, log->waiting_size = 0, log->spare = full;
	shc_unlock(&log->adding);

	for (size_t at = 0; shc_sized(records, at, &record); at += 4 + record.size) {
		shc_text *frame = &log->frame;
		shc_frame(frame, record);
		int fits = log->file_size + frame->size <= log->limits.file_bytes;
		size_t written = fits && !frame->bad ? fwrite(frame->data, 1, frame->size, log->file) : 0;
		log->file_size += written;
		if (written > 0 && written == frame->size) continue;
		lost++;
		if (fits) status = frame->bad ? SHC_NO_MEMORY : SHC_LOG_FAILED;
	}
	shc_lock(&log->adding);
	log->dropped += lost;
	shc_unlock(&log->adding);
	shc_unlock(&log->writing);
	return status;
}

uint64_t shc_log_dropped(shc_log *log) {
	if (!log) return 0;
	shc_lock(&log->adding);
	uint64_t dropped = log->dropped;
	shc_unlock(&log->adding);
	return dropped;
}

shc_status shc_log_close(shc_log *log) {
	if (!log) return SHC_OK;
	shc_status status = shc_log_flush(log);
	if (log->file && fclose(log->file) != 0) status = SHC_LOG_FAILED;
	shc_mutex_free(&log->writing), shc_mutex_free(&log->adding);
	free(log->waiting), free(log->spare), free(log->frame.data), free(log);
	return status;
}

/* ---- Vulkan's features and limits ---- */

#ifdef VK_VERSION_1_3
static shc_device shc_chain_features(const void *chain) {
	shc_device d = SHC_ZERO;
#define SHC_HAS(member, FEATURE) d.features |= (s->member) ? SHC_FEATURE_##FEATURE : 0
#define SHC_HAS_MORE(member, FEATURE) d.more_features |= (s->member) ? SHC_MORE_FEATURE_##FEATURE : 0
	for (const VkBaseInStructure *link = (const VkBaseInStructure *)chain; link; link = link->pNext) {
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
			const VkPhysicalDeviceFeatures *s = &((const VkPhysicalDeviceFeatures2 *)link)->features;
			SHC_HAS(imageCubeArray, IMAGE_CUBE_ARRAY);
			SHC_HAS(geometryShader, GEOMETRY_SHADER);
			SHC_HAS(tessellationShader, TESSELLATION_SHADER);
			SHC_HAS(sampleRateShading, SAMPLE_RATE_SHADING);
			SHC_HAS(multiViewport, MULTI_VIEWPORT);
			SHC_HAS(vertexPipelineStoresAndAtomics, VERTEX_PIPELINE_STORES_AND_ATOMICS);
			SHC_HAS(fragmentStoresAndAtomics, FRAGMENT_STORES_AND_ATOMICS);
			SHC_HAS(shaderTessellationAndGeometryPointSize, SHADER_TESSELLATION_AND_GEOMETRY_POINT_SIZE);
			SHC_HAS(shaderImageGatherExtended, SHADER_IMAGE_GATHER_EXTENDED);
			SHC_HAS(shaderStorageImageReadWithoutFormat, SHADER_STORAGE_IMAGE_READ_WITHOUT_FORMAT);
			SHC_HAS(shaderStorageImageWriteWithoutFormat, SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT);
			SHC_HAS(shaderUniformBufferArrayDynamicIndexing, SHADER_UNIFORM_BUFFER_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderSampledImageArrayDynamicIndexing, SHADER_SAMPLED_IMAGE_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderStorageBufferArrayDynamicIndexing, SHADER_STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderStorageImageArrayDynamicIndexing, SHADER_STORAGE_IMAGE_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderClipDistance, SHADER_CLIP_DISTANCE);
			SHC_HAS(shaderCullDistance, SHADER_CULL_DISTANCE);
			SHC_HAS(shaderFloat64, SHADER_FLOAT64);
			SHC_HAS(shaderInt64, SHADER_INT64);
			SHC_HAS(shaderInt16, SHADER_INT16);
			SHC_HAS(shaderResourceResidency, SHADER_RESOURCE_RESIDENCY);
			SHC_HAS(shaderResourceMinLod, SHADER_RESOURCE_MIN_LOD);
			SHC_HAS_MORE(shaderStorageImageMultisample, SHADER_STORAGE_IMAGE_MULTISAMPLE);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES) {
			const VkPhysicalDeviceVulkan11Features *s = (const VkPhysicalDeviceVulkan11Features *)link;
			SHC_HAS(shaderDrawParameters, SHADER_DRAW_PARAMETERS);
			SHC_HAS_MORE(storageBuffer16BitAccess, STORAGE_BUFFER16_BIT_ACCESS);
			SHC_HAS_MORE(multiview, MULTIVIEW);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
			const VkPhysicalDeviceVulkan12Features *s = (const VkPhysicalDeviceVulkan12Features *)link;
			SHC_HAS(shaderFloat16, SHADER_FLOAT16);
			SHC_HAS(shaderUniformTexelBufferArrayDynamicIndexing, SHADER_UNIFORM_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderStorageTexelBufferArrayDynamicIndexing, SHADER_STORAGE_TEXEL_BUFFER_ARRAY_DYNAMIC_INDEXING);
			SHC_HAS(shaderUniformBufferArrayNonUniformIndexing, SHADER_UNIFORM_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(shaderSampledImageArrayNonUniformIndexing, SHADER_SAMPLED_IMAGE_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(shaderStorageBufferArrayNonUniformIndexing, SHADER_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(shaderStorageImageArrayNonUniformIndexing, SHADER_STORAGE_IMAGE_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(shaderUniformTexelBufferArrayNonUniformIndexing, SHADER_UNIFORM_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(shaderStorageTexelBufferArrayNonUniformIndexing, SHADER_STORAGE_TEXEL_BUFFER_ARRAY_NON_UNIFORM_INDEXING);
			SHC_HAS(runtimeDescriptorArray, RUNTIME_DESCRIPTOR_ARRAY);
			SHC_HAS(shaderOutputViewportIndex, SHADER_OUTPUT_VIEWPORT_INDEX);
			SHC_HAS(shaderOutputLayer, SHADER_OUTPUT_LAYER);
			SHC_HAS(bufferDeviceAddress, BUFFER_DEVICE_ADDRESS);
			SHC_HAS(shaderBufferInt64Atomics, SHADER_BUFFER_INT64_ATOMICS);
			SHC_HAS_MORE(shaderSharedInt64Atomics, SHADER_SHARED_INT64_ATOMICS);
			SHC_HAS_MORE(shaderSubgroupExtendedTypes, SHADER_SUBGROUP_EXTENDED_TYPES);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES) {
			const VkPhysicalDeviceVulkan13Features *s = (const VkPhysicalDeviceVulkan13Features *)link;
			SHC_HAS(shaderDemoteToHelperInvocation, SHADER_DEMOTE_TO_HELPER_INVOCATION);
			SHC_HAS_MORE(subgroupSizeControl, SUBGROUP_SIZE_CONTROL);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
			const VkPhysicalDeviceVulkan11Properties *s = (const VkPhysicalDeviceVulkan11Properties *)link;
			const VkShaderStageFlags stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;
			if ((s->subgroupSupportedStages & stages) != stages) continue;
			SHC_HAS(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_BASIC_BIT, SUBGROUP_BASIC);
			SHC_HAS(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT, SUBGROUP_BALLOT);
			SHC_HAS(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT, SUBGROUP_SHUFFLE);
			SHC_HAS(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_QUAD_BIT, SUBGROUP_QUAD);
			SHC_HAS_MORE(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_VOTE_BIT, SUBGROUP_VOTE);
			SHC_HAS_MORE(subgroupSupportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, SUBGROUP_ARITHMETIC);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
			const VkPhysicalDeviceVulkan12Properties *s = (const VkPhysicalDeviceVulkan12Properties *)link;
			SHC_HAS(shaderSignedZeroInfNanPreserveFloat32, SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT32);
			SHC_HAS(shaderSignedZeroInfNanPreserveFloat64, SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT64);
			SHC_HAS(shaderDenormFlushToZeroFloat32, SHADER_DENORM_FLUSH_TO_ZERO_FLOAT32);
			SHC_HAS_MORE(shaderSignedZeroInfNanPreserveFloat16, SHADER_SIGNED_ZERO_INF_NAN_PRESERVE_FLOAT16);
			SHC_HAS_MORE(shaderDenormPreserveFloat16, SHADER_DENORM_PRESERVE_FLOAT16);
			SHC_HAS_MORE(shaderDenormPreserveFloat32, SHADER_DENORM_PRESERVE_FLOAT32);
			SHC_HAS_MORE(shaderDenormPreserveFloat64, SHADER_DENORM_PRESERVE_FLOAT64);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES) {
			const VkPhysicalDeviceShaderDrawParametersFeatures *s = (const VkPhysicalDeviceShaderDrawParametersFeatures *)link;
			SHC_HAS(shaderDrawParameters, SHADER_DRAW_PARAMETERS);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT) {
			const VkPhysicalDeviceRobustness2FeaturesEXT *s = (const VkPhysicalDeviceRobustness2FeaturesEXT *)link;
			SHC_HAS(robustBufferAccess2, ROBUST_BUFFER_ACCESS2);
			SHC_HAS(robustImageAccess2, ROBUST_IMAGE_ACCESS2);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT) {
			const VkPhysicalDeviceTransformFeedbackFeaturesEXT *s = (const VkPhysicalDeviceTransformFeedbackFeaturesEXT *)link;
			SHC_HAS(transformFeedback, TRANSFORM_FEEDBACK);
			SHC_HAS(geometryStreams, GEOMETRY_STREAMS);
		}
#ifdef VK_KHR_fragment_shader_barycentric
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR) {
			const VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR *s = (const VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR *)link;
			SHC_HAS(fragmentShaderBarycentric, FRAGMENT_SHADER_BARYCENTRIC);
		}
#endif
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT) {
			const VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT *s = (const VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT *)link;
			SHC_HAS(fragmentShaderSampleInterlock, FRAGMENT_SHADER_SAMPLE_INTERLOCK);
			SHC_HAS(fragmentShaderPixelInterlock, FRAGMENT_SHADER_PIXEL_INTERLOCK);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONSERVATIVE_RASTERIZATION_PROPERTIES_EXT) {
			const VkPhysicalDeviceConservativeRasterizationPropertiesEXT *s = (const VkPhysicalDeviceConservativeRasterizationPropertiesEXT *)link;
			SHC_HAS(fullyCoveredFragmentShaderInputVariable, FULLY_COVERED_FRAGMENT_SHADER_INPUT_VARIABLE);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR) {
			const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *s = (const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *)link;
			SHC_HAS(primitiveFragmentShadingRate, PRIMITIVE_FRAGMENT_SHADING_RATE);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT) {
			const VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT *s = (const VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT *)link;
			SHC_HAS_MORE(shaderImageInt64Atomics, SHADER_IMAGE_INT64_ATOMICS);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR) {
			const VkPhysicalDeviceRayQueryFeaturesKHR *s = (const VkPhysicalDeviceRayQueryFeaturesKHR *)link;
			SHC_HAS_MORE(rayQuery, RAY_QUERY);
		}
#ifdef VK_EXT_mesh_shader
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT) {
			const VkPhysicalDeviceMeshShaderFeaturesEXT *s = (const VkPhysicalDeviceMeshShaderFeaturesEXT *)link;
			SHC_HAS_MORE(meshShader, MESH_SHADER);
			SHC_HAS_MORE(taskShader, TASK_SHADER);
			SHC_HAS_MORE(multiviewMeshShader, MULTIVIEW_MESH_SHADER);
			SHC_HAS_MORE(primitiveFragmentShadingRateMeshShader, PRIMITIVE_FRAGMENT_SHADING_RATE_MESH_SHADER);
		}
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR) {
			const VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR *s = (const VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR *)link;
			SHC_HAS_MORE(shaderMaximalReconvergence, SHADER_MAXIMAL_RECONVERGENCE);
		}
#endif
#ifdef VK_KHR_compute_shader_derivatives
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR) {
			const VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR *s = (const VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR *)link;
			SHC_HAS_MORE(computeDerivativeGroupQuads, COMPUTE_DERIVATIVE_GROUP_QUADS);
			SHC_HAS_MORE(computeDerivativeGroupLinear, COMPUTE_DERIVATIVE_GROUP_LINEAR);
		}
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_PROPERTIES_KHR) {
			const VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR *s = (const VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR *)link;
			SHC_HAS_MORE(meshAndTaskShaderDerivatives, MESH_AND_TASK_SHADER_DERIVATIVES);
		}
#endif
#ifdef VK_KHR_maintenance8
		if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_8_FEATURES_KHR) {
			const VkPhysicalDeviceMaintenance8FeaturesKHR *s = (const VkPhysicalDeviceMaintenance8FeaturesKHR *)link;
			SHC_HAS_MORE(maintenance8, MAINTENANCE8);
		}
#endif
	}
#undef SHC_HAS
#undef SHC_HAS_MORE
	return d;
}

uint64_t shc_vulkan_features(const void *chain) { return shc_chain_features(chain).features; }
uint64_t shc_vulkan_more_features(const void *chain) { return shc_chain_features(chain).more_features; }

void shc_vulkan_limits(shc_device *device, const VkPhysicalDeviceProperties2 *properties) {
	const VkPhysicalDeviceLimits *core = &properties->properties.limits;
#define SHC_CORE(NAME, member, by_default) device->limits[SHC_LIMIT_##NAME] = (uint32_t)llabs((long long)core->member);
#define SHC_CAPTURE(NAME, member, by_default) device->limits[SHC_LIMIT_##NAME] = capture->member;
	SHC_CORE_LIMITS(SHC_CORE)
	for (const VkBaseInStructure *link = (const VkBaseInStructure *)properties->pNext; link; link = link->pNext) {
		if (link->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT) continue;
		const VkPhysicalDeviceTransformFeedbackPropertiesEXT *capture = (const VkPhysicalDeviceTransformFeedbackPropertiesEXT *)link;
		SHC_CAPTURE_LIMITS(SHC_CAPTURE)
	}
#undef SHC_CORE
#undef SHC_CAPTURE
}
#endif

#endif /* SHADERCACHE_IMPLEMENTATION */
