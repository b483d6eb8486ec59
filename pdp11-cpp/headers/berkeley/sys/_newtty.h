/* The new terminal driver's extra characters, for TIOCGLTC. */
struct ltchars {
	char t_suspc, t_dsuspc;
	char t_rprntc, t_flushc;
	char t_werasc, t_lnextc;
};

/*
 * The first byte read from a pseudo-terminal in packet mode.  Where only eight
 * bytes of a name count, these would be one macro, so none is defined.
 */
#define TIOCPKT_DATA 0
#ifdef TIOCPKT_STOP
#undef TIOCPKT_DATA
#else
#define TIOCPKT_DOSTOP     040
#define TIOCPKT_FLUSHREAD  01
#define TIOCPKT_FLUSHWRITE 02
#define TIOCPKT_NOSTOP     020
#define TIOCPKT_START      010
#define TIOCPKT_STOP       04
#endif
