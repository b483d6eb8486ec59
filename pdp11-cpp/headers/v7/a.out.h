/* Object files. */
#ifndef _Haout
#define _Haout
#include "_aout.h"
#endif
