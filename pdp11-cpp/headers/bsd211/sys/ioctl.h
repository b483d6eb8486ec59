/* Terminal settings, and requests for ioctl. */
#ifndef _IOCTL_
#define _IOCTL_
#include <sys/ttychars.h>
#include "_newtty.h"
#include "_sgttyb.h"
#include "_speed.h"
#include "_tchars.h"

/* One more bit of sg_flags: write tabs as blanks. */
#define XTABS 02000

/*
 * A request is a long.  From the top it holds which way the argument is copied,
 * the argument's size, a letter and a number.  The letter is written bare.
 */
#ifndef _IO
#define IOC_IN       0x80000000
#define IOC_INOUT    (IOC_IN | IOC_OUT)
#define IOC_OUT      0x40000000
#define IOC_VOID     0x20000000
#define IOCPARM_MASK 255

#define _IOARG(type)            ((long)(sizeof(type) & IOCPARM_MASK) << 16)
#define _IO(key, num)           (IOC_VOID | 'key' << 8 | num)
#define _IOR(key, num, type)    (IOC_OUT | _IOARG(type) | 'key' << 8 | num)
#define _IOW(key, num, type)    (IOC_IN | _IOARG(type) | 'key' << 8 | num)
#define _IOWR(key, num, type)   (IOC_INOUT | _IOARG(type) | 'key' << 8 | num)
#endif

/* Any descriptor. */
#define FIOASYNC   _IOW(f, 125, int)
#define FIOCLEX    _IO(f, 1)
#define FIOGETOWN  _IOR(f, 123, int)
#define FIONBIO    _IOW(f, 126, int)
#define FIONCLEX   _IO(f, 2)
#define FIONREAD   _IOR(f, 127, long)
#define FIOSETOWN  _IOW(f, 124, int)

/* A terminal's settings. */
#define TIOCEXCL   _IO(t, 13)
#define TIOCGETC   _IOR(t, 18, struct tchars)
#define TIOCGETP   _IOR(t, 8, struct sgttyb)
#define TIOCGLTC   _IOR(t, 116, struct ltchars)
#define TIOCNXCL   _IO(t, 14)
#define TIOCSETC   _IOW(t, 17, struct tchars)
#define TIOCSETN   _IOW(t, 10, struct sgttyb)
#define TIOCSETP   _IOW(t, 9, struct sgttyb)
#define TIOCSLTC   _IOW(t, 117, struct ltchars)

/* Queued characters. */
#define TIOCFLUSH  _IOW(t, 16, int)
#define TIOCOUTQ   _IOR(t, 115, int)
#define TIOCSTART  _IO(t, 110)
#define TIOCSTI    _IOW(t, 114, char)
#define TIOCSTOP   _IO(t, 111)

/* Job control. */
#define TIOCGPGRP  _IOR(t, 119, int)
#define TIOCNOTTY  _IO(t, 113)
#define TIOCSPGRP  _IOW(t, 118, int)

/* Pseudo-terminals. */
#define TIOCPKT    _IOW(t, 112, int)
#define TIOCREMOTE _IOW(t, 105, int)
#define TIOCUCNTL  _IOW(t, 102, int)
#define UIOCCMD(num) _IO(u, num)

/* The line discipline, and its values. */
#define TIOCGETD   _IOR(t, 0, int)
#define TIOCSETD   _IOW(t, 1, int)

#define NETLDISC 1
#define NTTYDISC 2
#define OTTYDISC 0
#define SLIPDISC 4
#define TABLDISC 3

