// args: points=numbers
// global: 768
// bug: 0.9950f => 0.9951f
typedef struct { float x, y, speed; int hits; } point;

kernel void advance(global point *points) {
    point p = points[get_global_id(0)];
    p.hits = 0;
    for (int i = 0; i < 10; i++) {
        p.x = mad(p.speed, 0.1f, p.x);
        p.speed *= 0.9950f;
        if (p.x > 1) {
            p.x = 2 - p.x;
            p.speed = -p.speed;
            p.hits++;
        }
    }
    points[get_global_id(0)] = p;
}
