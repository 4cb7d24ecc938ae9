int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0); /* so that a crash loses nothing */
    for (size_t i = 0; i < COUNT(about); i++)
        puts(about[i]);
    open_device(argc > 1 ? argv[1] : "");
    run();
    if (wrong)
        printf("FAIL: %lu wrong\n", wrong);
    else
        puts("PASS");
    return wrong != 0;
}