/* The size of the screen, under two sets of names. */
#define TIOCGWINSZ _IOR(t, 104, struct winsize)
#define TIOCSWINSZ _IOW(t, 103, struct winsize)
struct winsize {
	unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#define TIOCGSIZE TIOCGWINSZ
#define TIOCSSIZE TIOCSWINSZ
struct ttysize {
	unsigned short ts_lines, ts_cols, ts_xxx, ts_yyy;
};

/* The line and its modem, then the bit for each of the modem's wires. */
#define TIOCCBRK   _IO(t, 122)
#define TIOCCDTR   _IO(t, 120)
#define TIOCHPCL   _IO(t, 2)
#define TIOCMBIC   _IOW(t, 107, int)
#define TIOCMBIS   _IOW(t, 108, int)
#define TIOCMGET   _IOR(t, 106, int)
#define TIOCMODG   _IOR(t, 3, int)
#define TIOCMODS   _IOW(t, 4, int)
#define TIOCMSET   _IOW(t, 109, int)
#define TIOCSBRK   _IO(t, 123)
#define TIOCSDTR   _IO(t, 121)

#define TIOCM_CAR 0100
#define TIOCM_CD  TIOCM_CAR
#define TIOCM_CTS 040
#define TIOCM_DSR 0400
#define TIOCM_DTR 02
#define TIOCM_LE  01
#define TIOCM_RI  TIOCM_RNG
#define TIOCM_RNG 0200
#define TIOCM_RTS 04
#define TIOCM_SR  020
#define TIOCM_ST  010

/* The local mode word, and its bits. */
#define TIOCLBIC   _IOW(t, 126, int)
#define TIOCLBIS   _IOW(t, 127, int)
#define TIOCLGET   _IOR(t, 124, int)
#define TIOCLSET   _IOW(t, 125, int)

#define LCRTBS  01
#define LCRTERA 04
#define LCRTKIL 02000
#define LCTLECH 010000
#define LDECCTQ 040000
#define LFLUSHO 0200
#define LLITOUT 040
#define LMDMBUF 020
#define LNOFLSH ((int)(NOFLSH >> 16))
#define LNOHANG 0400
#define LPASS8  04000
#define LPENDIN 020000
#define LPRTERA 02
#define LRTSCTS 01000
#define LTOSTOP 0100

/* The same bits in a long whose low word is sg_flags. */
#define CRTBS  0x00010000
#define CRTERA 0x00040000
#define CRTKIL 0x04000000
#define CTLECH 0x10000000
#define DECCTQ 0x40000000
#define FLUSHO 0x00800000
#define LITOUT 0x00200000
#define MDMBUF 0x00100000
#define NOFLSH 0x80000000
#define NOHANG 0x01000000
#define PASS8  0x08000000
#define PENDIN 0x20000000
#define PRTERA 0x00020000
#define RTSCTS 0x02000000
#define TOSTOP 0x00400000

/* Sockets. */
#define SIOCATMARK _IOR(s, 7, int)
#define SIOCGHIWAT _IOR(s, 1, int)
#define SIOCGLOWAT _IOR(s, 3, int)
#define SIOCGPGRP  _IOR(s, 9, int)
#define SIOCSHIWAT _IOW(s, 0, int)
#define SIOCSLOWAT _IOW(s, 2, int)
#define SIOCSPGRP  _IOW(s, 8, int)

/* Routes and interfaces.  Their structures are in the network's own headers. */
#define SIOCADDRT      _IOW(r, 10, struct rtentry)
#define SIOCDARP       _IOW(i, 32, struct arpreq)
#define SIOCDELRT      _IOW(r, 11, struct rtentry)
#define SIOCGARP       _IOWR(i, 31, struct arpreq)
#define SIOCGIFADDR    _IOWR(i, 13, struct ifreq)
#define SIOCGIFBRDADDR _IOWR(i, 18, struct ifreq)
#define SIOCGIFCONF    _IOWR(i, 20, struct ifconf)
#define SIOCGIFDSTADDR _IOWR(i, 15, struct ifreq)
#define SIOCGIFFLAGS   _IOWR(i, 17, struct ifreq)
#define SIOCGIFMETRIC  _IOWR(i, 23, struct ifreq)
#define SIOCGIFNETMASK _IOWR(i, 21, struct ifreq)
#define SIOCSARP       _IOW(i, 30, struct arpreq)
#define SIOCSIFADDR    _IOW(i, 12, struct ifreq)
#define SIOCSIFBRDADDR _IOW(i, 19, struct ifreq)
#define SIOCSIFDSTADDR _IOW(i, 14, struct ifreq)
#define SIOCSIFFLAGS   _IOW(i, 16, struct ifreq)
#define SIOCSIFMETRIC  _IOW(i, 24, struct ifreq)
#define SIOCSIFNETMASK _IOW(i, 22, struct ifreq)
#endif
