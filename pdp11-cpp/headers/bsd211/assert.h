/* Checks at run time, unless NDEBUG is defined.  Needs <stdio.h>. */
#ifdef NDEBUG
#define assert(cond)
#define _assert(cond)
#else
#define assert(cond)  _assert(cond)
#define _assert(cond) { if (!(cond)) _AFAIL }
#define _AFAIL { fprintf(stderr, "Assertion failed: file \"%s\", line %d\n", __FILE__, __LINE__); exit(1); }
#endif
