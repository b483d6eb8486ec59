/* All of a terminal's special characters, and their usual values. */
#ifndef _TTYCHARS_
#define _TTYCHARS_
struct ttychars {
	char tc_erase, tc_kill;
	char tc_intrc, tc_quitc, tc_startc, tc_stopc, tc_eofc, tc_brkc;
	char tc_suspc, tc_dsuspc, tc_rprntc, tc_flushc, tc_werasc, tc_lnextc;
};

/* The control character for a letter, which is written bare. */
#define CTRL(key) ('key' & 31)

/* The value that turns a special character off, and a comparison that knows it. */
#define _POSIX_VDISABLE 0377
#define CCEQ(special, ch) ((ch) == (special) ? (special) != _POSIX_VDISABLE : 0)

#define CBRK    _POSIX_VDISABLE
#define CDSUSP  031
#define CEOF    04
#define CEOT    CEOF
#define CERASE  0177
#define CFLUSH  017
#define CINTR   03
#define CKILL   025
#define CLNEXT  026
#define CQUIT   034
#define CRPRNT  022
#define CSTART  021
#define CSTOP   023
#define CSUSP   032
#define CWERASE 027
#endif
