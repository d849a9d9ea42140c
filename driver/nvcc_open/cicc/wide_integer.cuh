// The class that stands in for __int128 and unsigned __int128 in device code. It goes in front of
// the user's source, so it can use no header. Every operator is a template that matches its
// operands exactly, and so wins over the built-in ones that the conversions would also allow.

#define FUNCTION __attribute__((host, device)) constexpr
#define WHEN(...) typename Enable<(__VA_ARGS__)>::Type = 0

extern "C" __attribute__((host, device)) unsigned long long __ptx_mul_hi_u64(unsigned long long a,
                                                                             unsigned long long b);

namespace __nvopencc {

typedef unsigned long long Word;

template <bool is_signed> struct Wide;

template <bool condition> struct Enable {};
template <> struct Enable<true> { typedef int Type; };

enum Kind { other, integer, floating, wide_signed, wide_unsigned };

// An unscoped enumeration counts as an integer.
template <class T, bool is_enumeration = __is_enum(T)> struct KindOf {
    static constexpr Kind kind = other;
};
template <class T> struct KindOf<T, true> {
    static char accepts(long long);
    static long accepts(...);
    static constexpr Kind kind = sizeof accepts(T()) == 1 ? integer : other;
};
template <class T> struct KindOf<const T, false> : KindOf<T> {};

#define KIND(T, value)                                                                             \
    template <> struct KindOf<T, false> { static constexpr Kind kind = value; };
#define BOTH_SIGNS(T) KIND(signed T, integer) KIND(unsigned T, integer)
// clang-format off
KIND(bool, integer) KIND(char, integer) KIND(wchar_t, integer)
KIND(char16_t, integer) KIND(char32_t, integer)
BOTH_SIGNS(char) BOTH_SIGNS(short) BOTH_SIGNS(int) BOTH_SIGNS(long) BOTH_SIGNS(long long)
KIND(float, floating) KIND(double, floating) KIND(long double, floating)
KIND(Wide<true>, wide_signed) KIND(Wide<false>, wide_unsigned)
// clang-format on

#define KIND_OF(T) KindOf<T>::kind
#define IS_WIDE(T) (KIND_OF(T) >= wide_signed)
#define IS_WHOLE(T) (KIND_OF(T) == integer || IS_WIDE(T))

    // The type of the usual arithmetic conversions, if one operand is wide and the other a number.
    template <class A, class B, Kind a = KIND_OF(A), Kind b = KIND_OF(B),
              bool applies = a != other && b != other && (a >= wide_signed || b >= wide_signed)>
    struct Common {
};
template <class A, class B, Kind a, Kind b> struct Common<A, B, a, b, true> {
    typedef Wide<a != wide_unsigned && b != wide_unsigned> Type;
};
template <class A, class B, Kind b> struct Common<A, B, floating, b, true> { typedef A Type; };
template <class A, class B, Kind a> struct Common<A, B, a, floating, true> { typedef B Type; };
#define COMMON(A, B) typename Common<A, B>::Type

template <bool is_signed> struct alignas(16) Wide {
    Word low, high;

    Wide() = default;
    FUNCTION Wide(Word low, Word high) : low(low), high(high) {
    }
    FUNCTION Wide(Wide<!is_signed> other) : low(other.low), high(other.high) {
    }
    template <class T, WHEN(KIND_OF(T) == integer)>
    FUNCTION Wide(T value) : low(value), high(+value < 0 ? ~Word() : 0) {
    }
    template <class T, WHEN(__is_enum(T) && KIND_OF(T) == other)>
    FUNCTION explicit Wide(T value) : Wide((__underlying_type(T))value) {
    }
    template <class T, WHEN(KIND_OF(T) == floating)> FUNCTION Wide(T value) : low(), high() {
        T size = value < 0 ? -value : value;
        high = size * (1 / (T)18446744073709551616.);
        low = size - high * (T)18446744073709551616.;
        *this = value < 0 ? negated() : *this;
    }

    FUNCTION bool is_negative() const {
        return is_signed && (long long)high < 0;
    }
    FUNCTION Wide negated() const {
        return {-low, -high - (low != 0)};
    }
    FUNCTION Wide<false> magnitude() const {
        return is_negative() ? negated() : *this;
    }

    template <class T, WHEN(KIND_OF(T) == integer && !__is_enum(T))> FUNCTION operator T() const {
        return T(2) == T(1) ? T(low || high) : T(low);
    }
    template <class T, WHEN(__is_enum(T)), class = void> FUNCTION explicit operator T() const {
        return T(low);
    }
    // The top 64 bits round as the whole would, if the last of them says whether more follow.
    template <class T, WHEN(KIND_OF(T) == floating), int = 0> FUNCTION operator T() const {
        Wide<false> size = magnitude();
        int excess = size.high ? 64 - __builtin_clzll(size.high) : 0;
        T result = size.low;
        if (excess)
            result = T((size >> excess).low | (size.low << (64 - excess) != 0)) *
                     T(Word(1) << (excess - 1)) * 2;
        return is_negative() ? -result : result;
    }
};

typedef Wide<false> Bits;

FUNCTION Word multiply_high(Word a, Word b) {
    if (!__builtin_is_constant_evaluated())
        return __ptx_mul_hi_u64(a, b);
    Word a_low = (unsigned)a, a_high = a >> 32, b_low = (unsigned)b, b_high = b >> 32;
    Word middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (unsigned)middle) >> 32);
}

