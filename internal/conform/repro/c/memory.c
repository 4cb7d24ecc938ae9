/* Returns size bytes on a page's edge, which begin with the data and go on with zeros. */
static unsigned char *memory(size_t size, const void *data, size_t data_size)
{
    unsigned char *block = calloc(size + 4096, 1);
    if (!block) {
        puts("Out of memory.");
        exit(2);
    }
    block += -(uintptr_t)block % 4096;
    return data ? memcpy(block, data, data_size) : block;
}
