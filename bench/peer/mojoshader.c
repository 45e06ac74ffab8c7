/* Calls MojoShader in-process, as the peer for Direct3D 9. */
#include "peer.h"

#include <stdint.h>

#define MOJOSHADER_EFFECT_SUPPORT /* as Debian builds it, which changes its structures */
#include <mojoshader/mojoshader.h>

/* MojoShader puts a table of its own after the module, which is not counted. */
static size_t module_words(const uint32_t *words, size_t count)
{
    enum { header_words = 5, op_function = 54, op_function_end = 56 };
    size_t at = header_words;
    while (at < count && words[at] >> 16 != 0) {
        int ends_function = (words[at] & 0xFFFF) == op_function_end;
        at += words[at] >> 16;
        if (ends_function && (at >= count || (words[at] & 0xFFFF) != op_function))
            break;
    }
    return at < count ? at : count;
}

static int translate(blob source, FILE *out)
{
    const MOJOSHADER_parseData *result =
        MOJOSHADER_parse("spirv", "main", source.code, (unsigned)source.size, NULL, 0, NULL, 0, NULL, NULL, NULL);
    int accepted = result->error_count == 0;
    if (accepted && out)
        fwrite(result->output, 4, module_words((const uint32_t *)result->output, (size_t)result->output_len / 4), out);
    MOJOSHADER_freeParseData(result);
    return accepted;
}
