	/* The first members of struct tm.  Only tm_mday counts from 1; tm_year 0 is 1900. */
	int tm_sec, tm_min, tm_hour;
	int tm_mday, tm_mon, tm_year;
	int tm_wday, tm_yday;
	int tm_isdst;
