/* What stat reports.  Needs <sys/types.h>. */
#ifndef _STAT_H_
#define _STAT_H_
#include "_stat.h"

/* An older compiler reads eight bytes of a name, which would make the spares one member. */
#ifndef _OLD_CC
#define _SPARE(full, brief) full
#else
#define _SPARE(full, brief) brief
#endif

struct stat {
	dev_t st_dev;
	ino_t st_ino;
	unsigned short st_mode;
	short st_nlink;
	uid_t st_uid;
	gid_t st_gid;
	dev_t st_rdev;
	off_t st_size;
	time_t st_atime;
	int st_spare1;
	time_t st_mtime;
	int _SPARE(st_spare2, st_2spare);
	time_t st_ctime;
	int _SPARE(st_spare3, st_3spare);
	long st_blksize, st_blocks;
	u_short st_flags;
	u_short _SPARE(st_spare4, st_4spare)[3];
};
#undef _SPARE

/* More kinds of file, and tests on an st_mode. */
#define S_IFIFO  010000
#define S_IFLNK  0120000
#define S_IFSOCK 0140000

#define S_ISBLK(mode) (((mode) & S_IFMT) == S_IFBLK)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)

/* Permissions, by their POSIX names. */
#define S_IRUSR 0400
#define S_IRGRP 040
#define S_IROTH 04
#define S_IWUSR 0200
#define S_IWGRP 020
#define S_IWOTH 02
#define S_IXUSR 0100
#define S_IXGRP 010
#define S_IXOTH 01
#define S_IRWXU 0700
#define S_IRWXG 070
#define S_IRWXO 07

/* Bits of st_flags.  The high byte is the superuser's, the low byte the owner's. */
#define SF_APPEND    02000
#define SF_ARCHIVED  0400
#define SF_IMMUTABLE 01000
#define SF_SETTABLE  0177400
#define UF_APPEND    04
#define UF_IMMUTABLE 02
#define UF_NODUMP    01
#define UF_SETTABLE  0377
#endif
