// What every translation unit may use without declaring it. The build preprocesses this file, and
// gfec parses a declaration of it only when a name calls for that, so no macro reaches the user.
// gfec itself supplies the keywords, threadIdx and its kin, and the rows of intrinsics.def.

#define INLINE static inline
#define OVERLOAD static inline __attribute__((overloadable))

#include "targ_info/include/types.h"

#include "targ_info/include/atomics.h"
#include "targ_info/include/integers.h"
#include "targ_info/include/memory.h"
#include "targ_info/include/runtime.h"
#include "targ_info/include/standard.h"
#include "targ_info/include/threads.h"
