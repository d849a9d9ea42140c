// CUDA's overloaded atomic functions, over the rows of intrinsics/atomics.def.
#pragma once

#define AT_EACH_SCOPE(DEFINE, name, T, row)                                                        \
    DEFINE(name, T, row) DEFINE(name##_block, T, row##_block) DEFINE(name##_system, T, row##_system)

#define ATOMIC_UPDATE(name, T, row)                                                                \
    OVERLOAD T name(T *address, T value) {                                                         \
        return row(address, value);                                                                \
    }
#define ATOMIC_SUBTRACT(name, T, row)                                                              \
    OVERLOAD T name(T *address, T value) {                                                         \
        return row(address, -(unsigned)value);                                                     \
    }
#define ATOMIC_COMPARE_AND_SWAP(name, T, row)                                                      \
    OVERLOAD T name(T *address, T expected, T value) {                                             \
        return row(address, expected, value);                                                      \
    }

#define INTEGER_ATOMICS(DEFINE, Name)                                                              \
    AT_EACH_SCOPE(DEFINE, atomic##Name, int, __iAtomic##Name)                                      \
    AT_EACH_SCOPE(DEFINE, atomic##Name, unsigned, __uAtomic##Name)                                 \
    AT_EACH_SCOPE(DEFINE, atomic##Name, unsigned long long, __ullAtomic##Name)
INTEGER_ATOMICS(ATOMIC_UPDATE, Add)
INTEGER_ATOMICS(ATOMIC_UPDATE, Exch)
INTEGER_ATOMICS(ATOMIC_UPDATE, Min)
INTEGER_ATOMICS(ATOMIC_UPDATE, Max)
INTEGER_ATOMICS(ATOMIC_UPDATE, And)
INTEGER_ATOMICS(ATOMIC_UPDATE, Or)
INTEGER_ATOMICS(ATOMIC_UPDATE, Xor)
INTEGER_ATOMICS(ATOMIC_COMPARE_AND_SWAP, CAS)

#define VECTOR_ATOMIC(name, T, function)                                                           \
    T function(T *address, T value);                                                               \
    ATOMIC_UPDATE(name, T, function)
AT_EACH_SCOPE(VECTOR_ATOMIC, atomicAdd, float2, __f2AtomicAdd)
AT_EACH_SCOPE(VECTOR_ATOMIC, atomicAdd, float4, __f4AtomicAdd)

AT_EACH_SCOPE(ATOMIC_UPDATE, atomicAdd, float, __fAtomicAdd)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicAdd, double, __dAtomicAdd)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicExch, float, __fAtomicExch)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicInc, unsigned, __uAtomicInc)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicDec, unsigned, __uAtomicDec)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicMin, long long, __illAtomicMin)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicMax, long long, __illAtomicMax)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicAnd, long long, __llAtomicAnd)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicOr, long long, __llAtomicOr)
AT_EACH_SCOPE(ATOMIC_UPDATE, atomicXor, long long, __llAtomicXor)
AT_EACH_SCOPE(ATOMIC_SUBTRACT, atomicSub, int, __iAtomicAdd)
AT_EACH_SCOPE(ATOMIC_SUBTRACT, atomicSub, unsigned, __uAtomicAdd)
ATOMIC_COMPARE_AND_SWAP(atomicCAS, unsigned short, __usAtomicCAS)
