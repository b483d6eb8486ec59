/* Requests for ioctl: a letter, then a number. */
#ifndef _IOCTL_
#define _IOCTL_
#include "_ioctl.h"
#include "_newtty.h"

/* Queued characters. */
#define FIONREAD   ('f' * 256 + 127)
#define TIOCFLUSH  ('t' * 256 + 16)
#define TIOCOUTQ   ('t' * 256 + 115)
#define TIOCSTART  ('t' * 256 + 110)
#define TIOCSTI    ('t' * 256 + 114)
#define TIOCSTOP   ('t' * 256 + 111)

/* Job control. */
#define TIOCGLTC   ('t' * 256 + 116)
#define TIOCGPGRP  ('t' * 256 + 119)
#define TIOCNOTTY  ('t' * 256 + 113)
#define TIOCSLTC   ('t' * 256 + 117)
#define TIOCSPGRP  ('t' * 256 + 118)

/* The line and its modem. */
#define TIOCCBRK   ('t' * 256 + 122)
#define TIOCCDTR   ('t' * 256 + 120)
#define TIOCMBIC   ('t' * 256 + 107)
#define TIOCMBIS   ('t' * 256 + 108)
#define TIOCMGET   ('t' * 256 + 106)
#define TIOCMSET   ('t' * 256 + 109)
#define TIOCSBRK   ('t' * 256 + 123)
#define TIOCSDTR   ('t' * 256 + 121)

/* Terminals that a process stands behind. */
#define TIOCIOANS  ('t' * 256 + 20)
#define TIOCPKT    ('t' * 256 + 112)
#define TIOCREMOTE ('t' * 256 + 105)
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
#define LNOFLSH 0100000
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

/* Line disciplines, for TIOCSETD. */
#define NETLDISC 2
#define NTTYDISC 1
#define OTTYDISC 0
#ifndef OLDTTY
#define DFLT_LDISC NTTYDISC
#else
#define DFLT_LDISC OTTYDISC
#endif

/* Passing badly framed bytes through, to find a line's speed. */
#ifdef TEXAS_AUTOBAUD
#define LIMAGE   01
#define TIOCCIMG ('t' * 256 + 103)
#define TIOCSIMG ('t' * 256 + 104)
#endif

/* Sockets and routes. */
#ifdef UCB_NET
#define FIOASYNC    ('f' * 256 + 125)
#define FIONBIO     ('f' * 256 + 126)
#define SIOCADDRT   ('s' * 256 + 10)
#define SIOCATMARK  ('s' * 256 + 7)
#define SIOCCHGRT   ('s' * 256 + 12)
#define SIOCDELRT   ('s' * 256 + 11)
#define SIOCDONE    ('s' * 256 + 0)
#define SIOCGKEEP   ('s' * 256 + 2)
#define SIOCGLINGER ('s' * 256 + 4)
#define SIOCGPGRP   ('s' * 256 + 9)
#define SIOCRCVOOB  ('s' * 256 + 6)
#define SIOCSENDOOB ('s' * 256 + 5)
#define SIOCSKEEP   ('s' * 256 + 1)
#define SIOCSLINGER ('s' * 256 + 3)
#define SIOCSPGRP   ('s' * 256 + 8)
#endif
#endif
