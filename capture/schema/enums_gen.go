// Code generated from vk.xml by ./generate. DO NOT EDIT.

package schema

// The values of VkDynamicState.
const (
	DynamicViewport                            = 0
	DynamicScissor                             = 1
	DynamicLineWidth                           = 2
	DynamicDepthBias                           = 3
	DynamicBlendConstants                      = 4
	DynamicDepthBounds                         = 5
	DynamicStencilCompareMask                  = 6
	DynamicStencilWriteMask                    = 7
	DynamicStencilReference                    = 8
	DynamicViewportWScalingNV                  = 1000087000
	DynamicDiscardRectangleEXT                 = 1000099000
	DynamicDiscardRectangleEnableEXT           = 1000099001
	DynamicDiscardRectangleModeEXT             = 1000099002
	DynamicSampleLocationsEXT                  = 1000143000
	DynamicViewportShadingRatePaletteNV        = 1000164004
	DynamicViewportCoarseSampleOrderNV         = 1000164006
	DynamicExclusiveScissorEnableNV            = 1000205000
	DynamicExclusiveScissorNV                  = 1000205001
	DynamicFragmentShadingRateKHR              = 1000226000
	DynamicLineStipple                         = 1000259000
	DynamicCullMode                            = 1000267000
	DynamicFrontFace                           = 1000267001
	DynamicPrimitiveTopology                   = 1000267002
	DynamicViewportWithCount                   = 1000267003
	DynamicScissorWithCount                    = 1000267004
	DynamicVertexInputBindingStride            = 1000267005
	DynamicDepthTestEnable                     = 1000267006
	DynamicDepthWriteEnable                    = 1000267007
	DynamicDepthCompareOp                      = 1000267008
	DynamicDepthBoundsTestEnable               = 1000267009
	DynamicStencilTestEnable                   = 1000267010
	DynamicStencilOp                           = 1000267011
	DynamicRayTracingPipelineStackSizeKHR      = 1000347000
	DynamicVertexInputEXT                      = 1000352000
	DynamicPatchControlPointsEXT               = 1000377000
	DynamicRasterizerDiscardEnable             = 1000377001
	DynamicDepthBiasEnable                     = 1000377002
	DynamicLogicOpEXT                          = 1000377003
	DynamicPrimitiveRestartEnable              = 1000377004
	DynamicColorWriteEnableEXT                 = 1000381000
	DynamicTessellationDomainOriginEXT         = 1000455002
	DynamicDepthClampEnableEXT                 = 1000455003
	DynamicPolygonModeEXT                      = 1000455004
	DynamicRasterizationSamplesEXT             = 1000455005
	DynamicSampleMaskEXT                       = 1000455006
	DynamicAlphaToCoverageEnableEXT            = 1000455007
	DynamicAlphaToOneEnableEXT                 = 1000455008
	DynamicLogicOpEnableEXT                    = 1000455009
	DynamicColorBlendEnableEXT                 = 1000455010
	DynamicColorBlendEquationEXT               = 1000455011
	DynamicColorWriteMaskEXT                   = 1000455012
	DynamicRasterizationStreamEXT              = 1000455013
	DynamicConservativeRasterizationModeEXT    = 1000455014
	DynamicExtraPrimitiveOverestimationSizeEXT = 1000455015
	DynamicDepthClipEnableEXT                  = 1000455016
	DynamicSampleLocationsEnableEXT            = 1000455017
	DynamicColorBlendAdvancedEXT               = 1000455018
	DynamicProvokingVertexModeEXT              = 1000455019
	DynamicLineRasterizationModeEXT            = 1000455020
	DynamicLineStippleEnableEXT                = 1000455021
	DynamicDepthClipNegativeOneToOneEXT        = 1000455022
	DynamicViewportWScalingEnableNV            = 1000455023
	DynamicViewportSwizzleNV                   = 1000455024
	DynamicCoverageToColorEnableNV             = 1000455025
	DynamicCoverageToColorLocationNV           = 1000455026
	DynamicCoverageModulationModeNV            = 1000455027
	DynamicCoverageModulationTableEnableNV     = 1000455028
	DynamicCoverageModulationTableNV           = 1000455029
	DynamicShadingRateImageEnableNV            = 1000455030
	DynamicRepresentativeFragmentTestEnableNV  = 1000455031
	DynamicCoverageReductionModeNV             = 1000455032
	DynamicAttachmentFeedbackLoopEnableEXT     = 1000524000
	DynamicDepthClampRangeEXT                  = 1000582000
)

