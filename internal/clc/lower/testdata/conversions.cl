kernel void test(MARKS) {
	float4 ties = (float4)(-1.5f, -0.5f, 0.5f, 2.5f);
	SAME(convert_int4(ties), (int4)(-1, 0, 0, 2));
	SAME(convert_int4_rte(ties), (int4)(-2, 0, 0, 2));
	SAME(convert_long4_rtp(ties), (long4)(-1, 0, 1, 3));
	SAME(convert_char4_rtn(ties), (char4)(-2, -1, 0, 2));
	float4 far = (float4)(-1e30f, NAN, 254.5f, INFINITY);
	SAME(convert_uchar4_sat_rte(far), (uchar4)(0, 0, 254, 255));
	SAME(convert_short4_sat_rtp(far), (short4)(-32768, 0, 255, 32767));
	SAME(convert_int4_sat(far), (int4)(INT_MIN, 0, 254, INT_MAX));
	SAME(convert_ulong4_sat(far), (ulong4)(0, 0, 254, ULONG_MAX));

	long2 longs = (long2)(-129, 0x100000080);
	SAME(convert_char2(longs), (char2)(127, -128));
	SAME(convert_char2_sat(longs), (char2)(-128, 127));
	SAME(convert_uint2_sat(longs), (uint2)(0, UINT_MAX));
	ulong top = ULONG_MAX;
	char minus = -1;
	CHECK(convert_long_sat(top) == LONG_MAX && (ulong)minus == top && (ushort)minus == 65535 && (long)(uint)minus == UINT_MAX);

	int2 inexact = (int2)(0x1000001, -0x1000003);
	SAME(convert_float2(inexact), (float2)(0x1000000, -0x1000004));
	SAME(convert_float2_rtz(inexact), (float2)(0x1000000, -0x1000002));
	SAME(convert_float2_rtp(inexact), (float2)(0x1000002, -0x1000002));
	SAME(convert_float2_rtn(inexact), (float2)(0x1000000, -0x1000004));
	CHECK((float)top == 0x1p64f && convert_float_rtz(top) == 0x1.fffffep63f);
	double third = 1.0 / 3;
	CHECK((float)third == 0x1.555556p-2f && convert_float_rtz(third) == 0x1.555554p-2f);
	bool b = far.y;
	minus += 2.5f;
	CHECK(b == 1 && (bool)ties.z == 1 && (float)b == 1 && minus == 1);

	SAME(as_uchar4(0x01020384), (uchar4)(0x84, 3, 2, 1));
	SAME(as_short4(as_long((int2)(-2, 0x10002))), (short4)(-2, -1, 2, 1));
	SAME(as_int3(ties), (int3)(0xbfc00000, 0xbf000000, 0x3f000000));
	CHECK(as_double((char8)(0, 0, 0, 0, 0, 0, 0xf0, 0x3f)) == 1 && as_uint(as_float(0x7fa00001)) == 0x7fa00001);

	ushort8 storage = 0;
	ushort *bits = (ushort *)&storage;
	half *halves = (half *)bits;
	float4 hard = (float4)(1 + 0x1p-11f, -65520, 0x1p-25f, 0x1.8p-24f);
	vstore_half4(hard, 0, halves);
	vstore_half4_rtz(hard, 1, halves);
	SAME(vload8(0, bits), (ushort8)(0x3c00, 0xfc00, 0, 2, 0x3c00, 0xfbff, 0, 1));
	vstore_half4_rtp(hard, 0, halves);
	vstorea_half3_rtn(hard.xyz, 1, halves);
	SAME(vload8(0, bits).s01234566, (ushort8)(0x3c01, 0xfbff, 1, 2, 0x3c00, 0xfc00, 0, 0));
	SAME(vload_half3(1, halves), (float3)(0x1p-23f, 1, -INFINITY));
	SAME(vloada_half3(1, halves), (float3)(1, -INFINITY, 0));
}
