// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// RUN: not nvcc-open -w -std=c++20 -DREFUSED -ptx %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: not nvcc-open -w -std=c++20 -DDISPUTED -ptx %s -o %t.ptx 2>&1 \
// RUN:     | FileCheck %s --check-prefix=HOST --implicit-check-not=error:
// The device finds each member where the host does.

#include "Inputs/check.cuh"

#define BOTH __host__ __device__
// With a constructor a class is no POD, so another may use its tail padding.
#define NO_POD(Class)                                                                              \
    BOTH Class() {                                                                                 \
    }

namespace geometry {
struct alignas(16) Vec3 {
    float x, y, z;
    NO_POD(Vec3)
};
} // namespace geometry
struct Particle : geometry::Vec3 {
    int last;
};

struct alignas(8) Small {
    char c;
    NO_POD(Small)
};
struct Holder {
    [[no_unique_address]] Small small;
    char last;
};

struct WideBase {
    __int128 a;
    int b;
};
struct WideDerived : WideBase {
    int last;
};
struct __attribute__((packed)) WidePacked {
    char tag;
    unsigned __int128 v;
    int last;
};
enum class WideEnum : __int128 {};
struct WideParts {
    WideEnum e;
    __int128 : 0;
    unsigned __int128 bits : 20;
    long long more : 40;
    char last;
};

#pragma pack(push, 2)
struct Tight {
    char a;
    long b;
    char c;
    NO_POD(Tight)
};
#pragma pack(pop)
struct OnTight : Tight {
    char last;
};
struct HoldsTight {
    char first;
    [[no_unique_address]] Tight tight;
    char last;
};

// `packed` does not apply to a member that is no POD.
struct __attribute__((packed)) PackedAround {
    char first;
    Small small;
    WideBase pod, more[2];
    char last;
};
struct PackedAligned {
    char first;
    alignas(8) int last;
} __attribute__((packed));

struct Variant {
    union {
        float real;
        long whole;
    };
    char kind;
    NO_POD(Variant)
};
struct OnVariant {
    [[no_unique_address]] Variant variant;
    char last;
};
__global__ void read_variant(OnVariant *p) {
    p->last = p->variant.whole;
}

struct Storage {
    struct __attribute__((aligned(8))) {
    } tag;
    char last;
};
struct Box {
    [[no_unique_address]] union U {
        int a;
        float b;
    } u;
    bool last;
};

// The base's name means a member after the class's head.
template <int... V> struct rank { static constexpr int value = sizeof...(V); };
template <int N> struct alignas(16 * N) Dimensions {};
template <int... V> struct Shape : Dimensions<rank<V...>::value> {
    static constexpr int rank = 1;
    int last;
};

struct alignas(32) Declared;
struct Declared : Small {
    char last;
};

struct Extended {
    char first;
    long double value;
    char last;
};

struct alignas(32) Line {
    char first;
    int lanes[3];
};
struct Record {
    Line line;
    Holder holder;
    char last;
};

// The flattened union has the names of the struct's members, and is no copy of them.
struct WithUnion {
    union {
        float a;
        char b;
    };
    short odd;
    NO_POD(WithUnion)
};
struct Namesake {
    float a;
    char b;
};
struct OnUnion : WithUnion {
    Namesake namesake;
    char last;
};

// The empty member's filler looks flattened, and a later packed class holds this one.
struct Nothing {};
struct __attribute__((packed)) EndsEmpty {
    char first;
    void *pointer;
    Nothing nothing;
};
struct __attribute__((packed)) HoldsEndsEmpty {
    EndsEmpty inner;
    char last;
};

template <class T> struct After {
    char first;
    T inner;
};

template <class T> __global__ void measure(After<T> *array, long *distances) {
    After<T> copy = array[0];
    array[1] = copy;
    distances[0] = (char *)&array->inner - (char *)array;
    distances[1] = (char *)&array->inner.last - (char *)array;
    distances[2] = (char *)(array + 1) - (char *)array;
}

template <class T> void check() {
    After<T> *array = managed<After<T>>(2);
    long *distances = managed<long>(3);
    array[0].inner.last = 1;
    measure<<<1, 1>>>(array, distances);
    wait_for_device();
    assert(distances[0] == (char *)&array->inner - (char *)array);
    assert(distances[1] == (char *)&array->inner.last - (char *)array);
    assert(distances[2] == sizeof *array && array[1].inner.last == 1);
}

