// Results that are representable come out exactly, though the error bounds do not promise it.
// RUN: nvopencc %s -o %t.ptx && ptxsim %t.ptx

static int failures;

static void expect(int holds, const char *call, double argument) {
    if (holds)
        return;
    printf("%s is wrong for %g\n", call, argument);
    failures++;
}

#define EXPECT(call, expected, argument) expect((call) == (expected), #call, argument)

static void check_integer_powers(void) {
    for (int base = 2; base < 100; base++) {
        double power = base;
        for (int exponent = 1; power < 0x1p53; exponent++, power *= base) {
            EXPECT(pow(base, exponent), power, power);
            EXPECT(pow(-base, exponent), exponent % 2 ? -power : power, power);
            if (power < 0x1p24)
                EXPECT(powf(base, exponent), power, power);
        }
    }
}

static void check_roots(void) {
    for (int root = 1; root < 256; root++) {
        EXPECT(cbrt(root * root * root), root, root);
        EXPECT(cbrtf(root * root * root), root, root);
        EXPECT(pow(root * root, 0.5), root, root);
        EXPECT(powf(root * root, 0.5f), root, root);
        EXPECT(hypot(3 * root, 4 * root), 5 * root, root);
        EXPECT(hypotf(3 * root, 4 * root), 5 * root, root);
    }
}

static void check_powers_of_two_and_ten(void) {
    for (int exponent = -1074; exponent < 1024; exponent++) {
        EXPECT(exp2(exponent), ldexp(1, exponent), exponent);
        EXPECT(log2(ldexp(1, exponent)), exponent, exponent);
        if (exponent >= -149 && exponent < 128)
            EXPECT(log2f(ldexpf(1, exponent)), exponent, exponent);
    }
    double power = 1;
    for (int exponent = 0; exponent <= 22; exponent++, power *= 10) {
        EXPECT(exp10(exponent), power, exponent);
        EXPECT(log10(power), exponent, exponent);
        if (exponent <= 10)
            EXPECT(log10f(power), exponent, exponent);
    }
}

static void check_factorials(void) {
    double factorial = 1;
    for (int n = 1; n <= 23; factorial *= n++) {
        EXPECT(tgamma(n), factorial, n);
        if (n <= 14)
            EXPECT(tgammaf(n), factorial, n);
    }
}

// A product must be rounded before the function sees it, even where the compiler fuses.
static void check_products_as_arguments(void) {
    volatile float third = 1.0f / 3, three = 3;
    float whole;
    EXPECT(modff(third * three, &whole), 0, 1);
    EXPECT(acoshf(third * three), 0, 1);
    EXPECT(lgammaf(third * three), 0, 1);
    EXPECT(erfcinvf(third * three), 0, 1);
    EXPECT(sinpif(third * three), 0, 1);
    EXPECT(log1pf(-third * three), -1 / 0.0f, 1);
}

static void check_type_generic_tests(void) {
    volatile double large = 1e300, zero = 0;
    EXPECT(isinf(large), 0, large);
    EXPECT(isinf((float)large), 1, large);
    EXPECT(isfinite(large), 1, large);
    EXPECT(isnan(zero / zero), 1, zero);
    EXPECT(signbit(-(float)zero), 1, zero);
}

int main(void) {
    check_integer_powers();
    check_roots();
    check_powers_of_two_and_ten();
    check_factorials();
    check_products_as_arguments();
    check_type_generic_tests();
    return failures != 0;
}
