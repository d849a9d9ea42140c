#include "targ_info/ptx_versions.h"

#include "common/support/basics.h"

int ptx_version_for_asm(int architecture_number) {
    static const struct {
        int first_architecture, ptx_version;
    } steps[] = {{100, 88}, {89, 83}, {70, 80}, {52, 73}, {30, 63}, {20, 23}};
    for (size_t index = 0; index < COUNT_OF(steps); index++)
        if (architecture_number >= steps[index].first_architecture)
            return steps[index].ptx_version;
    return 0;
}
