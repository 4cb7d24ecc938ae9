static void check_info(const char *name, cl_ulong got, struct range wanted)
{
    if (within((double)got, wanted))
        return;
    wrong++;
    printf("%s\n  got    %llu\n", name, (unsigned long long)got);
    print_range("  wanted ", wanted);
    puts("");
}
