// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++03 -DRIGHT -ptx %s -o - | FileCheck %s --check-prefix=RIGHT
// RUN: for use in SIZE OFFSET ARGUMENT; do \
// RUN:     not nvcc-open -w -std=c++20 -D$use -ptx %s 2>&1 | FileCheck %s --check-prefix=$use || exit; done
// A class that device code only measures must still have the host's layout.
#include <stddef.h>

struct Wide {
    long a;
    int b;
};
// gcc does not pack a base, and nvcc's front end does.
struct __attribute__((packed)) Disputed : Wide {
    char last;
};
typedef Disputed Alias;

#if defined RIGHT
struct Shared : virtual Wide {
    int c;
};
struct Used : virtual Wide {
    int d;
};
struct __attribute__((packed)) Tight {
    char c;
    int2 v;
};
// RIGHT: st.global.u32 {{.*}}32;
__global__ void measure(int *size, Used *used, Tight *tight) {
    *size = sizeof(Shared);
    used->d = tight->c;
}
#elif defined SIZE
__global__ void measure(int *size) {
    // SIZE: folded_sizes.cu:[[@LINE+1]]: error: nvcc's front end takes this sizeof for 17, and gcc does not
    *size = sizeof(Alias);
}
#elif defined OFFSET
struct Outer {
    Disputed first;
    char second;
};
// OFFSET: folded_sizes.cu:[[@LINE+1]]: error: {{.*}}offsetof for 17
constexpr int offset = offsetof(Outer, second);
__global__ void measure(char *bytes) {
    bytes[offset] = 1;
}
#else
template <class T> __global__ void measure(int *size) {
    // ARGUMENT: folded_sizes.cu:[[@LINE+1]]: error: {{.*}}sizeof for 17
    *size = sizeof(T);
}
template __global__ void measure<Disputed>(int *);
#endif
