// What every translation unit may use without declaring it. The build preprocesses this file, and
// gfec parses a declaration of it only when a name calls for that, so no macro reaches the user.
// gfec itself supplies the keywords, threadIdx and its kin, and the rows of intrinsics.def.

#define INLINE static inline
#ifdef FOR_CXX // The attribute keeps an overload apart from one of the host's library, and ahead.
#define OVERLOAD extern "C++" inline __attribute__((always_inline, nodebug, enable_if(true, "")))
#else
#define OVERLOAD static inline __attribute__((overloadable))
#endif
#define FORWARD(Result, name, parameters, call)                                                    \
    INLINE Result name parameters {                                                                \
        return call;                                                                               \
    }
#define PROCEDURE(name, parameters, call)                                                          \
    INLINE void name parameters {                                                                  \
        call;                                                                                      \
    }

#include "targ_info/include/types.h"

#include "targ_info/include/library.h"
#include "targ_info/include/math.h"
#include "targ_info/include/ordered_atomics.h"
#include "targ_info/include/runtime.h"
#include "targ_info/include/standard.h"
#include "targ_info/include/textures.h"

// gfec indexes the prelude at each start. nvcc's lowered C brings its own overloads, so it has a
// prelude without these, which is a quarter of the size.
#ifdef FOR_LOWERED_CODE
#include "targ_info/include/extended.h"
#else
#include "targ_info/include/atomics.h"
#include "targ_info/include/integers.h"
#include "targ_info/include/memory.h"
#include "targ_info/include/simd.h"
#include "targ_info/include/threads.h"
#endif
