/* Where the texels of one level lie, and which bits of each belong to a channel. */
struct layout {
    size_t size[3], step[3];
    unsigned char mask[16];
};

static void print_bytes(const char *before, const unsigned char *bytes, size_t count)
{
    fputs(before, stdout);
    for (size_t i = 0; i < count; i++)
        printf(" %02x", bytes[i]);
    puts("");
}

static void check_texels(const char *noun, const unsigned char *got, const unsigned char *want, const struct layout *l)
{
    for (size_t n = 0; n < l->size[0] * l->size[1] * l->size[2]; n++) {
        size_t x = n % l->size[0], y = n / l->size[0] % l->size[1], z = n / l->size[0] / l->size[1];
        size_t at = x * l->step[0] + y * l->step[1] + z * l->step[2];
        int differs = 0;
        for (size_t i = 0; i < l->step[0]; i++)
            differs |= (got[at + i] ^ want[at + i]) & l->mask[i];
        if (!differs || ++wrong > 20)
            continue;
        printf("%s (%zu, %zu, %zu), at offset %zu\n", noun, x, y, z, at);
        print_bytes("  got   ", got + at, l->step[0]);
        print_bytes("  wanted", want + at, l->step[0]);
    }
}