var accessFlagBits = &Enum{"VkAccessFlagBits", true, []Range{
	{0, 16, nil},
	{17, 18, Need{"VK_EXT_device_generated_commands", "VK_NV_device_generated_commands"}},
	{19, 19, Need{"VK_EXT_blend_operation_advanced"}},
	{20, 20, Need{"VK_EXT_conditional_rendering"}},
	{21, 22, Need{"VK_KHR_acceleration_structure", "VK_NV_ray_tracing"}},
	{23, 23, Need{"VK_KHR_fragment_shading_rate", "VK_NV_shading_rate_image"}},
	{24, 24, Need{"VK_EXT_fragment_density_map"}},
	{25, 27, Need{"VK_EXT_transform_feedback"}},
}}

var accessFlagBits2 = &Enum{"VkAccessFlagBits2", true, []Range{
	{0, 27, Need{"VK_KHR_synchronization2"}},
	{32, 34, Need{"VK_KHR_synchronization2"}},
	{35, 36, Need{"VK_KHR_video_decode_queue"}},
	{37, 38, Need{"VK_KHR_video_encode_queue"}},
	{39, 39, Need{"VK_HUAWEI_invocation_mask"}},
	{40, 40, Need{"VK_KHR_ray_tracing_maintenance1"}},
	{41, 41, Need{"VK_EXT_descriptor_buffer"}},
	{42, 43, Need{"VK_NV_optical_flow"}},
	{44, 45, Need{"VK_EXT_opacity_micromap"}},
	{47, 48, Need{"VK_ARM_data_graph"}},
	{51, 52, Need{"VK_QCOM_tile_shading"}},
	{55, 56, Need{"VK_EXT_memory_decompression"}},
	{57, 58, Need{"VK_EXT_descriptor_heap"}},
}}

var attachmentDescriptionFlagBits = &Enum{"VkAttachmentDescriptionFlagBits", true, []Range{
	{0, 0, nil},
	{1, 2, Need{"VK_KHR_maintenance10"}},
}}

var attachmentLoadOp = &Enum{"VkAttachmentLoadOp", false, []Range{
	{0, 2, nil},
	{1000400000, 1000400000, Need{"VK_VERSION_1_4", "VK_EXT_load_store_op_none", "VK_KHR_load_store_op_none"}},
}}

var attachmentStoreOp = &Enum{"VkAttachmentStoreOp", false, []Range{
	{0, 1, nil},
	{1000301000, 1000301000, Need{"VK_VERSION_1_3", "VK_EXT_load_store_op_none", "VK_KHR_dynamic_rendering", "VK_KHR_load_store_op_none", "VK_QCOM_render_pass_store_ops"}},
}}

var blendFactor = &Enum{"VkBlendFactor", false, []Range{
	{0, 18, nil},
}}

var blendOp = &Enum{"VkBlendOp", false, []Range{
	{0, 4, nil},
	{1000148000, 1000148045, Need{"VK_EXT_blend_operation_advanced"}},
}}

var blendOverlapEXT = &Enum{"VkBlendOverlapEXT", false, []Range{
	{0, 2, nil},
}}

var borderColor = &Enum{"VkBorderColor", false, []Range{
	{0, 5, nil},
	{1000287003, 1000287004, Need{"VK_EXT_custom_border_color"}},
}}

var chromaLocation = &Enum{"VkChromaLocation", false, []Range{
	{0, 1, Need{"VK_KHR_sampler_ycbcr_conversion"}},
}}

var colorComponentFlagBits = &Enum{"VkColorComponentFlagBits", true, []Range{
	{0, 3, nil},
}}

var compareOp = &Enum{"VkCompareOp", false, []Range{
	{0, 7, nil},
}}

