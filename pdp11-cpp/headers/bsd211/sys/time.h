/* The time of day, and interval timers. */
#ifndef _SYS_TIME_H_
#define _SYS_TIME_H_
#include <sys/types.h>
#include <time.h>

struct timeval {
	long tv_sec, tv_usec;
};

struct timespec {
	time_t tv_sec;
	long tv_nsec;
};

/* On pointers to struct timeval.  With <= or >=, timercmp looks only at the seconds. */
#define timerclear(tv) (tv)->tv_sec = (tv)->tv_usec = 0
#define timercmp(lhs, rhs, op) \
	((lhs)->tv_sec op (rhs)->tv_sec || \
		((lhs)->tv_sec == (rhs)->tv_sec && (lhs)->tv_usec op (rhs)->tv_usec))
#define timerisset(tv) ((tv)->tv_sec || (tv)->tv_usec)

/* A timer, and the clocks that it can run on. */
struct itimerval {
	struct timeval it_interval, it_value;
};
#define ITIMER_PROF    2
#define ITIMER_REAL    0
#define ITIMER_VIRTUAL 1

/* A timer as the kernel keeps it.  To an older compiler its members clash with those above. */
#ifndef _OLD_CC
struct k_itimerval {
	long it_interval, it_value;
};
#endif

/*
 * A zone, and whose rules for summer time it follows.  To an older compiler the tag
 * clashes with a member of struct timeb, so the header that comes first keeps the name.
 */
#ifndef _OLD_CC
struct timezone
#else
#ifdef _Htimeb
struct _timezone
#else
#define _TZTAG
struct timezone
#endif
#endif
{
	int tz_minuteswest, tz_dsttime;
};
#define DST_AUST 2
#define DST_CAN  6
#define DST_EET  5
#define DST_MET  4
#define DST_NONE 0
#define DST_USA  1
#define DST_WET  3

/* The system's clock rates, from sysctl.  tick is in microseconds. */
struct clockinfo {
	int hz, tick, stathz, profhz;
};
#endif
