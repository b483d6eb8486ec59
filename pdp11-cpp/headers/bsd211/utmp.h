/* One login, as the two files below record it. */
#ifndef _Hutmp
#define _Hutmp
#define UT_HOSTSIZE 16
#define UT_LINESIZE 8
#define UT_NAMESIZE 15

struct utmp {
	char ut_line[UT_LINESIZE], ut_name[UT_NAMESIZE], ut_host[UT_HOSTSIZE];
	long ut_time;
};

#define _PATH_UTMP "/var/run/utmp"
#define _PATH_WTMP "/usr/adm/wtmp"
#endif
