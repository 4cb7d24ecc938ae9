/* A closed range. Ends that are NaN ask for any NaN, and the whole line admits a NaN too. */
struct range {
    double lo, hi;
};

static int within(double v, struct range r)
{
    if (isnan(v))
        return isnan(r.lo) || (r.lo == -INFINITY && r.hi == INFINITY);
    return r.lo <= v && v <= r.hi;
}

static void print_range(const char *before, struct range r)
{
    printf("%s%.10g", before, r.lo);
    if (r.lo < r.hi)
        printf(" to %.10g", r.hi);
}
