/* Terminal settings and ioctl requests. */
#ifndef _Hsgtty
#define _Hsgtty
#include "_sgtty.h"
#include "sys/_ioctl.h"

#define TIOCTSTP ('t' * 256 + 16)
#define TIOHMODE ('t' * 256 + 15)

/* Datakit lines. */
#define DIOCGETP  ('d' * 256 + 8)
#define DIOCLOSE  ('d' * 256 + 10)
#define DIOCLSTN  ('d' * 256 + 1)
#define DIOCMPX   ('d' * 256 + 3)
#define DIOCNMPX  ('d' * 256 + 4)
#define DIOCNTRL  ('d' * 256 + 2)
#define DIOCPGRP  ('d' * 256 + 7)
#define DIOCRCALL ('d' * 256 + 6)
#define DIOCRESET ('d' * 256 + 12)
#define DIOCSCALL ('d' * 256 + 5)
#define DIOCSETP  ('d' * 256 + 9)
#define DIOCTIME  ('d' * 256 + 11)

/* Multiplexed files. */
#define MXLSTN ('x' * 256 + 1)
#define MXNBLK ('x' * 256 + 2)
#endif
