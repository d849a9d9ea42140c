// Callees stand before their callers, and two of them call each other.
__noinline__ int leaf(int value) {
    return value * 3;
}

__noinline__ int odd(int value);

__noinline__ int even(int value) {
    return value ? odd(value - 1) : leaf(value);
}

__noinline__ int odd(int value) {
    return value ? even(value - 1) : 0;
}

__global__ void kernel(int *out) {
    *out = even(*out);
}
