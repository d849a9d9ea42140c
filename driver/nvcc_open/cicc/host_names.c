// The host finds kernels and variables by the names in the stub, which comes from the source as
// the user wrote it. Lowered C from an edited source may mangle some of them otherwise. Both stubs
// register the same things in the same order, which pairs the names.

#include "driver/nvcc_open/cicc/losses.h"

typedef VECTOR(Name) Names;

// From __cudaRegisterEntry(handle, function, NAME, ...) and __shadow_var(NAME, ...).
static Names registered_names(const Source *stub) {
    Names names = {0};
    for (uint32_t token = 1; token < source_end(stub); token++) {
        if (token_is(stub, token, "__cudaRegisterEntry"))
            PUSH(stub->arena, names, token_name(stub, step_over(stub, token + 4) + 1));
        else if (token_is(stub, token, "__shadow_var"))
            PUSH(stub->arena, names, token_name(stub, token + 2));
    }
    return names;
}

void restore_host_names(Source *lowered, const Source *host_stub, const Source *device_stub) {
    Names host = registered_names(host_stub), device = registered_names(device_stub);
    if (host.count != device.count)
        fatal("cannot match the device code's %u kernels and variables with the host's %u",
              device.count, host.count);
    Map renamed = {0};
    for (uint32_t index = 0; index < host.count; index++)
        if (host.items[index] != device.items[index])
            map_at(lowered->arena, &renamed, name_id(device.items[index]))->pointer =
                (void *)host.items[index];
    for (uint32_t token = 1; renamed.count && token < source_end(lowered); token++) {
        Name name = map_get(&renamed, name_id(token_name(lowered, token))).pointer;
        if (name)
            replace_token(lowered, token, name);
    }
}
