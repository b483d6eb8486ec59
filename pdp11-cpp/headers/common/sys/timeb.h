/* The time of day, from ftime.  Needs <sys/types.h>. */
#ifndef _Htimeb
#define _Htimeb
struct timeb {
	time_t time;
	unsigned short millitm;
#ifndef _TZTAG
	short timezone;		/* minutes behind GMT */
#else
	short _timezone;	/* 2.11BSD's <sys/time.h> has taken the name */
#endif
	short dstflag;		/* nonzero if the zone ever has summer time */
};
#endif
