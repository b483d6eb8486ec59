/* One login, as /etc/utmp and /usr/adm/wtmp record it. */
#ifndef _Hutmp
#define _Hutmp
struct utmp {
	char ut_line[8], ut_name[8];
	long ut_time;
};
#endif