template <bool sign> FUNCTION Wide<sign> shift_left(Wide<sign> a, unsigned count) {
    return count & 64 ? Wide<sign>(0, a.low << (count & 63))
                      : Wide<sign>(a.low << count, a.high << count | a.low >> 1 >> (63 - count));
}

template <bool sign> FUNCTION Wide<sign> shift_right(Wide<sign> a, unsigned count) {
    Word top = sign ? Word((long long)a.high >> (count & 63)) : a.high >> (count & 63);
    return count & 64 ? Wide<sign>(top, -Word(a.is_negative()))
                      : Wide<sign>(a.low >> count | a.high << 1 << (63 - count), top);
}

template <class T> FUNCTION T shift_left(T a, unsigned count) {
    return a << count;
}

template <class T> FUNCTION T shift_right(T a, unsigned count) {
    return a >> count;
}

#define ON_WIDE(Result, name) template <bool sign> FUNCTION Result name(Wide<sign> a, Wide<sign> b)
ON_WIDE(Wide<sign>, add) {
    return {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
}
ON_WIDE(Wide<sign>, subtract) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low)};
}
ON_WIDE(Wide<sign>, multiply) {
    return {a.low * b.low, multiply_high(a.low, b.low) + a.low * b.high + a.high * b.low};
}
ON_WIDE(Wide<sign>, both) {
    return {a.low & b.low, a.high & b.high};
}
ON_WIDE(Wide<sign>, either) {
    return {a.low | b.low, a.high | b.high};
}
ON_WIDE(Wide<sign>, differing) {
    return {a.low ^ b.low, a.high ^ b.high};
}
ON_WIDE(bool, equal) {
    return a.low == b.low && a.high == b.high;
}
ON_WIDE(bool, less) {
    return a.high == b.high ? a.low < b.low
           : sign           ? (long long)a.high < (long long)b.high
                            : a.high < b.high;
}
ON_WIDE(bool, at_most) {
    return !less(b, a);
}

// One 32-bit digit of long division: (rest * 2^32 + digit) / divisor, where rest < divisor and the
// divisor's top bit is set. Guessing from the divisor's upper half is too much by two at most.
FUNCTION Word divide_step(Word &rest, unsigned digit, Word divisor) {
    Word guess = rest / (divisor >> 32);
    guess = guess >> 32 ? 0xffffffff : guess;
    Wide<true> left = subtract(Wide<true>(rest << 32 | digit, rest >> 32),
                               multiply(Wide<true>(guess), Wide<true>(divisor)));
    for (; left.is_negative(); guess--)
        left = add(left, Wide<true>(divisor));
    rest = left.low;
    return guess;
}

// The quotient fits in a word, because a.high < divisor.
FUNCTION Word divide_by_word(Bits a, Word divisor) {
    int shift = __builtin_clzll(divisor);
    a = shift_left(a, shift);
    Word upper = divide_step(a.high, a.low >> 32, divisor << shift);
    return upper << 32 | divide_step(a.high, a.low, divisor << shift);
}

// For a divisor of two words, dividing by its top 64 bits gives the quotient or one more.
FUNCTION Bits divide_bits(Bits a, Bits b) {
    if (!b.high && a.high < b.low)
        return divide_by_word(a, b.low);
    if (!b.high)
        return {divide_by_word({a.low, a.high % b.low}, b.low), a.high / b.low};
    int excess = 64 - __builtin_clzll(b.high);
    Word guess = divide_by_word(shift_right(a, 1), shift_right(b, excess).low) >> (excess - 1);
    guess -= guess != 0;
    return guess + at_most(b, subtract(a, multiply(Bits(guess), b)));
}

