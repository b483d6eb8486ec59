/* The system's types. */
#ifndef _Htypes
#define _Htypes
#include "_types.h"

typedef long ubadr_t;

/* A kernel with overlays saves one more word. */
#ifndef MENLO_KOV
typedef int label_t[6];
#else
typedef int label_t[7];
#endif
#endif

/* A dev_t has the driver in its high byte.  Selectors don't bracket their operand here. */
#define makedev(hi, lo) (dev_t)((hi) << 8 | (lo))
#define major(dev)      (int)((unsigned)dev >> 8)
#define minor(dev)      (int)(dev & 255)
