/* The mathematical library. */

/* The largest double, and the number of digits before its point. */
#define HUGE    1.701411733192644270e38
#define LOGHUGE 39

extern double acos(), asin(), atan(), atan2(), atof(), ceil(), cos(), cosh(),
	exp(), fabs(), floor(), fmod(), gamma(), hypot(), j0(), j1(), jn(),
	ldexp(), log(), log10(), pow(), sin(), sinh(), sqrt(), tan(), tanh(),
	y0(), y1(), yn();
