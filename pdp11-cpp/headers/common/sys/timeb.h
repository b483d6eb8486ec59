/* The time of day, from ftime.  Needs <sys/types.h>. */
#ifndef _Htimeb
#define _Htimeb
struct timeb {
	time_t time;
	unsigned short millitm;
	short timezone;		/* minutes behind GMT */
	short dstflag;		/* nonzero if the zone ever has summer time */
};
#endif
