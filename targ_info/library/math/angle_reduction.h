// Writes an angle as a number of quarter turns and a rest of at most about pi/4.
//
// A moderate angle has that multiple of a three-part pi/2 subtracted (Cody and Waite). A huge one
// is multiplied as an integer by just those bits of 2/pi that give neither whole turns nor
// negligible terms (Payne and Hanek). That takes three words, so it needs no local memory.
#pragma once

#include "targ_info/library/math/wide.h"

// Up to here, three parts of pi/2 suffice even for the angle that is closest to a multiple of it.
#define MODERATE_ANGLE BY_PRECISION(0x1p16f, 0x1p40)

#define high_product BY_PRECISION(__umulhi, __umul64hi)

typedef struct {
    Wide rest;
    int quadrant; // only its last two bits count
} Angle;

static inline Angle reduce_moderate_angle(real x) {
    Rounded n = round_product(x, TWO_OVER_PI);
    real exact = fma(n.value, -HALF_PI, x);
    real high = fma(n.value, -HALF_PI_LOWEST, fma(n.value, -HALF_PI_LOW, exact));
    // Only tan reads the low part. This sum is exact in any order, as `exact` has no small bits.
    Wide product = exact_product(n.value, -HALF_PI_LOW);
    Wide sum = ordered_sum(exact, product.high);
    real low = fma(n.value, -HALF_PI_LOWEST, (sum.high - high) + (sum.low + product.low));
    return (Angle){{high, low}, n.integer};
}

// The word that starts `offset` bits into `first`.
static inline Word straddling_word(Word first, Word second, unsigned offset) {
#if IS_FLOAT
    return __ptx_shf_l_wrap(second, first, offset);
#else
    return first << offset | second >> 1 >> (WORD_BITS - 1 - offset);
#endif
}

// A number modulo 4, with two bits before the point.
typedef struct {
    Word high, middle, low;
} QuarterTurns;

static inline QuarterTurns quarter_turns_in(real magnitude) {
    const Word unit = (Word)1 << (PRECISION - 1);
    Word significand = (bits_of(magnitude) & (unit - 1)) | unit;
    int exponent = (int)(top_bits(magnitude) >> EXPONENT_SHIFT) - EXPONENT_BIAS - (PRECISION - 1);
    unsigned first_bit = (unsigned)(exponent + WORD_BITS - 2), offset = first_bit % WORD_BITS;
    const Word *words = &two_over_pi_words[first_bit / WORD_BITS];
    Word high = straddling_word(words[0], words[1], offset);
    Word middle = straddling_word(words[1], words[2], offset);
    Word low = straddling_word(words[2], words[3], offset);

    Word carried = high_product(significand, low);
    Word sum = significand * middle + carried;
    Word top = significand * high + high_product(significand, middle) + (sum < carried);
    return (QuarterTurns){top, sum, significand * low};
}

// Double's is long enough to keep out of line.
#define RARELY_CALLED BY_PRECISION(inline, __attribute__((noinline, const)))

static RARELY_CALLED Angle reduce_huge_angle(real x) {
    QuarterTurns turns = quarter_turns_in(fabs(x));
    int quadrant = (int)((turns.high + ((Word)1 << (WORD_BITS - 3))) >> (WORD_BITS - 2));

    // Read as signed, the fraction is the distance to the nearest quadrant. Halving it makes room
    // for a leading part that rounds up.
    const real word_weight = BY_PRECISION(0x1p-32f, 0x1p-64);
    SignedWord leading = (SignedWord)straddling_word(turns.high, turns.middle, 2) >> 1;
    Word trailing = straddling_word(turns.middle, turns.low, 1);
    real high = (real)leading;
    real low = fma((real)trailing, word_weight, (real)(leading - (SignedWord)high));
    real unit = copysign(2 * word_weight, x);
    Wide rest = renormalized(wide_multiply((Wide){high * unit, low * unit}, WIDE(HALF_PI)));
    return (Angle){rest, has_sign(x) ? -quadrant : quadrant};
}

// The rest is NaN if x is not finite.
static inline Angle reduce_angle(real x) {
    if (fabs(x) > MODERATE_ANGLE && is_finite(x))
        return reduce_huge_angle(x);
    return reduce_moderate_angle(x);
}