#ifdef REFUSED
// CHECK-DAG: class_layout.cu:[[@LINE+1]]: error: nvopencc cannot lay out this class as the host does
struct alignas(0) Unstated : Dimensions<1> {
    float a, b, c, last;
};
template void check<Unstated>();
// CHECK-DAG: class_layout.cu:[[@LINE+1]]: error: nvcc's front end ignores a bit-field of no width
struct __attribute__((packed)) Broken {
    char first;
    int : 0;
    char last;
};
template void check<Broken>();
#endif

// A gap lies before the first member, by which the front end finds a flattened base.
struct StartsWithGap : Nothing {
    Nothing other;
    int first;
    char second;
    NO_POD(StartsWithGap)
};
struct AfterGap : WideBase, StartsWithGap {
    char last;
};
struct HoldsGap {
    int before;
    [[no_unique_address]] StartsWithGap held;
    char last;
};
__global__ void write_after_gaps(AfterGap *derived, HoldsGap *holder) {
    derived->first = 1, derived->second = 2, holder->held.first = 3, holder->held.second = 4;
}

struct UnnamedOnOneLine {
    // clang-format off
    char a; __int128 : 0; char b; unsigned long long : 0; char last;
    // clang-format on
};

#ifdef DISPUTED
// gcc does not pack a base, and nvcc's front end does.
// HOST-DAG: class_layout.cu:[[@LINE+1]]: error: gcc does not confirm the layout
struct __attribute__((packed)) OnPod : WideBase {
    char last;
};
// Only an offset differs: gcc counts the empty member's four bytes as data.
struct alignas(4) Tag {
    NO_POD(Tag)
};
template <class T> struct Tagged {
    [[no_unique_address]] T tag;
    unsigned short number;
    NO_POD(Tagged)
};
// HOST-DAG: class_layout.cu:[[@LINE+1]]: error: gcc does not confirm the layout
template <class T> struct alignas(8) Moved : Tagged<T> { char last; };
// HOST-DAG: class_layout.cu:[[@LINE+1]]: error: gcc does not confirm the layout
struct alignas(8) MovedBits : Tagged<Tag> {
    int bits : 3;
};
BOTH void write_local(void *shared) {
    // HOST-DAG: class_layout.cu:[[@LINE+1]]: error: gcc does not confirm the layout
    struct alignas(8) Local : Tagged<Tag> {
        char last;
    };
    ((Local *)shared)->last = 1;
}
// The front end prints gcc's layout, but folds sizeof to 64.
// HOST-DAG: class_layout.cu:[[@LINE+1]]: error: nvcc's front end does not confirm the layout
struct Folded : Nothing {
    [[no_unique_address]] Nothing other;
    alignas(32) unsigned last;
};
__global__ void copies_folded(Folded *p) {
    memcpy(p, p + 1, sizeof p->last + sizeof *p + p->last);
}
template <class T> BOTH void write_instance(void *shared) {
    // HOST-DAG: class_layout.cu:[[@LINE+1]]: error: gcc does not confirm the layout
    struct alignas(8) Instance : Tagged<T> {
        char last;
    };
    ((Instance *)shared)->last = 1;
}
__global__ void takes_instances(void *q) {
    write_instance<Tag>(q), write_instance<Nothing>(q);
}
// gcc gives Moved<Nothing> the layout that the front end gives Moved<Tag>.
__global__ void takes_disputed(OnPod *p, void *q, MovedBits *r) {
    p->last = ((Moved<Tag> *)q)->last + ((Moved<Nothing> *)q)->last + r->bits;
    write_local(q);
}
#endif

int main() {
    check<Particle>(), check<Holder>(), check<WideDerived>(), check<WidePacked>();
    check<WideParts>(), check<OnTight>(), check<HoldsTight>(), check<Storage>(), check<Box>();
    check<Shape<1, 2>>(), check<Declared>(), check<Extended>(), check<Record>();
    check<PackedAround>(), check<PackedAligned>(), check<OnUnion>(), check<HoldsEndsEmpty>();
    check<UnnamedOnOneLine>();
    AfterGap *derived = managed<AfterGap>();
    HoldsGap *holder = managed<HoldsGap>();
    write_after_gaps<<<1, 1>>>(derived, holder);
    wait_for_device();
    assert(derived->first == 1 && derived->second == 2);
    assert(holder->held.first == 3 && holder->held.second == 4);
    OnVariant *p = managed<OnVariant>();
    p->variant.whole = 9;
    read_variant<<<1, 1>>>(p);
    wait_for_device();
    assert(p->last == 9);
}
