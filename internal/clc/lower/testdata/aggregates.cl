typedef struct { char c; float3 v; short s[2]; } mixed;
typedef struct __attribute__((packed)) { char c; int i; long l; } tight;
typedef union { uint u; uchar b[4]; float f; struct { ushort lo, hi; }; } word;
typedef struct { int a, b; } pair;
typedef struct { pair p[40]; bool flag; } large;
typedef struct node { constant struct node *next; int value; } node;

constant node last = {0, 2}, head = {&last, 1};
constant mixed table[] = {{1, {2, 3, 4}, {5, 6}}, [2].s[1] = 7};
constant char *constant names[] = {"zero", "one" + 1};

pair swapped(pair p) { int a = p.a; p.a = p.b; p.b = a; return p; }
int difference(pair x, pair y) { return x.a - y.a; }
large filled(int n) { large l = {.p[39].b = n, .flag = n}; return l; }
int lookup(int i) { const int squares[] = {0, 1, 4, 9}; return squares[i & 3]; }
int scratch(int i) { int a[2] = {1, 2}; a[i & 1] += 10; return a[0]; }

kernel void test(MARKS) {
	int id = get_global_id(0);
	pair p = {id, 9}, q = swapped(p);
	CHECK(p.a == id && q.a == 9 && q.b == id && swapped(swapped(p)).a == id);
	CHECK(difference(swapped(p), swapped(q)) == 9 - id);
	p = (pair){p.b, p.a};
	CHECK(p.a == 9 && p.b == id && (id & 1 ? p : (pair){3}).a == (id & 1 ? 9 : 3));
	pair r = q = (pair){.b = 4};
	CHECK(r.a == 0 && r.b == 4 && q.b == 4);
	large l = filled(id);
	CHECK(l.p[39].b == id && l.p[id].a == 0 && l.flag == (id != 0) && filled(256).flag == 1);

	word w = {0x3f800000 + id};
	CHECK(w.b[0] == id && w.b[3] == 0x3f && w.hi == 0x3f80 && w.f == 1 + id * FLT_EPSILON);
	word narrow;
	narrow.b[0] = id;
	w = narrow;
	CHECK(w.b[0] == id);
	tight t[2] = {{1, -2, 3}, {4, 5, -6}};
	t[id & 1].i *= 2;
	CHECK(t[id & 1].i == (id & 1 ? 10 : -4) && t[1].l == -6 && ((uchar *)t)[13] == 4);

	mixed m = table[id & 2];
	CHECK(id & 2 ? m.c == 0 && m.s[1] == 7 : m.v.z == 4 && m.s[0] == 5);
	CHECK(head.next->value == 2 && !head.next->next && names[id & 1][1] == 'e');
	CHECK(lookup(id) == (id & 3) * (id & 3) && scratch(0) + scratch(id) == (id & 1 ? 12 : 22));
	const int fixed[] = {5, 6}, own[] = {id, -id}, *either = id & 1 ? fixed : own;
	CHECK(either[id >> 2] == (id & 1 ? 5 + (id >> 2) : id < 4 ? id : -id) && vload2(0, fixed).y == 6);
	int grid[2][3] = {1, 2, 3, [1][1] = 5, 6}, (*row)[3] = grid, *end = &grid[1][3];
	CHECK(row[1][0] == 0 && end[-1] == 6 && end - row[1] == 3 && row[0] < end && *(end - 2) == 5);
	int ranged[6] = {[1 ... 4] = 7, [2] = id};
	CHECK(ranged[0] == 0 && ranged[1] == 7 && ranged[2] == id && ranged[4] == 7 && ranged[5] == 0);
	char text[6] = "ab";
	CHECK(text[1] == 'b' && text[2 + id % 4] == 0);
	int *pointers[] = {&p.a, &p.b}, **chosen = &pointers[id & 1];
	**chosen = -1;
	CHECK((id & 1 ? p.b : p.a) == -1 && *(int *)((size_t)&p + 4) == p.b && (size_t)&m % 16 == 0);
	for (int i = 0; i < 2; i++) {
		int fresh[2] = {i};
		CHECK(fresh[1]++ == 0);
	}
}
