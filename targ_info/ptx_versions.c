// The instructions that PTX named later than the first architecture that has them.
#include "targ_info/ptx_versions.h"

int ptx_version_for_intrinsic(const Intrinsic *intrinsic) {
    // PTX 6.0 gave sm_30 its .sync instructions, barrier and fns.
    enum { FIRST_WITH_SYNC = 30, PTX_WITH_SYNC = 60 };
    static const uint8_t versions[INTRINSIC_COUNT] = {
        [INTRINSIC_RECIPROCAL_APPROXIMATE_FTZ_F64] = 21,
        [INTRINSIC_IS_CONSTANT] = 31,
        [INTRINSIC_RECIPROCAL_ROOT_APPROXIMATE_FTZ_F64] = 40,
        [INTRINSIC_ACTIVE_MASK] = 62,
        [INTRINSIC_SLEEP] = 63,
        [INTRINSIC_ATOMIC_CAS_U16] = 63,
        [INTRINSIC_TANH_APPROXIMATE_F32] = 70,
        [INTRINSIC_ALLOCA] = 73,
        [INTRINSIC_STACK_SAVE] = 73,
        [INTRINSIC_STACK_RESTORE] = 73,
        [INTRINSIC_IS_PARAMETER] = 77,
        [INTRINSIC_CLUSTER_ARRIVE_RELAXED] = 80,
    };
    if (versions[intrinsic_id(intrinsic)])
        return versions[intrinsic_id(intrinsic)];
    return intrinsic->architecture == FIRST_WITH_SYNC ? PTX_WITH_SYNC : 0;
}

int ptx_version_for_asm(int architecture_number) {
    static const struct {
        int first_architecture, ptx_version;
    } steps[] = {{100, 88}, {89, 83}, {70, 80}, {52, 73}, {30, 63}, {20, 23}};
    for (size_t index = 0; index < COUNT_OF(steps); index++)
        if (architecture_number >= steps[index].first_architecture)
            return steps[index].ptx_version;
    return 0;
}
