/* Requests for ioctl: a letter, then a number. */
#ifndef _IOCTL_
#define _IOCTL_
#include "_ioctl.h"

/* The new terminal driver's extra characters, for TIOCGLTC. */
struct ltchars {
	char t_suspc, t_dsuspc;
	char t_rprntc, t_flushc;
	char t_werasc, t_lnextc;
};

/* Queued characters. */
#define FIONREAD   ('f' * 256 + 127)
#define TIOCFLUSH  ('t' * 256 + 16)
#define TIOCOUTQ   ('t' * 256 + 115)
#define TIOCSTI    ('t' * 256 + 114)

/* Job control. */
#define TIOCGLTC   ('t' * 256 + 116)
#define TIOCGPGRP  ('t' * 256 + 119)
#define TIOCSLTC   ('t' * 256 + 117)
#define TIOCSPGRP  ('t' * 256 + 118)

/* The line and its modem. */
#define TIOCCBRK   ('t' * 256 + 122)
#define TIOCCDTR   ('t' * 256 + 120)
#define TIOCSBRK   ('t' * 256 + 123)
#define TIOCSDTR   ('t' * 256 + 121)

/* Terminals that a process stands behind. */
#define TIOCIOANS  ('t' * 256 + 20)
#define TIOCSIGNAL ('t' * 256 + 21)
#define TIOCUTTY   ('t' * 256 + 22)

/* The local mode word, and its bits. */
#define TIOCLBIC   ('t' * 256 + 126)
#define TIOCLBIS   ('t' * 256 + 127)
#define TIOCLGET   ('t' * 256 + 124)
#define TIOCLSET   ('t' * 256 + 125)

#define LCRTBS  01
#define LCRTERA 04
#define LCRTKIL 02000
#define LCTLECH 010000
#define LDECCTQ 040000
#define LETXACK 01000
#define LFLUSHO 0200
#define LINTRUP 04000
#define LLITOUT 040
#define LMDMBUF 020
#define LNOHANG 0400
#define LPENDIN 020000
#define LPRTERA 02
#define LTILDE  010
#define LTOSTOP 0100

/* How far the driver has got in editing a line. */
#define LSBKSL  01
#define LSCNTTB 040
#define LSERASE 04
#define LSLNCH  010
#define LSQUOT  02
#define LSTYPEN 020

/* Line disciplines, for TIOCSETD.  2.9BSD swapped the first two. */
#define NETLDISC 1
#define NTTYDISC 2
#define OTTYDISC 0
#endif
