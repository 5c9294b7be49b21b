/* The peer of the wave-2d kernel: the same update, clamp and wrapped edges. Prints its best time. */
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { N = 256, STEPS = 2000 };
static float levels[3][N + 2][N + 2];

static void step(float (*restrict past)[N + 2], float (*restrict now)[N + 2], float (*restrict next)[N + 2],
                 float courant, float limit) {
    for (int y = 1; y <= N; y++) now[y][0] = now[y][N], now[y][N + 1] = now[y][1];
    for (int x = 0; x < N + 2; x++) now[0][x] = now[N][x], now[N + 1][x] = now[1][x];
    for (int y = 1; y <= N; y++)
        for (int x = 1; x <= N; x++) {
            float sides = now[y - 1][x] + now[y][x + 1] + now[y + 1][x] + now[y][x - 1];
            float u = 2 * now[y][x] - past[y][x] + courant / 4 * (sides - 4 * now[y][x]);
            u = u > -limit ? u : -limit;
            next[y][x] = u < limit ? u : limit;
        }
}

int main(int count, char **arguments) {
    double best = INFINITY;
    for (int y = 1; y <= N; y++)
        for (int x = 1; x <= N; x++) levels[0][y][x] = levels[1][y][x] = sinf(x * 0.049f) * sinf(y * 0.049f);
    for (int round = 0, turn = 0; round < 5; round++) {
        clock_t started = clock();
        for (int i = 0; i < STEPS; i++, turn++)
            step(levels[turn % 3], levels[(turn + 1) % 3], levels[(turn + 2) % 3], count / 1.44f, 10.0f * count);
        best = fmin(best, (double)(clock() - started) / CLOCKS_PER_SEC);
    }
    printf("%g %g\n", best, levels[0][9][9]);
}
