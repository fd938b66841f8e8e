// dxbc /T PROFILE /Fo OUTPUT INPUT: compiles HLSL with vkd3d-shader. The arguments are fxc's.
#include <stdio.h>
#include <vkd3d_shader.h>

const char *const vkd3d_dbg_env_name = "VKD3D_SHADER_DEBUG";

static int fail(const char *what, const char *path) {
    (void)fprintf(stderr, "dxbc: cannot %s %s\n", what, path);
    return 1;
}

int main(int count, char **arguments) {
    if (count != 6)
        return fail("understand", "these arguments; give /T PROFILE /Fo OUTPUT INPUT");
    const char *profile = arguments[2], *output = arguments[4], *input = arguments[5];
    static char text[1 << 20];
    FILE *file = fopen(input, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    if (!file || !feof(file))
        return fail("read", input);
    (void)fclose(file);

    struct vkd3d_shader_hlsl_source_info hlsl = {VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
                                                 .entry_point = "main", .profile = profile};
    struct vkd3d_shader_compile_info info = {
        VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
        &hlsl,
        .source = {text, size},
        .source_type = VKD3D_SHADER_SOURCE_HLSL,
        .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
        .log_level = VKD3D_SHADER_LOG_WARNING,
        .source_name = input,
    };
    struct vkd3d_shader_code code;
    char *messages = NULL;
    int result = vkd3d_shader_compile(&info, &code, &messages);
    if (messages)
        (void)fputs(messages, stderr);
    if (result < 0)
        return fail("compile", input);
    file = fopen(output, "wb");
    if (!file || fwrite(code.code, code.size, 1, file) != 1 || fclose(file))
        return fail("write", output);
    return 0;
}
