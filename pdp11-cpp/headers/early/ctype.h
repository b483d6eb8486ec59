/* Character classes. */
#include "_ctype.h"

#define isprint(ch) _HAS(ch, _N | _L | _U | _P)
