// Arrays, and texture and surface objects. Only their descriptions differ from the runtime's.
#include "ir_tools/ptxsim/runtime/driver/driver.h"

static const struct {
    ArrayFormat format;
    SimChannelKind kind;
    int bits;
} formats[] = {
    {U8_FORMAT, SIM_CHANNEL_UNSIGNED, 8},   {U16_FORMAT, SIM_CHANNEL_UNSIGNED, 16},
    {U32_FORMAT, SIM_CHANNEL_UNSIGNED, 32}, {S8_FORMAT, SIM_CHANNEL_SIGNED, 8},
    {S16_FORMAT, SIM_CHANNEL_SIGNED, 16},   {S32_FORMAT, SIM_CHANNEL_SIGNED, 32},
    {F16_FORMAT, SIM_CHANNEL_FLOAT, 16},    {F32_FORMAT, SIM_CHANNEL_FLOAT, 32},
};

// An invalid format gives channels of no bits.
ChannelFormat channels_of(TexelFormat texel) {
    if (texel.format > F32_FORMAT)
        sim_refuse("the program uses array format 0x%x. Only plain integer and float texels are "
                   "simulated",
                   texel.format);
    ChannelFormat channels = {0};
    for (size_t row = 0; row < COUNT_OF(formats); row++) {
        if (formats[row].format != texel.format || texel.channels > COUNT_OF(channels.bits))
            continue;
        channels.kind = formats[row].kind;
        for (unsigned channel = 0; channel < texel.channels; channel++)
            channels.bits[channel] = formats[row].bits;
    }
    return channels;
}

static TexelFormat texel_of(const ChannelFormat *channels) {
    for (size_t row = 0; row < COUNT_OF(formats); row++)
        if ((int)formats[row].kind == channels->kind && formats[row].bits == channels->bits[0])
            return (TexelFormat){formats[row].format,
                                 texel_bytes(channels) * 8 / formats[row].bits};
    return (TexelFormat){0};
}

// Arrays

ENTRY(cuArray3DCreate_v2, Array **array, const BoxDescriptor *box) {
    if (!array || !box)
        return INVALID_VALUE;
    ChannelFormat channels = channels_of(box->texel);
    return IN_CONTEXT(cudaMalloc3DArray(array, &channels, box->extent, box->flags));
}

ENTRY(cuArrayCreate_v2, Array **array, const PlaneDescriptor *plane) {
    if (!plane)
        return INVALID_VALUE;
    return cuArray3DCreate_v2(array,
                              &(BoxDescriptor){{plane->width, plane->height, 0}, plane->texel, 0});
}

static Status describe_array(BoxDescriptor *box, const Array *array) {
    if (!handle_is(ARRAY_HANDLE, array))
        return INVALID_HANDLE;
    return ANSWER(box, ((BoxDescriptor){array->extent, texel_of(&array->format), array->flags}));
}

ENTRY(cuArray3DGetDescriptor_v2, BoxDescriptor *box, const Array *array) {
    return AFTER_INIT(describe_array(box, array));
}

ENTRY(cuArrayGetDescriptor_v2, PlaneDescriptor *plane, const Array *array) {
    BoxDescriptor box = {0};
    return cuArray3DGetDescriptor_v2(&box, array)
               ?: ANSWER(plane,
                         ((PlaneDescriptor){box.extent.width, box.extent.height, box.texel}));
}

ENTRY(cuArrayDestroy, Array *array) {
    return AFTER_INIT(cudaFreeArray(array));
}

ENTRY(cuMipmappedArrayCreate, MipmappedArray **mipmap, const BoxDescriptor *box, unsigned levels) {
    if (!mipmap || !box)
        return INVALID_VALUE;
    ChannelFormat channels = channels_of(box->texel);
    return IN_CONTEXT(cudaMallocMipmappedArray(mipmap, &channels, box->extent, levels, box->flags));
}

ENTRY(cuMipmappedArrayGetLevel, Array **array, const MipmappedArray *mipmap, unsigned level) {
    return AFTER_INIT(cudaGetMipmappedArrayLevel(array, mipmap, level));
}

