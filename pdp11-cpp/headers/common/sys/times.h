/* Clock ticks used by a process and by its finished children.  Needs <sys/types.h>. */
#ifndef _Htimes
#define _Htimes
struct tms {
	time_t tms_utime, tms_stime;
	time_t tms_cutime, tms_cstime;
};
#endif