var componentSwizzle = &Enum{"VkComponentSwizzle", false, []Range{
	{0, 6, nil},
}}

var conservativeRasterizationModeEXT = &Enum{"VkConservativeRasterizationModeEXT", false, []Range{
	{0, 2, nil},
}}

var cullModeFlagBits = &Enum{"VkCullModeFlagBits", true, []Range{
	{0, 1, nil},
}}

var dependencyFlagBits = &Enum{"VkDependencyFlagBits", true, []Range{
	{0, 0, nil},
	{1, 1, Need{"VK_VERSION_1_1", "VK_KHR_multiview"}},
	{2, 2, Need{"VK_VERSION_1_1", "VK_KHR_device_group"}},
	{3, 3, Need{"VK_EXT_attachment_feedback_loop_layout"}},
	{5, 5, Need{"VK_KHR_maintenance8"}},
	{6, 6, Need{"VK_KHR_maintenance9"}},
}}

var depthBiasRepresentationEXT = &Enum{"VkDepthBiasRepresentationEXT", false, []Range{
	{0, 2, nil},
}}

var depthClampModeEXT = &Enum{"VkDepthClampModeEXT", false, []Range{
	{0, 1, nil},
}}

var descriptorBindingFlagBits = &Enum{"VkDescriptorBindingFlagBits", true, []Range{
	{0, 3, Need{"VK_EXT_descriptor_indexing"}},
}}

var descriptorMappingSourceEXT = &Enum{"VkDescriptorMappingSourceEXT", false, []Range{
	{0, 7, nil},
	{8, 10, Need{"VK_EXT_descriptor_heap"}},
}}

var descriptorSetLayoutCreateFlagBits = &Enum{"VkDescriptorSetLayoutCreateFlagBits", true, []Range{
	{0, 0, Need{"VK_VERSION_1_4", "VK_KHR_push_descriptor"}},
	{1, 1, Need{"VK_VERSION_1_2", "VK_EXT_descriptor_indexing"}},
	{2, 2, Need{"VK_EXT_mutable_descriptor_type", "VK_VALVE_mutable_descriptor_type"}},
	{4, 5, Need{"VK_EXT_descriptor_buffer"}},
	{6, 6, Need{"VK_NV_per_stage_descriptor_set"}},
	{7, 7, Need{"VK_NV_device_generated_commands_compute"}},
}}

var descriptorType = &Enum{"VkDescriptorType", false, []Range{
	{0, 10, nil},
	{1000138000, 1000138000, Need{"VK_VERSION_1_3", "VK_EXT_inline_uniform_block"}},
	{1000150000, 1000150000, Need{"VK_KHR_acceleration_structure"}},
	{1000165000, 1000165000, Need{"VK_NV_ray_tracing"}},
	{1000351000, 1000351000, Need{"VK_EXT_mutable_descriptor_type", "VK_VALVE_mutable_descriptor_type"}},
	{1000440000, 1000440001, Need{"VK_QCOM_image_processing"}},
	{1000460000, 1000460000, Need{"VK_ARM_tensors"}},
	{1000570000, 1000570000, Need{"VK_NV_partitioned_acceleration_structure"}},
}}

var discardRectangleModeEXT = &Enum{"VkDiscardRectangleModeEXT", false, []Range{
	{0, 1, nil},
}}