ON_WIDE(Wide<sign>, divide) {
    Bits quotient = divide_bits(a.magnitude(), b.magnitude());
    return a.is_negative() != b.is_negative() ? quotient.negated() : quotient;
}
ON_WIDE(Wide<sign>, remainder) {
    return subtract(a, multiply(divide(a, b), b));
}

#define ON_FLOATING(Result, name, symbol)                                                          \
    template <class T, WHEN(KIND_OF(T) == floating)> FUNCTION Result name(T a, T b) {              \
        return a symbol b;                                                                         \
    }
ON_FLOATING(T, add, +)
ON_FLOATING(T, subtract, -)
ON_FLOATING(T, multiply, *)
ON_FLOATING(T, divide, /)
ON_FLOATING(bool, equal, ==)
ON_FLOATING(bool, less, <)
ON_FLOATING(bool, at_most, <=)

#define ASSIGNMENT(symbol, assignment)                                                             \
    template <class A, class B, class = COMMON(A, B)> FUNCTION A &operator assignment(A &a, B b) { \
        return a = a symbol b;                                                                     \
    }
#define ARITHMETIC(symbol, assignment, name)                                                       \
    template <class A, class B, class C = COMMON(A, B)> FUNCTION C operator symbol(A a, B b) {     \
        return __nvopencc::name(C(a), C(b));                                                       \
    }                                                                                              \
    ASSIGNMENT(symbol, assignment)
#define SHIFT(symbol, assignment, name)                                                            \
    template <class A, class B, class = COMMON(A, B), WHEN(IS_WHOLE(A) && IS_WHOLE(B))>            \
    FUNCTION auto operator symbol(A a, B b)->decltype(+a) {                                        \
        return __nvopencc::name(+a, unsigned(b));                                                  \
    }                                                                                              \
    ASSIGNMENT(symbol, assignment)
#define COMPARISON(symbol, test)                                                                   \
    template <class A, class B, class C = COMMON(A, B)> FUNCTION bool operator symbol(A a, B b) {  \
        return test;                                                                               \
    }
#define UNARY(Result, symbol, value)                                                               \
    template <bool sign> FUNCTION Result operator symbol(Wide<sign> a) {                           \
        return value;                                                                              \
    }
#define STEP(symbol, amount)                                                                       \
    template <bool sign> FUNCTION Wide<sign> &operator symbol(Wide<sign> &a) {                     \
        return a += amount;                                                                        \
    }                                                                                              \
    template <bool sign> FUNCTION Wide<sign> operator symbol(Wide<sign> &a, int) {                 \
        return (a += amount) - amount;                                                             \
    }

UNARY(Wide<sign>, +, a)
UNARY(Wide<sign>, -, a.negated())
UNARY(Wide<sign>, ~, Wide<sign>(~a.low, ~a.high))
UNARY(bool, !, !a.low && !a.high)
ARITHMETIC(+, +=, add)
ARITHMETIC(-, -=, subtract)
ARITHMETIC(*, *=, multiply)
ARITHMETIC(/, /=, divide)
ARITHMETIC(%, %=, remainder)
ARITHMETIC(&, &=, both)
ARITHMETIC(|, |=, either)
ARITHMETIC(^, ^=, differing)
SHIFT(<<, <<=, shift_left)
SHIFT(>>, >>=, shift_right)
COMPARISON(==, __nvopencc::equal(C(a), C(b)))
COMPARISON(!=, !__nvopencc::equal(C(a), C(b)))
COMPARISON(<, __nvopencc::less(C(a), C(b)))
COMPARISON(>, __nvopencc::less(C(b), C(a)))
COMPARISON(<=, __nvopencc::at_most(C(a), C(b)))
COMPARISON(>=, __nvopencc::at_most(C(b), C(a)))
STEP(++, 1)
STEP(--, -1)

// The arms of a conditional expression; see settle_conditionals.
template <class T> struct Narrow {
    T value;
    FUNCTION operator T() const {
        return value;
    }
    template <bool sign> FUNCTION operator Wide<sign>() const {
        return value;
    }
};
template <class T, WHEN(KIND_OF(T) == integer)> FUNCTION Narrow<T> arm(T value) {
    return {value};
}
template <class T, WHEN(KIND_OF(T) != integer)> FUNCTION T arm(T value) {
    return value;
}

} // namespace __nvopencc

typedef __nvopencc::Wide<true> __nvopencc_int128;
typedef __nvopencc::Wide<false> __nvopencc_uint128;
