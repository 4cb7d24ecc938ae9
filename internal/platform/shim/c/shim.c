// The shim is the OpenCL library that a program loads under `climage run`. It knows no OpenCL: it
// sends each call's arguments to climage, and obeys orders until one of them is to return. Package
// wire describes the messages. It needs no C library, so one build serves every Linux.

typedef unsigned long word;

enum order { RETURN, LOAD, STORE, PROBE, ALLOCATE, FREE, CALL, PRINT, DIRECTORY, SPAWN };

#define MAGIC 0x016567616d696c63 // "climage", then the protocol's version
#define PAGE 4096

#if defined(__x86_64__)
enum {
	SYS_write = 1, SYS_close = 3, SYS_fstat = 5, SYS_mmap = 9, SYS_munmap = 11, SYS_getpid = 39, SYS_socket = 41,
	SYS_connect = 42, SYS_sendto = 44, SYS_recvfrom = 45, SYS_getcwd = 79, SYS_futex = 202, SYS_clock_gettime = 228,
};

static long sys(long number, word a, word b, word c, word d, word e, word f) {
	register word r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
	__asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
	return number;
}
#elif defined(__aarch64__)
enum {
	SYS_write = 64, SYS_close = 57, SYS_fstat = 80, SYS_mmap = 222, SYS_munmap = 215, SYS_getpid = 172, SYS_socket = 198,
	SYS_connect = 203, SYS_sendto = 206, SYS_recvfrom = 207, SYS_getcwd = 17, SYS_futex = 98, SYS_clock_gettime = 113,
};

static long sys(long number, word a, word b, word c, word d, word e, word f) {
	register word x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c, x3 __asm__("x3") = d;
	register word x4 __asm__("x4") = e, x5 __asm__("x5") = f, x8 __asm__("x8") = number;
	__asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8) : "memory");
	return x0;
}
#endif

enum {
	EINTR = 4, EFAULT = 14, ETIMEDOUT = 110, AF_UNIX = 1, SOCK_STREAM = 1, SOCK_CLOEXEC = 0x80000, MSG_NOSIGNAL = 0x4000,
	PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22, CLOCK_MONOTONIC = 1,
	FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 128 + 1, FUTEX_CMP_REQUEUE_PRIVATE = 128 + 4, FUTEX_WAKE_OP_PRIVATE = 128 + 5,
	FUTEX_ADD_ZERO = 1 << 28 | 0x5a5, // and wake a waiter only if the word is this unlikely number
};

// climage writes its socket's path over this text when it installs the library.
static volatile struct {
	unsigned short family;
	char path[108];
} server = {AF_UNIX, "<the path of the socket>"};

// A test compares this with the digest of the sources.
__attribute__((used, retain)) static const char digest[] = DIGEST;

#define ENTRY(slot, name, failure) word name();
#include "entries.h"
#undef ENTRY

#define ENTRY(slot, name, failure) name,
static word (*const dispatch[])() = {
#include "entries.h"
};
#undef ENTRY

// These are the handles of the platform and the device, which every process has.
static const void *const roots[] = {dispatch, dispatch};

// move sends or receives n bytes, and reports whether it could.
static int move(long call, long fd, word at, word n) {
	while (n > 0) {
		long done = sys(call, fd, at, n, call == SYS_sendto ? MSG_NOSIGNAL : 0, 0, 0);
		if (done == -EINTR)
			continue;
		if (done <= 0)
			return 0;
		at += done;
		n -= done;
	}
	return 1;
}

static int answer(long fd, word value) { return move(SYS_sendto, fd, (word)&value, sizeof value); }

struct box {
	word start, row_bytes, rows, slices, row_step, slice_step;
};

static word row(const struct box *b, word i) { return b->start + i % b->rows * b->row_step + i / b->rows * b->slice_step; }

// accessible has the kernel touch each page of a box, so that a bad pointer gives an error in place
// of a signal. One futex operation only reads its word, and the other adds 0 to it atomically.
static int accessible(const struct box *b, int writing) {
	int unused = 0;
	word last = 1;
	for (word i = 0; i < b->rows * b->slices; i++) {
		word start = row(b, i);
		for (word page = start & -PAGE; page < start + b->row_bytes; page += PAGE) {
			if (page == last)
				continue;
			last = page;
			long result = writing ? sys(SYS_futex, (word)&unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, page, FUTEX_ADD_ZERO)
			                      : sys(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, (word)&unused, 0);
			if (result == -EFAULT)
				return 0;
		}
	}
	return 1;
}

