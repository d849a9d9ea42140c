// A kernel for each row of functions.def. A thread reads four arguments and writes one result.

#define KERNEL(real, kernel, call)                                                                 \
    __global__ void kernel(const real *all_arguments, real *results) {                             \
        unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;                                   \
        const real *arguments = all_arguments + 4 * thread;                                        \
        real a = arguments[0], b = arguments[1], c = arguments[2], d = arguments[3], out, other;   \
        int integer;                                                                               \
        results[thread] = (real)(call);                                                            \
    }

#define F(name) name##f
#define FUNCTION(name, arguments, call, ...) KERNEL(float, float_##name, call)
#define FAST(name, arguments, call, ...) KERNEL(float, float_##name, call)
#include "functions.def"
#undef F

#define F(name) name
#define FUNCTION(name, arguments, call, ...) KERNEL(double, double_##name, call)
#define FAST(...)
#include "functions.def" // NOLINT(readability-duplicate-include)
