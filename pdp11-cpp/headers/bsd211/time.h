/* Calendar time. */
#ifndef _Htime
#define _Htime
struct tm {
#include "_tm.h"
	long tm_gmtoff;		/* seconds ahead of GMT */
	char *tm_zone;
};

char *asctime(), *ctime();
struct tm *gmtime(), *localtime();
#endif