static int move_rows(long call, long fd, const struct box *b) {
	for (word i = 0; i < b->rows * b->slices; i++)
		if (!move(call, fd, row(b, i), b->row_bytes))
			return 0;
	return 1;
}

// relay receives n bytes, and writes them to another file unless that is -1.
static int relay(long fd, word n, long to) {
	char piece[1024];
	while (n > 0) {
		word size = n < sizeof piece ? n : sizeof piece;
		if (!move(SYS_recvfrom, fd, (word)piece, size))
			return 0;
		if (to >= 0)
			move(SYS_write, to, (word)piece, size);
		n -= size;
	}
	return 1;
}

// Its large frame stays out of that of every other call.
__attribute__((noinline)) static int send_directory(long fd) {
	char path[PAGE];
	long n = sys(SYS_getcwd, (word)path, sizeof path, 0, 0, 0, 0);
	n = n > 0 ? n - 1 : 0;
	return answer(fd, n) && move(SYS_sendto, fd, (word)path, n);
}

static word process_id(void) { return sys(SYS_getpid, 0, 0, 0, 0, 0, 0); }

// These are null in a program without threads.
__attribute__((weak)) int pthread_create(word *thread, const void *attributes, void *(*start)(void *), void *argument);
__attribute__((weak)) int pthread_detach(word thread);

static void call_function(const word *x) { ((void (*)(word, word, word))x[0])(x[1], x[2], x[3]); }

// A job is a call on a thread of its own. It has a page, which whoever is last to leave frees.
struct job {
	word call[4];
	int one_has_left;
};

static int is_last_to_leave(struct job *job) {
	int last = __atomic_exchange_n(&job->one_has_left, 1, __ATOMIC_SEQ_CST);
	if (last)
		sys(SYS_munmap, (word)job, PAGE, 0, 0, 0, 0);
	return last;
}

static void *run_job(void *argument) {
	struct job *job = argument;
	call_function(job->call);
	if (!is_last_to_leave(job))
		sys(SYS_futex, (word)&job->one_has_left, FUTEX_WAKE_PRIVATE, 1, 0, 0, 0);
	return 0;
}

