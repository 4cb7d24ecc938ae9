int fall(int n) {
	int path = 0;
	switch (n) {
		int late;
	case 0: path = 1;
	default: path = 10 * path + 2;
	case 1: late = 3; path = 10 * path + late; break;
	case 5 ... 6: return -1;
	case -1: path = 4;
	}
	return path;
}

// Duff's device enters a loop at a case label.
int duff(int count) {
	int steps = 0, turns = (count + 2) / 3;
	switch (count % 3) {
	case 0: do { steps++;
	case 2: steps++;
	case 1: steps++; } while (--turns > 0);
	}
	return steps;
}

int machine(int n) {
	int path = 0;
	if (n & 1) goto odd;
even:
	path = 10 * path + 2;
	if (--n < 0) goto done;
odd:
	path = 10 * path + 1;
	if (--n >= 0) goto even;
done:
	return path;
}

int search(int wanted) {
	int i, j;
	for (i = 0; i < 4; i++)
		for (j = 0; j < 4; j++) {
			switch (j) { case 1: continue; case 3: break; }
			if (i * j == wanted) goto found;
		}
	return -1;
found:
	return 10 * i + j;
}

int back_into_switch(int n) {
	int path = 0;
	switch (n) {
	case 0: again: path = 10 * path + 1; break;
	case 1: path = 2; goto again;
	}
	if (path < 100) goto again;
	return path;
}

int bump(int *n) { return ++*n; }

int leave_expression(int n) {
	for (int i = 0; i < 5; i++) n += ({ if (i == 1) continue; if (i == 3) break; if (n > 50) return -1; 10; });
	return n;
}

kernel void test(MARKS) {
	int id = get_global_id(0);
	CHECK(fall(id - 1) == (int[]){4, 123, 3, 23, 23, 23, -1, -1}[id]);
	CHECK(duff(id + 1) == id + 1);
	CHECK(machine(id % 4) == (int[]){2, 12, 212, 1212}[id % 4]);
	CHECK(search(id) == (int[]){0, -1, 12, 13, 22, -1, 23, -1}[id]);
	CHECK(back_into_switch(id % 3) == (id % 3 == 1 ? 211 : 111));
	CHECK(leave_expression(10 * id) == (id < 5 ? 10 * id + 20 : -1));

	int n = 0;
	(void)(id & 1 && bump(&n));
	(void)(id & 2 || bump(&n));
	id & 4 ? bump(&n) : 0;
	CHECK(n == (id & 1) + !(id & 2) + (id >> 2));
	n = 0;
	CHECK((bump(&n) ?: 7) == 1 && n == 1 && (id ?: 9) == (id ? id : 9));
	CHECK(sizeof(bump(&n)) == 4 && n == 1);
	int list[3] = {0};
	list[bump(&n)] += 5;
	CHECK(n == 2 && list[2] == 5 && list[2]++ == 5 && --list[2] == 5);
	do n++; while (0);
	CHECK(n == 3 && (n++, n *= 2, n) == 8);
}