ENTRY(cuMipmappedArrayDestroy, MipmappedArray *mipmap) {
    return AFTER_INIT(cudaFreeMipmappedArray(mipmap));
}

// Objects

static bool is_in_memory(ResourceType type) {
    return type == LINEAR_RESOURCE || type == PITCHED_RESOURCE;
}

static Resource resource_of(const DriverResource *given) {
    Resource resource = {.type = given->type, .pointer = given->object};
    if (is_in_memory(given->type)) {
        resource.format = channels_of(given->texel);
        resource.width = given->width;
        resource.height = given->height;
        resource.pitch = given->pitch;
    }
    return resource;
}

// Integers are read as fractions unless a flag says otherwise, or they have 32 bits.
static Sampling sampling_of(const DriverSampling *given, const Resource *resource) {
    const ChannelFormat *channels = resource_format(resource);
    Sampling sampling = {
        .filters_linearly = given->filters_linearly,
        .reads_normalized_float =
            !(given->flags & READS_INTEGERS) && channels && channels->bits[0] < 32,
        .is_srgb = (given->flags & IS_SRGB) != 0,
        .has_normalized_coordinates = (given->flags & HAS_NORMALIZED_COORDINATES) != 0,
        .max_anisotropy = given->max_anisotropy,
        .filters_levels_linearly = given->filters_levels_linearly,
        .level_bias = given->level_bias,
        .min_level = given->min_level,
        .max_level = given->max_level,
        .disables_trilinear_optimization = (given->flags & DISABLES_TRILINEAR_OPTIMIZATION) != 0,
        .is_seamless_cubemap = (given->flags & IS_SEAMLESS_CUBEMAP) != 0,
    };
    memcpy(sampling.address_modes, given->address_modes, sizeof sampling.address_modes);
    memcpy(sampling.border_color, given->border_color, sizeof sampling.border_color);
    return sampling;
}

static Map samplings; // As each texture object was given it.

static Status create_texture(uint64_t *object, const DriverResource *given_resource,
                             const DriverSampling *given, const void *view) {
    if (!given_resource || !given)
        return INVALID_VALUE;
    Resource resource = resource_of(given_resource);
    Sampling sampling = sampling_of(given, &resource);
    Status status = cudaCreateTextureObject(object, &resource, &sampling, view);
    if (!status)
        map_at(&runtime_arena, &samplings, *object)->pointer =
            arena_copy(&runtime_arena, given, sizeof *given);
    return status;
}

ENTRY(cuTexObjectCreate, uint64_t *object, const DriverResource *resource,
      const DriverSampling *sampling, const void *view) {
    return IN_CONTEXT(create_texture(object, resource, sampling, view));
}

ENTRY(cuSurfObjectCreate, uint64_t *object, const DriverResource *given) {
    if (!given)
        return INVALID_VALUE;
    Resource resource = resource_of(given);
    return IN_CONTEXT(cudaCreateSurfaceObject(object, &resource));
}

ENTRY(cuTexObjectDestroy, uint64_t object) {
    return IN_CONTEXT(cudaDestroyTextureObject(object));
}

static Status describe_resource(DriverResource *result, uint64_t object) {
    Resource resource;
    if (!result || cudaGetTextureObjectResourceDesc(&resource, object))
        return INVALID_VALUE;
    *result = (DriverResource){resource.type,  resource.pointer, texel_of(&resource.format),
                               resource.width, resource.height,  resource.pitch};
    return SUCCESS;
}

ENTRY(cuTexObjectGetResourceDesc, DriverResource *resource, uint64_t object) {
    return IN_CONTEXT(describe_resource(resource, object));
}

static Status describe_sampling(DriverSampling *result, uint64_t object) {
    const DriverSampling *given = map_get(&samplings, object).pointer;
    return given ? ANSWER(result, *given) : INVALID_VALUE;
}

ENTRY(cuTexObjectGetTextureDesc, DriverSampling *sampling, uint64_t object) {
    return IN_CONTEXT(describe_sampling(sampling, object));
}

ALSO_KNOWN_AS(cuSurfObjectDestroy, cuTexObjectDestroy);
ALSO_KNOWN_AS(cuSurfObjectGetResourceDesc, cuTexObjectGetResourceDesc);
