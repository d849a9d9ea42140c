// memcpy, memset and memmove work at any address, whatever the types of their arguments say.
// REQUIRES: nvcc
// RUN: %support/check_program %s -w
#include "../support/harness.cuh"

struct __attribute__((packed)) Record {
    char tag;
    unsigned length;
};

struct alignas(16) Header {
    char tag;
    unsigned words[7];
};

template <class T> __device__ T load_unaligned(const T *p) {
    T value;
    memcpy(&value, p, sizeof value);
    return value;
}

// The size is a constant only once this is inlined.
__device__ void copy_bytes(void *to, const void *from, size_t size) {
    memcpy(to, from, size);
}

struct Large {
    double values[50];
};

// Each form copies the first bytes of `from` to `to`, and returns how many.
__device__ int copy_by_form(int form, char *to, const char *from, int count) {
    const Header *header = (const Header *)from;
    Header *target = (Header *)to;
    switch (form) {
    case 0: {
        unsigned length = load_unaligned(&((const Record *)(from - 1))->length);
        memcpy((unsigned *)to, &length, 4);
        return 4;
    }
    case 1: memcpy((uint4 *)to, (const uint4 *)from, 32); return 32;
    case 2: __builtin_memcpy((char *)(double *)to, (char *)(double *)from, 24); return 24;
    case 3: // Beside an access that the struct's type calls aligned.
        target->tag = header->tag;
        memcpy(&target->tag + 1, &header->tag + 1, 3);
        memcpy(target->words, header->words, 13);
        return 17;
    case 4:
        copy_bytes(target, header, 4);
        copy_bytes(target->words, header->words, 12);
        return 16;
    case 5: memcpy((Large *)to, (const Large *)from, sizeof(Large)); return sizeof(Large);
    case 6: memcpy(target, header, count); return count;
    case 7: memmove((uint2 *)to, (const uint2 *)from, 16); return 16;
    default: memmove(target, header, count); return count;
    }
}

__device__ int fill_by_form(int form, char *to, int count) {
    Header *target = (Header *)to;
    switch (form) {
    case 0: memset((uint4 *)to, 7, 16); return 16;
    case 1:
        memset(target, count - 93, 4);
        __builtin_memset(target->words, count - 93, 12);
        return 16;
    case 2: memset((Large *)to, 7, sizeof(Large)); return sizeof(Large);
    default: memset(target, 7, count); return count;
    }
}

const int COPIES = 9, FILLS = 4, ROOM = 448, COUNT = 100;

template <int FORM> __global__ void in_global(char *to, const char *from, int count, int *size) {
    *size = FORM < COPIES ? copy_by_form(FORM, to, from, count)
                          : fill_by_form(FORM - COPIES, to, count);
}

template <int FORM> __global__ void in_shared(char *to, const char *from, int count, int *size) {
    __shared__ char tile[ROOM];
    char *middle = tile + (size_t)from % 16;
    *size = FORM < COPIES ? copy_by_form(FORM, middle, from, count)
                          : fill_by_form(FORM - COPIES, middle, count);
    __syncthreads();
    if (FORM < COPIES)
        copy_by_form(FORM, to, middle, count);
    else
        memcpy(to, middle, *size);
}

void check(const char *name, decltype(in_global<0>) kernel, bool copies) {
    Buffer<char> from(ROOM, below(100));
    for (int2 skew : {int2{0, 0}, {1, 1}, {2, 0}, {0, 4}, {8, 3}}) {
        Buffer<char> to(ROOM, filled_with(-1));
        Buffer<int> size(1);
        run(name, [&] {
            kernel<<<1, 1>>>(to.device + skew.x, from.device + skew.y, COUNT, size.device);
        });
        int bytes;
        cudaMemcpy(&bytes, size.device, sizeof bytes, cudaMemcpyDeviceToHost);
        expect_equal(name, to, [&](int i) {
            return i < skew.x || i >= skew.x + bytes ? -1 : copies ? from[i - skew.x + skew.y] : 7;
        });
    }
}

template <int FORM> void check_forms() {
    check("in_global", in_global<FORM>, FORM < COPIES);
    check("in_shared", in_shared<FORM>, FORM < COPIES);
    if constexpr (FORM > 0)
        check_forms<FORM - 1>();
}

// nvcc's front end copies these with calls of its own, which do know their alignment.
struct alignas(32) Line {
    char first;
    int lanes[3];
};

template <int ALIGNMENT> struct alignas(ALIGNMENT) Base {
    char bytes[ALIGNMENT + 1];
    __host__ __device__ Base() {
    }
};

template <int ALIGNMENT> struct Derived : Base<ALIGNMENT> { char tail; };

template <int ALIGNMENT> struct Nested {
    Line line;
    Derived<ALIGNMENT> derived;
};

template <int ALIGNMENT> __global__ void nested(Nested<ALIGNMENT> *records) {
    Nested<ALIGNMENT> local = records[1];
    local.derived.tail++;
    records[0] = local;
    (Base<ALIGNMENT> &)records[2].derived = local.derived;
}

template <int ALIGNMENT> void check_nested() {
    using Type = Nested<ALIGNMENT>;
    Type *records;
    cudaMallocManaged(&records, 3 * sizeof(Type));
    memset(records, 1, 3 * sizeof(Type));
    memset(records + 1, 5, sizeof(Type));
    nested<<<1, 1>>>(records);
    cudaDeviceSynchronize();
    const int found[] = {records[0].line.lanes[2] & 255, records[0].derived.tail - 1,
                         records[2].derived.bytes[ALIGNMENT], records[2].derived.tail + 4};
    Buffer<int> fives(4, filled_with(5));
    expect_equal("nested", fives, [&](int i) { return found[i]; });
}

struct WithArray {
    float values[6];
    __device__ virtual void act() {
    }
};

// PTX-LABEL: .entry member_array(
// PTX-NOT: .u8
// PTX: ret;
extern "C" __global__ void member_array(WithArray *objects) {
    objects[0] = objects[1];
}

int main(int argc, char **argv) {
    start(argc, argv);
    check_forms<COPIES + FILLS - 1>();
    check_nested<1>();
    check_nested<8>();
    check_nested<64>();
    return finish();
}
