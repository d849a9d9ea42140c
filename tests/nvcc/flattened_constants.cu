// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 -cudart shared %s -o %t && ptxsim %t
// RUN: not nvcc-open -w -std=c++20 -DREFUSED -ptx %s -o %t.ptx 2>&1 | FileCheck %s
// Constants keep their values where the front end flattens a class into a union, or a union into a
// class.

#include "Inputs/check.cuh"

#define CONSTANT __host__ __device__ constexpr

struct Pair {
    int whole;
    bool flag = false;
    alignas(8) char last = 1;
    Pair() = default;
    CONSTANT Pair(int value) : whole(value) {
    }
};

struct Bits {
    double wide;
    char low : 3, high : 4;
    Bits() = default;
    CONSTANT Bits(double value) : wide(value), low(1), high(2) {
    }
};

struct Nested {
    char first = 4;
    [[no_unique_address]] Pair pair;
    CONSTANT Nested(char value) : pair(value) {
    }
};

struct Optional {
    union {
        char nothing;
        int value;
    };
    bool is_set = true;
    Optional() = default;
    CONSTANT Optional(int given) : value(given) {
    }
};

union Any {
    [[no_unique_address]] Pair pair;
    [[no_unique_address]] Bits bits;
    [[no_unique_address]] Nested nested;
    [[no_unique_address]] Optional optional;
    CONSTANT Any() : pair() {
    }
    CONSTANT Any(int value) : pair(value) {
    }
    CONSTANT Any(double value) : bits(value) {
    }
    CONSTANT Any(char value) : nested(value) {
    }
    CONSTANT Any(long value) : optional(value) {
    }
};

struct Tagged {
    char before = 1;
    union {
        [[no_unique_address]] Pair pair;
        int other;
    };
    char after = 2;
    CONSTANT Tagged() : other() {
    }
    CONSTANT Tagged(int value) : pair(value) {
    }
};

struct Derived : Optional {
    char last = 3;
    Derived() = default;
    CONSTANT Derived(int given) : Optional(given) {
    }
};

struct Overlapping {
    [[no_unique_address]] Pair pair;
    char zero = 0, next = 5;
    [[no_unique_address]] Bits bits;
    short last = 6;
    Overlapping() = default;
    CONSTANT Overlapping(int value) : pair(value), bits(1.5) {
    }
};

union Later {
    float first;
    union {
        short second;
    };
    CONSTANT Later(short value = 0) : second(value) {
    }
};
__device__ Later later = 11;

// These only look flattened.
union Library {
    int __pair_whole;
    float __pair_real;
};

__device__ Any each[] = {500, 2.5, 'c', 600L};
__device__ Tagged tagged = 700;
__device__ Derived derived = 800;
__constant__ Overlapping overlapping = 900;

__device__ __noinline__ void check(const Any &a, const Any &b, const Any &c, const Any &d,
                                   const Tagged &t, const Derived &e) {
    assert(a.pair.whole == 500 && !a.pair.flag && a.pair.last == 1);
    assert(b.bits.wide == 2.5 && b.bits.low == 1 && b.bits.high == 2);
    assert(c.nested.first == 4 && c.nested.pair.whole == 'c' && c.nested.pair.last == 1);
    assert(d.optional.value == 600 && d.optional.is_set);
    assert(t.before == 1 && t.pair.whole == 700 && t.pair.last == 1 && t.after == 2);
    assert(e.value == 800 && e.is_set && e.last == 3);
}

__global__ void constants(Library *library) {
    Any a(500), b(2.5), c('c'), d(600L);
    Tagged t(700);
    Derived e(800);
    check(a, b, c, d, t, e);
    check(each[0], each[1], each[2], each[3], tagged, derived);
    const Overlapping *volatile o = &overlapping;
    assert(o->pair.whole == 900 && o->zero == 0 && o->next == 5 && o->bits.high == 2 &&
           o->last == 6);
    assert(later.second == 11);
    library->__pair_real = 1.0f;
}

#ifdef REFUSED
struct Twice : Optional {
    char value = 5;
    CONSTANT Twice(int given) : Optional(given) {
    }
};
__global__ void ambiguous(Twice *out) {
    // CHECK: flattened_constants.cu:[[@LINE+1]]: error: nvopencc cannot tell which 'value'
    Twice twice(900);
    *out = twice;
}
#endif

int main() {
    Library *library = managed<Library>();
    constants<<<1, 1>>>(library);
    wait_for_device();
    assert(library->__pair_whole == 0x3f800000);
}
