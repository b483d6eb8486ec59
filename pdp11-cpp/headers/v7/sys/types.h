/* The system's types. */
#ifndef _Htypes
#define _Htypes
#include "_types.h"

typedef int label_t[6];
#endif

/* A dev_t has the driver in its high byte.  Selectors don't bracket their operand here. */
#define makedev(hi, lo) (dev_t)((hi) << 8 | (lo))
#define major(dev)      (int)((unsigned)dev >> 8)
#define minor(dev)      (int)(dev & 255)
