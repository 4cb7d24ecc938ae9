static void check_listed(const char *name, const cl_image_format *list, cl_uint count, cl_uint order, cl_uint type)
{
    for (cl_uint i = 0; i < count; i++)
        if (list[i].image_channel_order == order && list[i].image_channel_data_type == type)
            return;
    wrong++;
    printf("%s\n  got    a list of %u formats without it\n  wanted it in the list\n", name, (unsigned)count);
}