// spawn makes a call on a new thread, or failing that on this one, and reports whether it has
// returned within some nanoseconds.
static int spawn(const word *x, word patience) {
	struct job *job = (struct job *)sys(SYS_mmap, 0, PAGE, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
	if ((word)job > (word)-PAGE) {
		call_function(x);
		return 1;
	}
	for (int i = 0; i < 4; i++)
		job->call[i] = x[i];
	word thread, limit[] = {patience / 1000000000, patience % 1000000000};
	if (pthread_create && pthread_detach && pthread_create(&thread, 0, run_job, job) == 0)
		pthread_detach(thread);
	else
		run_job(job);
	while (!__atomic_load_n(&job->one_has_left, __ATOMIC_SEQ_CST))
		if (sys(SYS_futex, (word)&job->one_has_left, FUTEX_WAIT_PRIVATE, 0, (word)limit, 0, 0) == -ETIMEDOUT)
			break;
	return is_last_to_leave(job);
}

// obey carries out one order, and reports whether the connection is still of use.
static int obey(long fd, word pid, word order, const word *x) {
	const struct box *box = (const struct box *)x;
	switch (order) {
	case LOAD:
		if (!accessible(box, 0))
			return answer(fd, 0);
		return answer(fd, 1) && move_rows(SYS_sendto, fd, box);
	case STORE:
		if (!accessible(box, 1))
			return relay(fd, box->row_bytes * box->rows * box->slices, -1) && answer(fd, 0);
		return move_rows(SYS_recvfrom, fd, box) && answer(fd, 1);
	case PROBE:
		return answer(fd, accessible(box, 1));
	case ALLOCATE: {
		word at = sys(SYS_mmap, 0, x[0], PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
		return answer(fd, at > (word)-PAGE ? 0 : at);
	}
	case FREE:
		return answer(fd, sys(SYS_munmap, x[0], x[1], 0, 0, 0, 0) == 0);
	case CALL:
		call_function(x);
		// If the function forked, only the parent may go on with this connection.
		return process_id() == pid && answer(fd, 1);
	case SPAWN: {
		int returned = spawn(x, x[4]);
		return process_id() == pid && answer(fd, returned);
	}
	case PRINT:
		return relay(fd, x[0], 1) && answer(fd, 1);
	case DIRECTORY:
		return send_directory(fd);
	}
	return 0;
}

// identity holds a process id above 32 bits of the clock, since ids are used again. A forked
// child finds its parent's here, and keeps that as its ancestor.
static word identity, ancestor;

static word identify(word pid) {
	word known = __atomic_load_n(&identity, __ATOMIC_SEQ_CST);
	if (known >> 32 != pid) {
		word now[2] = {0, 0};
		sys(SYS_clock_gettime, CLOCK_MONOTONIC, (word)now, 0, 0, 0, 0);
		__atomic_store_n(&ancestor, known, __ATOMIC_SEQ_CST);
		__atomic_compare_exchange_n(&identity, &known, pid << 32 | now[1], 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
	}
	return __atomic_load_n(&identity, __ATOMIC_SEQ_CST);
}

// A call has a connection to itself, so threads, callbacks and signal handlers need no lock.
static struct connection {
	// owner is twice the id of the process that last used it, plus 1 during a call.
	word owner;
	// inode tells the socket from a file that got its number after the program closed it.
	word fd, inode;
} connections[4096];

static word inode_of(long fd) {
	word status[18];
	return sys(SYS_fstat, fd, (word)status, 0, 0, 0, 0) == 0 ? status[1] : 0;
}

static int is_open(const struct connection *c) { return c->inode != 0 && inode_of(c->fd) == c->inode; }

static void hang_up(struct connection *c) {
	if (is_open(c))
		sys(SYS_close, c->fd, 0, 0, 0, 0, 0);
	c->inode = 0;
}

static void dial(struct connection *c, word pid) {
	struct connection inherited = *c;
	long fd = sys(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, 0, 0, 0), result;
	do
		result = sys(SYS_connect, fd, (word)&server, sizeof server, 0, 0, 0);
	while (result == -EINTR);
	c->fd = fd;
	c->inode = inode_of(fd);
	word self = identify(pid), welcome;
	word hello[] = {MAGIC, self, __atomic_load_n(&ancestor, __ATOMIC_SEQ_CST), (word)dispatch, (word)&roots[0], (word)&roots[1]};
	if (result < 0 || !move(SYS_sendto, fd, (word)hello, sizeof hello) || !move(SYS_recvfrom, fd, (word)&welcome, sizeof welcome))
		hang_up(c);
	// Until now, this has kept the objects of a parent that is gone.
	hang_up(&inherited);
}

static struct connection *acquire(word pid) {
	for (struct connection *c = connections; c < connections + sizeof connections / sizeof *c; c++) {
		word owner = __atomic_load_n(&c->owner, __ATOMIC_SEQ_CST);
		if (owner == 2 * pid + 1 || !__atomic_compare_exchange_n(&c->owner, &owner, 2 * pid + 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
			continue;
		if (owner != 2 * pid || !is_open(c))
			dial(c, pid);
		return c;
	}
	return 0;
}

// forward sends a call: its slot, its return address and 14 arguments. It returns failure if
// climage cannot be reached.
__attribute__((noinline)) static word forward(const word *call, word failure) {
	word pid = process_id(), order[7];
	struct connection *c = acquire(pid);
	if (!c)
		return failure;
	int alive = c->inode != 0 && move(SYS_sendto, c->fd, (word)call, 16 * sizeof *call);
	while (alive) {
		alive = move(SYS_recvfrom, c->fd, (word)order, sizeof order);
		if (!alive || order[0] == RETURN)
			break;
		alive = obey(c->fd, pid, order[0], order + 1);
	}
	if (!alive)
		hang_up(c);
	__atomic_store_n(&c->owner, 2 * pid, __ATOMIC_SEQ_CST);
	return alive ? order[1] : failure;
}

// No function of OpenCL takes a float, or more than 14 arguments. For one that takes fewer, the
// rest are whatever lies in the registers and the caller's frame, and climage ignores them.
#define ENTRY(slot, name, failure) \
	word name(word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n) { \
		word call[] = {slot, (word)__builtin_return_address(0), a, b, c, d, e, f, g, h, i, j, k, l, m, n}; \
		return forward(call, failure); \
	}
#include "entries.h"
