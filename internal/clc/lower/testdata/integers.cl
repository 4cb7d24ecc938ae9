kernel void test(MARKS) {
	char c = -128;
	uchar b = 200;
	int low = INT_MIN, seven = 7;
	long big = LONG_MAX;
	CHECK(-seven / 2 == -3 && -seven % 2 == -1 && -seven >> 1 == -4 && -seven / 2u == 0x7ffffffc);
	CHECK(abs(c) == 128 && abs(-seven) == 7 && abs_diff(c, (char)127) == 255 && abs_diff(low + 1, INT_MAX) == UINT_MAX - 1);
	CHECK(add_sat(b, b) == 255 && add_sat(c, c) == -128 && add_sat(big, 1L) == big && add_sat(low, -1) == low && add_sat(-1u, 1u) == -1u);
	CHECK(sub_sat((uchar)1, b) == 0 && sub_sat((char)0, c) == 127 && sub_sat(low, 1) == low && sub_sat(big, -1L) == big);
	CHECK(hadd(big, big - 1) == big - 1 && rhadd(big, big - 1) == big && hadd(-seven, 0) == -4 && rhadd(b, (uchar)255) == 228);
	CHECK(clz(c) == 0 && clz((short)seven) == 13 && clz((char)0) == 8 && clz(0L) == 64 && popcount((char)-1) == 8 && popcount(big) == 63);
	CHECK(rotate(c, (char)1) == 1 && rotate(b, (uchar)12) == 0x8c && rotate(seven, -1) == low + 3 && rotate(big, 64L) == big);
	CHECK(mul_hi(c, c) == 64 && mul_hi(low, 2) == -1 && mul_hi(-1u, -1u) == -2u && mul_hi(big, -big) == -0x4000000000000000);
	CHECK(mul_hi((ushort)65535, (ushort)65535) == 65534 && mad_hi(b, b, b) == 100);
	CHECK(mad_sat(c, c, c) == 127 && mad_sat(low, -1, -1) == INT_MAX && mad_sat(low, 2, INT_MAX) == low && mad_sat(-1u, 1u, 1u) == -1u);
	CHECK(mad_sat(big, 2L, -big) == big && mad_sat(big, -1L, -2L) == LONG_MIN && mad_sat((ushort)65535, (ushort)65535, (ushort)9) == 65535);
	CHECK(mul24(-seven, 0x7fffff) == -0x37ffff9 && mad24(seven, seven, low) == low + 49);
	CHECK(upsample(c, b) == -32568 && upsample(-1, 2u) == -0xfffffffeL && upsample((ushort)65535, (ushort)1) == 0xffff0001);
	CHECK(min(-1u, 1u) == 1 && max(c, (char)-1) == -1 && clamp(low, -3, 3) == -3);
}
