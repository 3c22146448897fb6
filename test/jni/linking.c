// For Linking.java.
typedef struct { double real; int first, second; } Mixed;
typedef struct { long a, b, c; } Large;

Large reverse(Large large) { return (Large){large.c, large.b, large.a}; }

Mixed apply(Mixed (*function)(Mixed)) { return function((Mixed){1.25, -3, 4}); }

float call_many(float (*function)(signed char, short, unsigned short, _Bool, long, long, int, float)) {
  return function(-1, -2, 60000, 1, 5, 6, -7, 0.5f);
}