var dynamicState = &Enum{"VkDynamicState", false, []Range{
	{0, 8, nil},
	{1000087000, 1000087000, Need{"VK_NV_clip_space_w_scaling"}},
	{1000099000, 1000099002, Need{"VK_EXT_discard_rectangles"}},
	{1000143000, 1000143000, Need{"VK_EXT_sample_locations"}},
	{1000164004, 1000164004, Need{"VK_NV_shading_rate_image"}},
	{1000164006, 1000164006, Need{"VK_NV_shading_rate_image"}},
	{1000205000, 1000205001, Need{"VK_NV_scissor_exclusive"}},
	{1000226000, 1000226000, Need{"VK_KHR_fragment_shading_rate"}},
	{1000259000, 1000259000, Need{"VK_VERSION_1_4", "VK_EXT_line_rasterization", "VK_KHR_line_rasterization"}},
	{1000267000, 1000267011, Need{"VK_VERSION_1_3", "VK_EXT_extended_dynamic_state"}},
	{1000347000, 1000347000, Need{"VK_KHR_ray_tracing_pipeline"}},
	{1000352000, 1000352000, Need{"VK_EXT_vertex_input_dynamic_state"}},
	{1000377000, 1000377000, Need{"VK_EXT_extended_dynamic_state2"}},
	{1000377001, 1000377002, Need{"VK_VERSION_1_3", "VK_EXT_extended_dynamic_state2"}},
	{1000377003, 1000377003, Need{"VK_EXT_extended_dynamic_state2"}},
	{1000377004, 1000377004, Need{"VK_VERSION_1_3", "VK_EXT_extended_dynamic_state2"}},
	{1000381000, 1000381000, Need{"VK_EXT_color_write_enable"}},
	{1000455002, 1000455032, Need{"VK_EXT_extended_dynamic_state3"}},
	{1000524000, 1000524000, Need{"VK_EXT_attachment_feedback_loop_dynamic_state"}},
	{1000582000, 1000582000, Need{"VK_EXT_depth_clamp_control"}},
}}

var filter = &Enum{"VkFilter", false, []Range{
	{0, 1, nil},
	{1000015000, 1000015000, Need{"VK_EXT_filter_cubic", "VK_IMG_filter_cubic"}},
}}

var format = &Enum{"VkFormat", false, []Range{
	{0, 184, nil},
	{1000054000, 1000054007, Need{"VK_IMG_format_pvrtc"}},
	{1000066000, 1000066013, Need{"VK_VERSION_1_3", "VK_EXT_texture_compression_astc_hdr"}},
	{1000156000, 1000156033, Need{"VK_VERSION_1_1", "VK_KHR_sampler_ycbcr_conversion"}},
	{1000288000, 1000288029, Need{"VK_EXT_texture_compression_astc_3d"}},
	{1000330000, 1000330003, Need{"VK_VERSION_1_3", "VK_EXT_ycbcr_2plane_444_formats"}},
	{1000340000, 1000340001, Need{"VK_VERSION_1_3", "VK_EXT_4444_formats"}},
	{1000460000, 1000460000, Need{"VK_ARM_tensors"}},
	{1000464000, 1000464000, Need{"VK_NV_optical_flow"}},
	{1000470000, 1000470001, Need{"VK_VERSION_1_4", "VK_KHR_maintenance5"}},
	{1000609000, 1000609013, Need{"VK_ARM_format_pack"}},
}}

var fragmentShadingRateCombinerOpKHR = &Enum{"VkFragmentShadingRateCombinerOpKHR", false, []Range{
	{0, 4, nil},
}}

var frontFace = &Enum{"VkFrontFace", false, []Range{
	{0, 1, nil},
}}

var graphicsPipelineLibraryFlagBitsEXT = &Enum{"VkGraphicsPipelineLibraryFlagBitsEXT", true, []Range{
	{0, 3, nil},
}}

var imageAspectFlagBits = &Enum{"VkImageAspectFlagBits", true, []Range{
	{0, 3, nil},
	{4, 6, Need{"VK_VERSION_1_1", "VK_KHR_sampler_ycbcr_conversion"}},
	{7, 10, Need{"VK_EXT_image_drm_format_modifier"}},
}}

