// The speed limit for skirmish-resist.toml: that one fight, hard-coded, on one thread.
// One random draw and one table lookup per attack. Identical units that all aim at the weakest
// enemy mean that each side has a single current victim, which no general engine may assume.
//
//   cc -O3 -march=native -fno-tree-vectorize floor.c -o floor && ./floor 10000000
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef uint64_t u64;
typedef struct { u64 a, b, c, d; } Rng;

#define OUTCOMES 11520 // lcm(20*8*8, 20*12*12): every outcome of one attack, equally likely
#define EACH_ROUND 0x0101010101010101ull

static const int NEED[2] = {8, 12}, SIDES[2] = {8, 12}, BONUS[2] = {3, 2}, HEALTH[2] = {30, 22};
static uint8_t damage[2][OUTCOMES];

static inline u64 rotl(u64 x, int k) { return x << k | x >> (64 - k); }

static inline u64 next(Rng *s) { // xoshiro256++
  u64 r = rotl(s->a + s->d, 23) + s->a, t = s->b << 17;
  s->c ^= s->a; s->d ^= s->b; s->b ^= s->c; s->a ^= s->d; s->c ^= t; s->d = rotl(s->d, 45);
  return r;
}

// Takes one digit in 0..n-1 from the top of *bits.
static inline int die(u64 *bits, u64 n) {
  unsigned __int128 m = (unsigned __int128)*bits * n;
  *bits = (u64)m;
  return m >> 64;
}

// Returns whether the party won.
static inline int battle(Rng *rng, long *turns) {
  u64 r = next(rng);
  int key[8];
  unsigned slot[8], raiders = 0, alive = 255;
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++) key[i] = (die(&r, 20) + (i < 4 ? 2 : 1)) * 8 + 7 - i;
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++) {
    int ahead = 0;
#pragma GCC unroll 8
    for (int j = 0; j < 8; j++) ahead += key[j] > key[i];
    slot[i] = 1u << ahead;
    if (i >= 4) raiders |= slot[i];
  }
  int fighter = 0, raider = 4, fighter_health = HEALTH[0], raider_health = HEALTH[1];
  u64 waiting = 0, raider_turns = EACH_ROUND * raiders; // a bit a turn, eight rounds ahead
  for (;;) {
    if (__builtin_expect(!waiting, 0)) waiting = EACH_ROUND * alive;
    int side = raider_turns >> __builtin_ctzll(waiting) & 1;
    waiting &= waiting - 1;
    ++*turns;
    r = next(rng);
    int dealt = damage[side][die(&r, OUTCOMES)];
    fighter_health -= dealt & -side;
    raider_health -= dealt & (side - 1);
    if (__builtin_expect(((fighter_health - 1) | (raider_health - 1)) < 0, 0)) {
      alive &= ~slot[side ? fighter : raider];
      fighter += side;
      raider += 1 - side;
      if ((fighter == 4) | (raider == 8)) return !side;
      fighter_health = fighter_health > 0 ? fighter_health : HEALTH[0];
      raider_health = raider_health > 0 ? raider_health : HEALTH[1];
      waiting &= EACH_ROUND * alive;
    }
  }
}

int main(int argc, char **argv) {
  long runs = argc > 1 ? atol(argv[1]) : 10000000, wins = 0, turns = 0;
  for (int side = 0; side < 2; side++)
    for (int i = 0, n = SIDES[side]; i < OUTCOMES; i++) {
      int d20 = i % 20 + 1, first = i / 20 % n + 1, second = i / 20 / n % n + 1;
      damage[side][i] = d20 < NEED[side] ? 0 : first + BONUS[side] + (d20 == 20 ? second : 0);
    }
  Rng rng = {0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb, 0x2545f4914f6cdd1d};
  clock_t start = clock();
  for (long i = 0; i < runs; i++) wins += battle(&rng, &turns);
  double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  printf("%.0f battles/s, party wins %.5f, %.3f turns\n", runs / seconds, (double)wins / runs, (double)turns / runs);
}
