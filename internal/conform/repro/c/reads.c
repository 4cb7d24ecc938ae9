/* One of the results that a read may give. The candidates of a read stand together. */
struct candidate {
    size_t read;
    const char *what;
    struct range color[4];
};

static void check_reads(const result_t *results, const struct candidate *list, size_t count)
{
    for (size_t first = 0, end; first < count; first = end) {
        const result_t *got = results + 4 * list[first].read;
        int right = 0;
        for (end = first; end < count && list[end].read == list[first].read; end++) {
            const struct range *c = list[end].color;
            right |= within(got[0], c[0]) && within(got[1], c[1]) && within(got[2], c[2]) && within(got[3], c[3]);
        }
        if (right ? list[0].read != list[count - 1].read : ++wrong > 20)
            continue;
        printf("%s\n  got    (%.10g, %.10g, %.10g, %.10g)\n", list[first].what,
               (double)got[0], (double)got[1], (double)got[2], (double)got[3]);
        for (size_t i = first; i < end; i++) {
            for (int k = 0; k < 4; k++)
                print_range(k ? ", " : i == first ? "  wanted (" : "  or     (", list[i].color[k]);
            puts(")");
        }
    }
}
