/* Character classes. */
#include "_ctype.h"

/* The class of the blank alone, which prints but leaves no mark. */
#define _B 0200

#define isgraph(ch) _HAS(ch, _N | _L | _U | _P)
#define isprint(ch) _HAS(ch, _N | _L | _U | _P | _B)
