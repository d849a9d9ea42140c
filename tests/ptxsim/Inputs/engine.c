// A host program of the engine. Texture results are worked out from the CUDA programming guide.

#include "ir_tools/ptxsim/ptxsim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, __LINE__)

static int failure_count;

static void check(bool holds, int line) {
    if (!holds)
        fprintf(stderr, "the check on line %d failed\n", line);
    failure_count += !holds;
}

static SimProgram *load(const char *text) {
    return sim_load(&(SimSource){"test.ptx", text, strlen(text)}, 1);
}

static SimFault launch(SimKernel *kernel, uint32_t threads, void **arguments) {
    return sim_launch(kernel, &(SimLaunch){{1, 1, 1}, {threads, 1, 1}, .arguments = arguments});
}

static void test_allocations(void) {
    static char own[64];
    SimAllocation found;
    uint64_t address = sim_allocate(SIM_MEMORY_DEVICE, 100);
    CHECK(address % 256 == 0 && sim_host_view(address + 96, 4) && !sim_host_view(address + 96, 5));
    CHECK(*(uint32_t *)sim_host_view(address, 4) != 0);
    CHECK(sim_find_allocation(address + 99, &found) && found.address == address);
    CHECK(!sim_free(address + 1) && sim_free(address) && !sim_free(address));
    CHECK(sim_register_host(own, 32) && !sim_register_host(own + 31, 2));
    CHECK(sim_host_view((uintptr_t)own, 32) == own && sim_free((uintptr_t)own));
}

static void test_kernel(void) {
    SimProgram *program =
        load(".version 8.0 .target sm_86 .global .attribute(.managed) .u32 total = 5;"
             ".func helper() { .shared .u64 far[2]; st.shared.u64 [far], 0; }"
             ".entry add(.param .u8 step, .param .align 8 .b8 rest[9]) .maxntid 8, 2 {"
             "  .reg .b32 x; ld.param.u8 x, [step]; red.global.add.u32 [total], x; call helper; }");
    SimKernel *kernel = sim_find_kernel(program, "add");
    const SimKernelInfo *info = sim_kernel_info(kernel);
    CHECK(!sim_find_kernel(program, "helper") && info->target == 86 && info->shared_bytes == 16);
    CHECK(info->parameter_count == 2 && info->parameters[1].offset == 8);
    void *arguments[] = {&(uint8_t){2}, (char[9]){0}};
    CHECK(launch(kernel, 17, arguments) == SIM_BAD_RESOURCES);
    CHECK(launch(kernel, 0, arguments) == SIM_BAD_CONFIGURATION);
    SimVariable total = {0};
    CHECK(sim_find_variable(program, "total", &total) && total.is_managed);
    CHECK(launch(kernel, 16, arguments) == SIM_OK && *(uint32_t *)total.address == 37);
    sim_reset_variables(program);
    CHECK(*(uint32_t *)total.address == 5);
}

// One launch may write what an earlier one read with ld.global.nc, however many came between.
static void test_noncoherent_launches(void) {
    SimKernel *kernel = sim_find_kernel(
        load(".version 8.0 .global .u32 two[2]; .entry k(.param .u64 side) { .reg .b64 a;"
             "  .reg .b32 x; ld.param.u64 a, [side]; add.u64 a, a, two; ld.global.nc.u32 x, [a];"
             "  ld.param.u64 a, [side]; sub.u64 a, two, a; st.global.u32 [a+4], x; }"),
        "k");
    for (uint64_t round = 0; round < 300; round++)
        CHECK(launch(kernel, 1, (void *[]){&(uint64_t){round % 2 * 4}}) == SIM_OK);
}

// Runs code that has the object in `t`, and returns whether it leaves those floats in a, b, c, d.
static bool gives(const SimTexture *texture, const char *code, float a, float b, float c, float d) {
    char text[1024];
    snprintf(text, sizeof text,
             ".version 8.0 .entry k(.param .u64 object, .param .u64 out) { .reg .b64 t;"
             "  .reg .b32 a, b, c, d; ld.param.u64 t, [object]; %s; ld.param.u64 t, [out];"
             "  st.v4.b32 [t], {a, b, c, d}; }",
             code);
    uint64_t handle = sim_create_texture(texture), out = sim_allocate(SIM_MEMORY_MANAGED, 16);
    const float *values = (float *)out;
    return launch(sim_find_kernel(load(text), "k"), 1, (void *[]){&handle, &out}) == SIM_OK &&
           sim_destroy_texture(handle) && values[0] == a && values[1] == b && values[2] == c &&
           values[3] == d;
}

static bool fetches(const SimTexture *texture, const char *form, const char *operands, float red) {
    char code[256];
    snprintf(code, sizeof code, "tex.%s {a, b, c, d}, %s", form, operands);
    return gives(texture, code, red, 0, 0, 1);
}

