/* Builds a kernel as OpenCL C 1.2, or as the newest that the device has. */
static cl_kernel build(const char *source, const char *name, int newest)
{
    static char text[1 << 16];
    const char *options = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, NULL);
    if (newest && text[7] >= '2')
        options = text[7] == '2' ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &err);
    need("clCreateProgramWithSource");
    err = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (err != CL_SUCCESS && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL))
        puts(text);
    need("clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, name, &err);
    need("clCreateKernel");
    return kernel;
}
