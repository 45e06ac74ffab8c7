/* Calls vkd3d-shader in-process, as the peer for DXBC. */
#include "peer.h"

#include <vkd3d_shader.h>

static int translate(blob source, FILE *out)
{
    /* Our modules have no names either, and keep raw and structured UAVs in storage buffers. */
    static const struct vkd3d_shader_compile_option options[] = {
        {VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG, 1},
        {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER},
    };
    struct vkd3d_shader_compile_info info = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
        .source = {source.code, source.size},
        .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
        .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .log_level = VKD3D_SHADER_LOG_NONE,
    };
    struct vkd3d_shader_code spirv;
    if (vkd3d_shader_compile(&info, &spirv, NULL) != VKD3D_OK)
        return 0;
    if (out)
        fwrite(spirv.code, 1, spirv.size, out);
    vkd3d_shader_free_shader_code(&spirv);
    return 1;
}