var imageLayout = &Enum{"VkImageLayout", false, []Range{
	{0, 8, nil},
	{1000001002, 1000001002, Need{"VK_KHR_swapchain"}},
	{1000024000, 1000024002, Need{"VK_KHR_video_decode_queue"}},
	{1000111000, 1000111000, Need{"VK_KHR_shared_presentable_image"}},
	{1000117000, 1000117001, Need{"VK_VERSION_1_1", "VK_KHR_maintenance2"}},
	{1000164003, 1000164003, Need{"VK_KHR_fragment_shading_rate", "VK_NV_shading_rate_image"}},
	{1000218000, 1000218000, Need{"VK_EXT_fragment_density_map"}},
	{1000232000, 1000232000, Need{"VK_VERSION_1_4", "VK_KHR_dynamic_rendering_local_read"}},
	{1000241000, 1000241003, Need{"VK_VERSION_1_2", "VK_KHR_separate_depth_stencil_layouts"}},
	{1000299000, 1000299002, Need{"VK_KHR_video_encode_queue"}},
	{1000314000, 1000314001, Need{"VK_VERSION_1_3", "VK_KHR_synchronization2"}},
	{1000339000, 1000339000, Need{"VK_EXT_attachment_feedback_loop_layout"}},
	{1000460000, 1000460000, Need{"VK_ARM_tensors"}},
	{1000553000, 1000553000, Need{"VK_KHR_video_encode_quantization_map"}},
	{1000620000, 1000620000, Need{"VK_EXT_zero_initialize_device_memory"}},
}}

var lineRasterizationMode = &Enum{"VkLineRasterizationMode", false, []Range{
	{0, 3, Need{"VK_EXT_line_rasterization", "VK_KHR_line_rasterization"}},
}}

var logicOp = &Enum{"VkLogicOp", false, []Range{
	{0, 15, nil},
}}

var pipelineBindPoint = &Enum{"VkPipelineBindPoint", false, []Range{
	{0, 1, nil},
	{1000134000, 1000134000, Need{"VK_AMDX_shader_enqueue"}},
	{1000165000, 1000165000, Need{"VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing"}},
	{1000369003, 1000369003, Need{"VK_HUAWEI_subpass_shading"}},
	{1000507000, 1000507000, Need{"VK_ARM_data_graph"}},
}}

var pipelineColorBlendStateCreateFlagBits = &Enum{"VkPipelineColorBlendStateCreateFlagBits", true, []Range{
	{0, 0, Need{"VK_ARM_rasterization_order_attachment_access", "VK_EXT_rasterization_order_attachment_access"}},
}}

var pipelineCreateFlagBits = &Enum{"VkPipelineCreateFlagBits", true, []Range{
	{0, 2, nil},
	{3, 4, Need{"VK_VERSION_1_1", "VK_KHR_device_group"}},
	{5, 5, Need{"VK_NV_ray_tracing"}},
	{6, 7, Need{"VK_KHR_pipeline_executable_properties"}},
	{8, 9, Need{"VK_VERSION_1_3", "VK_EXT_pipeline_creation_cache_control"}},
	{10, 10, Need{"VK_EXT_graphics_pipeline_library"}},
	{11, 11, Need{"VK_KHR_pipeline_library"}},
	{12, 17, Need{"VK_KHR_ray_tracing_pipeline"}},
	{18, 18, Need{"VK_NV_device_generated_commands"}},
	{19, 19, Need{"VK_KHR_ray_tracing_pipeline"}},
	{20, 20, Need{"VK_NV_ray_tracing_motion_blur"}},
	{21, 21, Need{"VK_KHR_fragment_shading_rate"}},
	{22, 22, Need{"VK_EXT_fragment_density_map"}},
	{23, 23, Need{"VK_EXT_graphics_pipeline_library"}},
	{24, 24, Need{"VK_EXT_opacity_micromap"}},
	{25, 26, Need{"VK_EXT_attachment_feedback_loop_layout"}},
	{27, 27, Need{"VK_VERSION_1_4", "VK_EXT_pipeline_protected_access"}},
	{28, 28, Need{"VK_NV_displacement_micromap"}},
	{29, 29, Need{"VK_EXT_descriptor_buffer"}},
	{30, 30, Need{"VK_VERSION_1_4", "VK_EXT_pipeline_protected_access"}},
}}