// Four by two floats in each of twelve slices. The texel at (x, y, z) is x + 10 y + 100 z.
static SimTexture make_texture(void) {
    uint64_t address = sim_allocate(SIM_MEMORY_MANAGED, 12 * 2 * 32);
    for (int z = 0; z < 12; z++)
        for (int y = 0; y < 2; y++)
            for (int x = 0; x < 4; x++)
                ((float *)address)[(z * 2 + y) * 8 + x] = (float)(x + 10 * y + 100 * z);
    return (SimTexture){.levels = {{address, 4, 2, 12, 32}, {address + 64, 2, 1, 1, 32}},
                        .level_count = 1,
                        .channel_kind = SIM_CHANNEL_FLOAT,
                        .channel_bits = 32,
                        .channel_count = 1,
                        .address_modes = {SIM_CLAMP, SIM_CLAMP, SIM_CLAMP},
                        .max_level = 1};
}

static void test_addressing(SimTexture texture) {
    CHECK(fetches(&texture, "2d.v4.f32.f32", "[t, {2.9, 7.0}]", 12));
    CHECK(fetches(&texture, "2d.v4.f32.s32", "[t, {2, 0}], {-1, 1}", 11));
    CHECK(fetches(&texture, "a2d.v4.f32.f32", "[t, {3, 1.0, 1.0, 0.0}]", 311));
    CHECK(fetches(&texture, "cube.v4.f32.f32", "[t, {0.4, -1.0, -0.5, 0.0}]", 312));
    CHECK(fetches(&texture, "acube.v4.f32.f32", "[t, {1, 0.9, 0.5, -1.0}]", 1100));
    CHECK(gives(&texture, "tld4.r.2d.v4.f32.f32 {a, b, c, d}, [t, {2.0, 1.0}]", 11, 12, 2, 1));
    texture.has_normalized_coordinates = true;
    texture.address_modes[0] = SIM_WRAP;
    CHECK(fetches(&texture, "1d.v4.f32.f32", "[t, {-0.1}]", 3));
    texture.address_modes[0] = SIM_MIRROR;
    CHECK(fetches(&texture, "1d.v4.f32.f32", "[t, {1.3}]", 2));
    texture.address_modes[0] = SIM_BORDER;
    texture.border_color[1] = 7;
    CHECK(gives(&texture, "tex.1d.v4.f32.f32 {a, b, c, d}, [t, {1.0}]", 0, 7, 0, 0));
}

static void test_filtering(SimTexture texture) {
    texture.filters_linearly = texture.filters_levels_linearly = true;
    CHECK(fetches(&texture, "3d.v4.f32.f32", "[t, {1.75, 1.0, 1.0, 0.0}]", 56.25f));
    CHECK(fetches(&texture, "1d.v4.f32.f32", "[t, {0.6}]", 26.0f / 256));
    texture.level_count = 2;
    texture.has_normalized_coordinates = true;
    CHECK(fetches(&texture, "level.1d.v4.f32.f32", "[t, {0.25}], 0.5", 50.25f));
    CHECK(fetches(&texture, "grad.1d.v4.f32.f32", "[t, {0.25}], {0.5}, {0.0}", 100));
}

static void test_formats(SimTexture texture) {
    uint64_t address = sim_allocate(SIM_MEMORY_MANAGED, 4);
    memcpy((void *)address, (int8_t[]){127, -128, 0, -127}, 4);
    texture.levels[0] = (SimImage){address, 1, 1, 1, 4};
    texture.channel_kind = SIM_CHANNEL_SIGNED;
    texture.channel_bits = 8;
    texture.channel_count = 4;
    CHECK(gives(&texture,
                "tex.1d.v4.s32.s32 {a, b, c, d}, [t, 0]; cvt.rn.f32.s32 a, a; cvt.rn.f32.s32 b, b;"
                "cvt.rn.f32.s32 d, d",
                127, -128, 0, -127));
    texture.reads_normalized_float = texture.is_linear_memory = true;
    CHECK(gives(&texture, "tex.1d.v4.f32.s32 {a, b, c, d}, [t, 0]", 1, -1, 0, -1));
    CHECK(gives(&texture, "tex.1d.v4.f32.s32 {a, b, c, d}, [t, 1]", 0, 0, 0, 0));
}

static void test_surfaces(SimTexture texture) {
    CHECK(gives(&texture,
                "sust.b.a1d.b32.trap [t, {2, 12}], {5.0}; sust.b.1d.b32.zero [t, {16}], {6.0};"
                "suld.b.3d.v2.b32.trap {a, b}, [t, {8, 0, 2, 0}];"
                "suld.b.2d.b32.clamp {c}, [t, {99, -1}]; suld.b.2d.b32.zero {d}, [t, {4, 2}]",
                202, 5, 3, 0));
    uint64_t handle = sim_create_texture(&texture);
    SimKernel *kernel = sim_find_kernel(
        load(".version 8.0 .entry k(.param .u64 object) { .reg .b64 t; ld.param.u64 t, [object];"
             "  sust.b.1d.b32.trap [t, {16}], {0}; }"),
        "k");
    CHECK(launch(kernel, 1, (void *[]){&handle}) == SIM_ILLEGAL_ADDRESS);
}

int main(void) {
    test_allocations();
    test_kernel();
    test_noncoherent_launches();
    test_addressing(make_texture());
    test_filtering(make_texture());
    test_formats(make_texture());
    test_surfaces(make_texture());
    return failure_count != 0;
}
