kernel void test(MARKS) {
	int id = get_global_id(0);
	int4 v = (int4)(1, (int2)(2, 3), 4);
	SAME(v.wzyx, (int4)(4, 3, 2, 1));
	SAME((int4)(v.odd, v.hi), ((int4){2, 4, 3, 4}));
	v.zx = v.xz;
	v.hi.y += id;
	SAME(v, (int4)(3, 2, 1, 4 + id));
	v[id & 1] = 0;
	CHECK(v[id & 1] == 0 && v[~id & 1] == 2 + (id & 1));
	int16 wide = 0;
	wide.even.hi.odd = (int2)(1, 2);
	CHECK(wide.sa == 1 && wide.sE == 2 && wide.s8 == 0);
	float3 three = (float3)(1, 2, 3);
	three.hi = (float2)(5, 6);
	SAME(three, (float3)(1, 2, 5));

	// Vectors are not promoted, and true is -1 in them.
	uchar2 b = (uchar2)(200, 1);
	char2 c = (char2)(-128, 127);
	SAME(b + b, (uchar2)(144, 2));
	SAME(b << 9, (uchar2)(144, 2));
	SAME(c >> (char2)(7, 8), (char2)(-1, 127));
	SAME(-b, (uchar2)(56, 255));
	SAME(b > (uchar)100, (char2)(-1, 0));
	SAME(!(float2)(0, NAN), (int2)(-1, 0));
	SAME((int2)(2, 0) && (int2)(1, 1), (int2)(-1, 0));
	SAME((int2)(1, -2) ? (int2)(5, 6) : 7, (int2)(7, 6));
	bool yes = id >= 0;
	SAME((int2)yes, (int2)(-1, -1));
	CHECK(b.x + b.x == 400 && b.x << 9 == 102400 && id << 32 == id);

	SAME(select((int2)1, (int2)2, (uint2)(1, 0x80000000)), (int2)(1, 2));
	CHECK(select(1, 2, 1) == 2 && any(c) && !all(c) && !any(1) && bitselect(0x0f, 0xf0, 0x3c) == 0x33);
	CHECK(bitselect(1.5f, -2.f, -0.f) == -1.5f);
	SAME(shuffle((int4)(10, 11, 12, 13), (uint2)(id, 7)), (int2)(10 + id % 4, 13));
	SAME(shuffle2((char2)(1, 2), (char2)(3, 4), (uchar4)(3, 0, 6, id)), (char4)(4, 1, 3, 1 + id % 4));
	float4 odd = (float4)(NAN, INFINITY, -0.f, 0x1p-126f);
	SAME(isnan(odd) + 2 * isinf(odd) + 4 * signbit(odd.wyzw) + 8 * isnormal(odd), (int4)(-1, -2, -4, -8));
	SAME(islessgreater(odd, 0) + 2 * isunordered(odd, 0) + 4 * isfinite(odd), (int4)(-2, -1, -4, -5));
	CHECK(isnan(odd.x) == 1 && isnotequal(odd.x, odd.x) == 1 && isordered(odd.y, odd.z) == 1);
	SAME(isgreater((double2)(1, 2), 1.5), (long2)(0, -1));

	float memory[8] = {0, 1, 2, 3, 4, 5, 6, 7}, whole;
	SAME(vload3(1, memory + 1), (float3)(4, 5, 6));
	vstore3((float3)9, id & 1, memory);
	CHECK(memory[3 * (id & 1) + 2] == 9 && memory[6] == 6 && memory[id & 1 ? 2 : 3] != 9);
	int2 exponents;
	SAME(frexp((float2)(8, 0.75f), &exponents), (float2)(0.5f, 0.75f));
	CHECK(exponents.x == 4 && exponents.y == 0 && fract(-1.25f, &whole) == 0.75f && whole == -2);
	SAME(cross((float4)(1, 0, 0, 5), (float4)(0, 2, 0, 5)), (float4)(0, 0, 2, 0));
	SAME(clamp(three, 2, 4) + step(2, three), (float3)(2, 3, 5));
}