var pipelineCreateFlagBits2 = &Enum{"VkPipelineCreateFlagBits2", true, []Range{
	{0, 11, Need{"VK_KHR_maintenance5"}},
	{12, 12, Need{"VK_KHR_maintenance5", "VK_KHR_ray_tracing_pipeline"}},
	{13, 30, Need{"VK_KHR_maintenance5"}},
	{31, 31, Need{"VK_KHR_pipeline_binary"}},
	{32, 32, Need{"VK_AMDX_shader_enqueue"}},
	{33, 33, Need{"VK_NV_ray_tracing_linear_swept_spheres"}},
	{34, 34, Need{"VK_EXT_legacy_dithering"}},
	{36, 36, Need{"VK_EXT_descriptor_heap"}},
	{37, 37, Need{"VK_ARM_pipeline_opacity_micromap", "VK_KHR_maintenance5"}},
	{38, 38, Need{"VK_EXT_device_generated_commands"}},
	{40, 40, Need{"VK_VALVE_fragment_density_map_layered"}},
	{43, 43, Need{"VK_EXT_shader_64bit_indexing"}},
}}

var pipelineDepthStencilStateCreateFlagBits = &Enum{"VkPipelineDepthStencilStateCreateFlagBits", true, []Range{
	{0, 1, Need{"VK_ARM_rasterization_order_attachment_access", "VK_EXT_rasterization_order_attachment_access"}},
}}

var pipelineLayoutCreateFlagBits = &Enum{"VkPipelineLayoutCreateFlagBits", true, []Range{
	{1, 1, Need{"VK_EXT_graphics_pipeline_library"}},
}}

var pipelineRobustnessBufferBehavior = &Enum{"VkPipelineRobustnessBufferBehavior", false, []Range{
	{0, 3, Need{"VK_EXT_pipeline_robustness"}},
}}

var pipelineRobustnessImageBehavior = &Enum{"VkPipelineRobustnessImageBehavior", false, []Range{
	{0, 3, Need{"VK_EXT_pipeline_robustness"}},
}}

var pipelineShaderStageCreateFlagBits = &Enum{"VkPipelineShaderStageCreateFlagBits", true, []Range{
	{0, 1, Need{"VK_VERSION_1_3", "VK_EXT_subgroup_size_control"}},
}}

var pipelineStageFlagBits = &Enum{"VkPipelineStageFlagBits", true, []Range{
	{0, 16, nil},
	{17, 17, Need{"VK_EXT_device_generated_commands", "VK_NV_device_generated_commands"}},
	{18, 18, Need{"VK_EXT_conditional_rendering"}},
	{19, 20, Need{"VK_EXT_mesh_shader", "VK_NV_mesh_shader"}},
	{21, 21, Need{"VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing"}},
	{22, 22, Need{"VK_KHR_fragment_shading_rate", "VK_NV_shading_rate_image"}},
	{23, 23, Need{"VK_EXT_fragment_density_map"}},
	{24, 24, Need{"VK_EXT_transform_feedback"}},
	{25, 25, Need{"VK_KHR_acceleration_structure", "VK_NV_ray_tracing"}},
}}

var pipelineStageFlagBits2 = &Enum{"VkPipelineStageFlagBits2", true, []Range{
	{0, 25, Need{"VK_KHR_synchronization2"}},
	{26, 26, Need{"VK_KHR_video_decode_queue"}},
	{27, 27, Need{"VK_KHR_video_encode_queue"}},
	{28, 28, Need{"VK_KHR_ray_tracing_maintenance1"}},
	{29, 29, Need{"VK_NV_optical_flow"}},
	{30, 30, Need{"VK_EXT_opacity_micromap"}},
	{32, 38, Need{"VK_KHR_synchronization2"}},
	{39, 39, Need{"VK_HUAWEI_subpass_shading"}},
	{40, 40, Need{"VK_HUAWEI_invocation_mask"}},
	{41, 41, Need{"VK_HUAWEI_cluster_culling_shader"}},
	{42, 42, Need{"VK_ARM_data_graph"}},
	{44, 44, Need{"VK_NV_cooperative_vector"}},
	{45, 45, Need{"VK_EXT_memory_decompression"}},
	{46, 46, Need{"VK_KHR_copy_memory_indirect"}},
}}

var polygonMode = &Enum{"VkPolygonMode", false, []Range{
	{0, 2, nil},
	{1000153000, 1000153000, Need{"VK_NV_fill_rectangle"}},
}}

var primitiveTopology = &Enum{"VkPrimitiveTopology", false, []Range{
	{0, 10, nil},
}}

