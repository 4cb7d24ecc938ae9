/* What one channel may hold in a box of texels that a color was converted for. */
struct store {
    const char *what;
    size_t offset, size[3];
    int shift, bits;
    enum { UNSIGNED, SIGNED, HALF, FLOAT } kind;
    int count;
    struct range allowed[3];
};

static double value_of(uint32_t code, const struct store *s)
{
    float f;
    if (s->kind == UNSIGNED)
        return code;
    if (s->kind == SIGNED)
        return code - (double)(code >> (s->bits - 1)) * (double)(1ull << s->bits);
    if (s->kind == FLOAT)
        return memcpy(&f, &code, sizeof f), f;
    uint32_t exponent = code >> 10 & 31, fraction = code & 1023;
    f = exponent ? (1024 + fraction) * (float)(1ul << exponent) / 33554432 : fraction / 16777216.0f;
    if (exponent == 31)
        f = fraction ? NAN : INFINITY;
    return code >> 15 ? -f : f;
}

/* Checks converted channels, and copies them into want, so that the bytes that remain can be compared. */
static void check_stores(const unsigned char *got, unsigned char *want, const struct layout *l,
                         const struct store *list, size_t count)
{
    for (const struct store *s = list; s < list + count; s++) {
        size_t shown = 0;
        for (size_t n = 0; n < s->size[0] * s->size[1] * s->size[2]; n++) {
            size_t at = s->offset + n % s->size[0] * l->step[0] + n / s->size[0] % s->size[1] * l->step[1] +
                        n / s->size[0] / s->size[1] * l->step[2];
            uint32_t code = 0;
            int right = 0;
            for (int i = 0; i < s->bits; i++) {
                size_t byte = at + (s->shift + i) / 8;
                int bit = 1 << (s->shift + i) % 8;
                code |= (uint32_t)((got[byte] & bit) != 0) << i;
                want[byte] = (want[byte] & ~bit) | (got[byte] & bit);
            }
            for (int i = 0; i < s->count; i++)
                right |= within(value_of(code, s), s->allowed[i]);
            wrong += !right;
            if (right ? count > 4 || n > 0 : shown++ || (count > 4 && wrong > 20))
                continue;
            printf("%s, at offset %zu\n  got    %.10g\n", s->what, at, value_of(code, s));
            for (int i = 0; i < s->count; i++)
                print_range(i ? " or " : "  wanted ", s->allowed[i]);
            puts("");
        }
    }
}
