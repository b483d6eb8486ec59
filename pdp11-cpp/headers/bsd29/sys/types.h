/* The system's types. */
#ifndef _Htypes
#define _Htypes
#include "_bsdtypes.h"

typedef unsigned short comp_t;
typedef struct { short r[1]; } *physadr;

/* The compiler has no such keyword. */
typedef short void;

/* A kernel with overlays saves one more word. */
#ifndef MENLO_KOV
typedef short label_t[6];
#else
typedef short label_t[7];
#endif

/* The compiler has no unsigned char or unsigned long, so those two are signed. */
#ifdef UCB_NET
typedef char u_char;
typedef long u_long;
typedef unsigned short u_int;
typedef struct fd_set { long fds_bits[1]; } fd_set;
#endif
#endif

/* A dev_t has the driver in its high byte. */
#define makedev(hi, lo) (dev_t)((hi) << 8 | (lo))
#define major(dev)      (short)((unsigned)(dev) >> 8)
#define minor(dev)      (short)((dev) & 255)
