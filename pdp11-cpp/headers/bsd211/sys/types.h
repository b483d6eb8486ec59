/* The system's types. */
#ifndef _TYPES_
#define _TYPES_
#include "_cc.h"
#include "_bsdtypes.h"

typedef _UCHAR u_char;
typedef unsigned int u_int;
typedef _ULONG u_long;
typedef unsigned short ushort;

typedef unsigned short gid_t;
typedef unsigned short mode_t;
typedef int pid_t;
typedef int ssize_t;
typedef long swblk_t;
typedef unsigned short uid_t;

typedef struct _physadr { short r[1]; } *physadr;
typedef struct _quad { long val[2]; } quad;

/* The kernel's saved registers.  To an older compiler a second val clashes with the first. */
#ifndef _OLD_CC
typedef struct label_t { int val[8]; } label_t;
#else
typedef struct label_t { int _val[8]; } label_t;
#endif

/* A dev_t has the driver in its high byte. */
#define makedev(hi, lo) ((dev_t)((hi) << 8 | (lo)))
#define major(dev)      ((int)((int)(dev) >> 8 & 255))
#define minor(dev)      ((int)((dev) & 255))

/* Bits in a byte. */
#define NBBY 8

/* Division that rounds up. */
#ifndef howmany
#define howmany(total, unit) (((total) + ((unit) - 1)) / (unit))
#endif

#include <sys/select.h>
#endif
