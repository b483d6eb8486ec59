/* Calendar time.  A program declares localtime and its kin itself. */
#ifndef _Htime
#define _Htime
struct tm {
#include "_tm.h"
};
#endif
