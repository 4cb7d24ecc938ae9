// Each kernel takes random words, and fills 16 words of out for each work-item.
#define START const int i = get_global_id(0) + get_global_id(1) * get_global_size(0); out += 16 * i
#define PARAMS global const uint *in, global uint *out, uint n

kernel void ids(PARAMS) {
    START;
    for (int d = 0; d < 3; d++) {
        out[d] = get_global_id(d);
        out[3 + d] = get_local_id(d);
        out[6 + d] = get_group_id(d);
        out[9 + d] = get_global_size(d) * 100 + get_local_size(d);
        out[12 + d] = get_num_groups(d) * 100 + get_global_offset(d);
    }
    out[15] = get_work_dim();
}

uint search(global const uint *in, uint from, uint n) {
    for (uint k = 0; k < n; k++) {
        uint x = in[(from + k) % 500];
        if (x % 3 == 0) continue;
        if (x % 11 == 1) return x;
        for (uint j = 0; j < x % 4; j++)
            if ((x >> j) % 13 == 0) return j + k;
    }
    return 7;
}

kernel void branches(PARAMS) {
    START;
    uint a = in[i], b = in[i + 1], c = 1, turns = 0;
    while (a % 7 != 0 && turns < n) {
        uint t = a; a = b; b = c; c = t * 3 + turns;
        turns++;
        if (b % 5 == 0) continue;
        if (c % 17 == 0) break;
        out[0] += c;
    }
    out[1] = a; out[2] = b; out[3] = c; out[4] = turns;
    switch (a % 6) {
    case 0: out[5] = 1;
    case 1: out[6] = search(in, i, n); break;
    case 4: return;
    default: out[7] = search(in, 3, n);
    }
    int k = 0;
again:
    if (k++ < (int)(b % 4)) { out[8] += k; if (c & 1) goto again; out[9]++; goto again; }
    // The lanes that stay in the inner loop leave the outer one by a uniform condition.
    uint u = 0;
    for (;; u++) {
        for (uint j = 0; j < 3; j++) {
            if (in[i + u] % 2) break;
            if (u >= n / 4) goto done;
        }
        if (u > n) break;
    }
done:
    out[10] = u;
}

typedef struct { char c; short s[3]; long l; float f; } record;
constant short table[] = {-1, 2, -300, 4000, 5};

kernel void memory(PARAMS) {
    START;
    record r[3];
    for (int k = 0; k < 3; k++) r[k] = (record){in[i] >> k, {k, in[i + k], -k}, (long)in[i] << 20, in[i]};
    record *p = r + in[i + 5] % 3;
    p->s[in[i + 6] % 3] += table[in[i + 7] % 5];
    out[0] = p->c + p->s[0] + p->s[1] + p->s[2];
    out[1] = r[n % 3].l >> 9;
    out[2] = as_uint(p->f);
    global const char *bytes = (global const char *)in;
    out[3] = bytes[i] + bytes[n] + ((global const ushort *)in)[i * 2 + 1];
    vstore4(vload4(i % 100, in).wzyx, 1, out);
    ((global long *)out)[4] = ((global const long *)in)[i / 2];
    vstore_half(vload_half(i, (global const half *)in) * 0.5f, 20, (global half *)out);
    global const uint *walk = in[i] & 1 ? in : out;
    for (uint k = 0; k < in[i] % 4; k++) out[11] += *walk++;
    ((global uchar *)out)[48 + i % 4] = i;
    ((global char4 *)out)[13] = vload4(i, bytes + 1).yxwz;
    vstore_half2(vload_half2(i, (global const half *)in).yx, 14, (global half *)out);
    vstore3(vload3(i, bytes), 20, (global char *)out);
}

kernel void sorted(PARAMS) {
    START;
    uint a[6];
    for (int k = 0; k < 6; k++) a[k] = in[i + k];
    for (int k = 0; k < 6; k++)
        for (int j = 0; j < 5 - k; j++)
            if (a[j] > a[j + 1]) { uint t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
    for (int k = 0; k < 6; k++) out[k] = a[k];
}

kernel void groups(PARAMS) {
    START;
    local uint tile[40][8], count;
    const int x = get_local_id(0), y = get_local_id(1), w = get_local_size(0), h = get_local_size(1);
    if (x + y == 0) count = 0;
    tile[x][y] = in[i];
    for (uint turn = 0; turn < get_group_id(0) % 3 + 1; turn++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint next = tile[(x + 1) % w][(y + 1) % h] + tile[0][0];
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[x][y] = next;
        atomic_add(&count, next);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = tile[w - 1 - x][y];
    out[1] = count;
}

kernel void arithmetic(PARAMS) {
    START;
    const float x = as_float(in[i]), y = (int)in[i + 1] / 65536.0f / 4096, z = in[i + 2] % 1000 * 0.01;
    float4 v = (float4)(y, z, y * z, n), sum = 0;
    for (uint k = 0; k < n; k++) sum += v * k - sum.yzwx / 3;
    vstore4(as_uint4(sum), 0, out);
    out[4] = as_uint(x * y + z);
    out[5] = as_uint(y > 0 ? pow(z, y) : sin(x));
    out[6] = as_uint(length(v) + normalize((float2)(x, y)).x);
    out[7] = convert_int_sat_rte(x) ^ convert_uchar_sat(y * 40);
    out[8] = as_uint(clamp(y, -1.0f, 2.0f) * exp(z));
    out[9] = (int)in[i] / 7 + in[i + 1] / 10 + (int)in[i] % 16 + in[i] % (n + 1);
    out[10] = ((ulong)in[i] * in[i + 1] / (in[i + 2] | 1)) >> 3;
    float whole;
    out[11] = as_uint(fract(y, &whole) + whole * 2);
    out[12] = as_uint((float)sqrt((double)z + 0.1));
    out[13] = clz(in[i] >> n) + popcount(in[i]) + rotate(in[i], in[i + 1]);
}

// Its last lines reach outside their objects, by more than 32 bits hold too.
kernel void outside(PARAMS) {
    START;
    uint own[4] = {1, 2, 3, in[i]};
    out[0] = own[in[i] % 8] + 1;
    out[1] = in[i + 0x40000000] + in[-1 - i] + in[i + 0x100000000] + in[n << 20] + 1;
    out[0x40000000 + i] = 5;
}