var provokingVertexModeEXT = &Enum{"VkProvokingVertexModeEXT", false, []Range{
	{0, 1, nil},
}}

var renderPassCreateFlagBits = &Enum{"VkRenderPassCreateFlagBits", true, []Range{
	{1, 1, Need{"VK_QCOM_render_pass_transform"}},
	{2, 2, Need{"VK_VALVE_fragment_density_map_layered"}},
}}

var resolveModeFlagBits = &Enum{"VkResolveModeFlagBits", true, []Range{
	{0, 3, Need{"VK_KHR_depth_stencil_resolve"}},
	{4, 4, Need{"VK_ANDROID_external_format_resolve"}},
	{5, 5, Need{"VK_EXT_custom_resolve"}},
}}

var sampleCountFlagBits = &Enum{"VkSampleCountFlagBits", true, []Range{
	{0, 6, nil},
}}

var samplerAddressMode = &Enum{"VkSamplerAddressMode", false, []Range{
	{0, 3, nil},
	{4, 4, Need{"VK_VERSION_1_2", "VK_KHR_sampler_mirror_clamp_to_edge"}},
}}

var samplerCreateFlagBits = &Enum{"VkSamplerCreateFlagBits", true, []Range{
	{0, 1, Need{"VK_EXT_fragment_density_map"}},
	{2, 2, Need{"VK_EXT_non_seamless_cube_map"}},
	{3, 3, Need{"VK_EXT_descriptor_buffer"}},
	{4, 4, Need{"VK_QCOM_image_processing"}},
}}

var samplerMipmapMode = &Enum{"VkSamplerMipmapMode", false, []Range{
	{0, 1, nil},
}}

var samplerReductionMode = &Enum{"VkSamplerReductionMode", false, []Range{
	{0, 2, Need{"VK_EXT_sampler_filter_minmax"}},
	{1000521000, 1000521000, Need{"VK_QCOM_filter_cubic_clamp"}},
}}

var samplerYcbcrModelConversion = &Enum{"VkSamplerYcbcrModelConversion", false, []Range{
	{0, 4, Need{"VK_KHR_sampler_ycbcr_conversion"}},
}}

var samplerYcbcrRange = &Enum{"VkSamplerYcbcrRange", false, []Range{
	{0, 1, Need{"VK_KHR_sampler_ycbcr_conversion"}},
}}

var shaderStageFlagBits = &Enum{"VkShaderStageFlagBits", true, []Range{
	{0, 5, nil},
	{6, 7, Need{"VK_EXT_mesh_shader", "VK_NV_mesh_shader"}},
	{8, 13, Need{"VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing"}},
	{14, 14, Need{"VK_HUAWEI_subpass_shading"}},
	{19, 19, Need{"VK_HUAWEI_cluster_culling_shader"}},
}}

var spirvResourceTypeFlagBitsEXT = &Enum{"VkSpirvResourceTypeFlagBitsEXT", true, []Range{
	{0, 7, nil},
	{8, 9, Need{"VK_EXT_descriptor_heap"}},
}}

var stencilOp = &Enum{"VkStencilOp", false, []Range{
	{0, 7, nil},
}}

var subpassDescriptionFlagBits = &Enum{"VkSubpassDescriptionFlagBits", true, []Range{
	{0, 1, Need{"VK_NVX_multiview_per_view_attributes"}},
	{2, 3, Need{"VK_EXT_custom_resolve", "VK_QCOM_render_pass_shader_resolve"}},
	{4, 6, Need{"VK_ARM_rasterization_order_attachment_access", "VK_EXT_rasterization_order_attachment_access"}},
	{7, 7, Need{"VK_EXT_legacy_dithering"}},
	{8, 8, Need{"VK_QCOM_tile_shading"}},
}}

var tessellationDomainOrigin = &Enum{"VkTessellationDomainOrigin", false, []Range{
	{0, 1, Need{"VK_KHR_maintenance2"}},
}}

var vertexInputRate = &Enum{"VkVertexInputRate", false, []Range{
	{0, 1, nil},
}}
