// A host program. Each argument names something for it to do.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s is false\n", __LINE__, #holds), exit(9)))

enum { HEIGHT = 2 };

static const char *source =
	"kernel void ramp(write_only image2d_t dst) {\n"
	"  int x = get_global_id(0), y = get_global_id(1);\n"
	"  write_imagef(dst, (int2)(x, y), (float4)(x % 256, y, 7, 255) / 255);\n"
	"}\n"
	"kernel void spin(volatile global int *p) { while (!p) {} }\n";

static cl_context context;
static cl_command_queue queue;
static cl_program program;

// ramp fills an image with extra work-items in each row, and checks it through padded rows.
static void ramp(size_t width, size_t extra) {
	static __thread unsigned char rows[HEIGHT][4096];
	cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
	cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = HEIGHT};
	cl_mem image = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &desc, NULL, NULL);
	cl_kernel kernel = clCreateKernel(program, "ramp", NULL);
	size_t range[] = {width + extra, HEIGHT}, origin[] = {0, 0, 0}, region[] = {width, HEIGHT, 1};
	CHECK(clSetKernelArg(kernel, 0, sizeof image, &image) == CL_SUCCESS);
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, range, NULL, 0, NULL, NULL) == CL_SUCCESS);
	memset(rows, 99, sizeof rows);
	CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, sizeof rows[0], 0, rows, 0, NULL, NULL) == CL_SUCCESS);
	CHECK(!memcmp(rows[1] + 4 * 3, "\3\1\7\377", 4) && rows[0][4 * width] == 99);
	CHECK(clReleaseKernel(kernel) == CL_SUCCESS && clReleaseMemObject(image) == CL_SUCCESS);
}

static void *ramp_often(void *unused) {
	for (int i = 0; i < 10; i++)
		ramp(4, 0);
	return unused;
}

static void threads(void) {
	pthread_t all[4];
	for (int i = 0; i < 4; i++)
		CHECK(pthread_create(&all[i], NULL, ramp_often, NULL) == 0);
	for (int i = 0; i < 4; i++)
		pthread_join(all[i], NULL);
}

static void forked(void) {
	int status;
	if (fork() == 0) {
		ramp(4, 1);
		_exit(0);
	}
	ramp(4, 1);
	CHECK(wait(&status) > 0 && status == 0);
}

static void CL_CALLBACK call_again(cl_event event, cl_int status, void *done) {
	*(int *)done = status == CL_COMPLETE && clReleaseEvent(event) == CL_SUCCESS;
}

static void callback(void) {
	int done = 0;
	cl_event event = clCreateUserEvent(context, NULL);
	CHECK(clSetEventCallback(event, CL_COMPLETE, call_again, &done) == CL_SUCCESS);
	CHECK(clSetUserEventStatus(event, CL_COMPLETE) == CL_SUCCESS && done);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void CL_CALLBACK call_under_lock(cl_event event, cl_int status, void *done) {
	pthread_mutex_lock(&lock);
	call_again(event, status, done);
	pthread_cond_signal(&changed);
	pthread_mutex_unlock(&lock);
}

// locked_callback would hang if the callback ran on the thread that sets it.
static void locked_callback(void) {
	int done = 0;
	cl_event event;
	pthread_mutex_lock(&lock);
	CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event) == CL_SUCCESS);
	CHECK(clSetEventCallback(event, CL_COMPLETE, call_under_lock, &done) == CL_SUCCESS);
	while (!done)
		pthread_cond_wait(&changed, &lock);
	pthread_mutex_unlock(&lock);
}

static void misuse(void) {
	// The first page can only be read, and the second not at all.
	char *pages = mmap(NULL, 2 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *edge = pages + (1 << 16);
	CHECK(mprotect(edge, 1 << 16, PROT_NONE) == 0);
	cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 64, edge - 64, 0, NULL, NULL) == CL_SUCCESS);
	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 64, edge - 32, 0, NULL, NULL) == CL_INVALID_VALUE);
	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, pages, 0, NULL, NULL) == CL_INVALID_VALUE);
	CHECK(clFinish((cl_command_queue)0x1234) == CL_INVALID_COMMAND_QUEUE);
	CHECK(clReleaseMemObject(buffer) == CL_SUCCESS);
	CHECK(clReleaseMemObject(buffer) == CL_INVALID_MEM_OBJECT);
}

// die_in_kernel is killed while a kernel runs that never ends.
static void die_in_kernel(void) {
	size_t one = 1;
	cl_kernel kernel = clCreateKernel(program, "spin", NULL);
	CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL) == CL_SUCCESS);
	ualarm(50000, 0);
	clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
}

int main(int count, char **words) {
	cl_platform_id platform;
	cl_device_id device;
	cl_uint platforms;
	CHECK(clGetPlatformIDs(1, &platform, &platforms) == CL_SUCCESS && platforms == 1);
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS);
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, 0, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
	for (int i = 1; i < count; i++) {
		const char *word = words[i];
		if (!strcmp(word, "outside"))
			ramp(4, 1);
		else if (!strcmp(word, "threads"))
			threads();
		else if (!strcmp(word, "fork"))
			forked();
		else if (!strcmp(word, "callback"))
			callback();
		else if (!strcmp(word, "locked-callback"))
			locked_callback();
		else if (!strcmp(word, "misuse"))
			misuse();
		else if (!strcmp(word, "refused"))
			clCreateBuffer(context, 0, 0, NULL, NULL);
		else if (!strcmp(word, "crash"))
			raise(SIGKILL);
		else if (!strcmp(word, "die-in-kernel"))
			die_in_kernel();
		else
			ramp(atoi(word), 0);
	}
	return 0;
}
