/* Some of the built-in rules as plain C loops on a torus, with their default parameters. Compile with -O3 -DRULE=name.
   A level is indexed [channel][y][x], with G ghost cells all round. */
#include <math.h>
#include <stdint.h>

#define AT(level, k, dx, dy) level[((k) * (height + 2 * G) + y + G + (dy)) * (width + 2 * G) + x + G + (dx)]
#define U(k, dx, dy) AT(now, k, dx, dy)
#define C(k) U(k, 0, 0)
#define PAST(k) AT(past, k, 0, 0)
#define NEXT(k) AT(next, k, 0, 0)
#define SIDES(k) (U(k, 0, -1) + U(k, 1, 0) + U(k, 0, 1) + U(k, -1, 0))
#define CORNERS(k) (U(k, 1, -1) + U(k, 1, 1) + U(k, -1, 1) + U(k, -1, -1))
#define EACH_CELL for (long y = 0; y < height; y++) for (long x = 0; x < width; x++)
#define SWEEP(name) static inline void name(const float *restrict now, const float *restrict past, \
    float *restrict next, long width, long height, long step, const float *weights)

static inline float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
static inline float cube(float x) { return x * x * x; }

static inline uint32_t mixed(uint32_t word, uint32_t other) {
    word += other * 0x9E3779B9u;
    word = (word ^ word >> 16) * 0x7FEB352Du;
    word = (word ^ word >> 15) * 0x846CA68Bu;
    return word ^ word >> 16;
}

static inline float chance(long step, long x, long y) {
    uint32_t row = mixed(mixed(mixed(mixed(mixed(1, 0), 0), step), 0), y);
    return (int32_t)(mixed(row + x, 0) >> 8) * 0x1p-24f;
}

SWEEP(wave_2d) {
    EACH_CELL NEXT(0) = clamp(2 * C(0) - PAST(0) + 1 / 5.76f * (SIDES(0) - 4 * C(0)), -10, 10);
}

SWEEP(gray_scott) {
    EACH_CELL {
        float made = C(1) * C(0) * C(0);
        NEXT(0) = clamp(C(0) + 0.105f / 6 * (4 * SIDES(0) + CORNERS(0) - 20 * C(0)) + made - 0.086f * C(0), 0, 1);
        NEXT(1) = C(1) + 0.21f / 6 * (4 * SIDES(1) + CORNERS(1) - 20 * C(1)) - made + 0.029f * (1 - C(1));
    }
}

SWEEP(hodge) {
    EACH_CELL {
        float around = SIDES(0) + CORNERS(0), infected = around < 5 ? 0 : around < 100 ? 2 : 3;
        NEXT(0) = C(0) <= 0.1f ? infected : C(0) < 32 ? clamp(around / 8 + 5, 0, 32) : 0;
    }
}

SWEEP(activator_inhibitor_saturation) {
    EACH_CELL {
        float a = C(0), b = C(1), growth = a * a / ((b + 0.001f) * (1 + 1e-5f * a * a));
        float spread_a = SIDES(0) + 0.75f * CORNERS(0) - 7 * a, spread_b = SIDES(1) + 0.75f * CORNERS(1) - 7 * b;
        NEXT(0) = clamp(a + 0.00025f * spread_a + 0.01f * (0.05f + growth) - 0.01f * a, 0, 4);
        NEXT(1) = clamp(b + 0.1f * spread_b + 0.01f * a * a - 0.015f * b, 0, 4);
    }
}

SWEEP(chaotic_wave_oscillators_2d) {
    float drive = 2 * cos(2 * 0.06 * step);
    EACH_CELL {
        float force = drive - 0.05f / 0.06f * (C(0) - PAST(0)) - 3 * sinf(C(0));
        NEXT(0) = clamp(2 * C(0) - PAST(0) + 0.012f * force + 0.0625f * (SIDES(0) - 4 * C(0)), -20, 20);
    }
}

SWEEP(homeostatic_wave_2d) {
    EACH_CELL {
        float u = C(0), n = U(0, 0, -1), e = U(0, 1, 0), s = U(0, 0, 1), w = U(0, -1, 0);
        float most = fmaxf(fmaxf(fmaxf(fabsf(n), fabsf(e)), fmaxf(fabsf(s), fabsf(w))), fabsf(u));
        float m = most >= 1 ? 0.001f : C(1), cubes = cube(e - u) - cube(u - w) + cube(n - u) - cube(u - s);
        float waved = 2 * u - PAST(0) + 0.25f * ((SIDES(0) - 4 * u) / 4 + 1000 * m * cubes);
        NEXT(0) = clamp(m < 0.01f ? (u + SIDES(0) + CORNERS(0)) * (1.0f / 9) : waved, -1, 1);
        NEXT(1) = clamp(1.1f * m, 0.001f, 1);
    }
}

SWEEP(ising) {
    EACH_CELL NEXT(0) = (x + y + step) % 2 ? C(0) : chance(step, x, y) * (1 + expf(4 / 2.27f * (2 - SIDES(0)))) < 1;
}

SWEEP(rock_paper_scissors) {
    EACH_CELL {
        int winner = ((int)fminf(3 * C(0), 2) + 1) % 3, foes = 0;
        for (int dy = -1; dy < 2; dy++)
            for (int dx = -1; dx < 2; dx++) foes += (int)fminf(3 * U(0, dx, dy), 2) == winner;
        NEXT(0) = foes > 2.3f + 2 * chance(step, x, y) ? 0.5f * winner : C(0);
    }
}

static inline float sigmoid(float x) { return 1 / (1 + expf(-x)); }

/* `weights` has a square for the disc, and then one for the ring. Each row is summed a weight at a time. */
SWEEP(smoothlife) {
    for (long y = 0; y < height; y++) {
        float means[2][width];
        for (int k = 0; k < 2; k++) {
            for (long x = 0; x < width; x++) means[k][x] = 0;
            for (int dy = -G; dy <= G; dy++)
                for (int dx = -G; dx <= G; dx++) {
                    float weight = weights[(k * (2 * G + 1) + dy + G) * (2 * G + 1) + dx + G];
                    for (long x = 0; x < width && weight; x++) means[k][x] += weight * U(0, dx, dy);
                }
        }
        for (long x = 0; x < width; x++) {
            float alive = sigmoid(4 / 0.147f * (means[0][x] - 0.5f));
            float low = 0.278f - 0.011f * alive, high = 0.365f + 0.095f * alive;
            NEXT(0) = sigmoid(4 / 0.028f * (means[1][x] - low)) * sigmoid(4 / 0.028f * (high - means[1][x]));
        }
    }
}

void advance(float *levels, long channels, long width, long height, long first, long steps, const float *weights) {
    long size = channels * (height + 2 * G) * (width + 2 * G);
    for (long step = first; step < first + steps; step++) {
        float *now = levels + step % 3 * size;
        for (long k = 0; k < channels; k++) {
            for (long y = 0, x = 0; y < height; y++)
                for (long i = 0; i < G; i++) U(k, -1 - i, 0) = U(k, width - 1 - i, 0), U(k, width + i, 0) = U(k, i, 0);
            for (long y = 0, i = 0; i < G; i++)
                for (long x = -G; x < width + G; x++)
                    U(k, 0, -1 - i) = U(k, 0, height - 1 - i), U(k, 0, height + i) = U(k, 0, i);
        }
        RULE(now, levels + (step + 2) % 3 * size, levels + (step + 1) % 3 * size, width, height, step, weights);
    }
}
