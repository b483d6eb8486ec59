/*
 * A file's status.  There is no guard: programs such as make include this inside
 * each function that needs it, and the structure goes out of scope between them.
 */
struct stat {
	dev_t st_dev;
	ino_t st_ino;
	unsigned short st_mode;
	short st_nlink, st_uid, st_gid;
	dev_t st_rdev;
	off_t st_size;
	time_t st_atime, st_mtime, st_ctime;
};

#include "_stat.h"

/* The kinds of file that mpx makes. */
#define S_IFMPB 070000
#define S_IFMPC 030000
