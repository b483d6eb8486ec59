/* A terminal's basic settings, for gtty, stty and TIOCGETP. */
#ifndef _SGTTYB_
#define _SGTTYB_
struct sgttyb {
	char sg_ispeed, sg_ospeed;
	char sg_erase, sg_kill;
	short sg_flags;
};
#endif

/* Bits of sg_flags: how input is delivered, then parity. */
#define CBREAK 02
#define CRMOD  020
#define ECHO   010
#define RAW    040
#define TANDEM 01

#define ANYP   0300
#define EVENP  0200
#define ODDP   0100
