/* A file's status, with the kinds of file that mpx makes. */
#ifndef _Hstat
#define _Hstat
struct stat {
	dev_t st_dev;
	ino_t st_ino;
	unsigned short st_mode;
	short st_nlink, st_uid, st_gid;
	dev_t st_rdev;
	off_t st_size;
	time_t st_atime, st_mtime, st_ctime;
};
#endif

#include "_stat.h"

#define S_IFMPB 070000
#define S_IFMPC 030000
