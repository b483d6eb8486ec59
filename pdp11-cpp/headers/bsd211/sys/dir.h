/* Directories.  Needs <sys/types.h>. */
#ifndef _DIR_
#define _DIR_
#include "_cc.h"

#ifndef NULL
#define NULL 0
#endif

#ifndef MAXNAMLEN
#define MAXNAMLEN 63
#endif

/* On disk, entries vary in length and never cross a multiple of DIRBLKSIZ. */
#define DIRBLKSIZ 512
struct direct {
	ino_t d_ino;
	u_short d_reclen, d_namlen;
	char d_name[MAXNAMLEN + 1];
};

/* The least d_reclen for an entry: three words, the name and a NUL, in units of four. */
#undef DIRSIZ
#define DIRSIZ(ent) ((sizeof(struct direct) - (MAXNAMLEN + 1) + (ent)->d_namlen + 4) & ~3)

/* The two entries of an empty directory. */
struct dirtemplate {
	ino_t dot_ino;
	u_short dot_reclen, dot_namlen;
	char dot_name[2];
	ino_t dtdt_ino;
	u_short dtdt_rec, dotdot_namlen;
	char dtdt_name[6];
};
#define dotdot_ino    dtdt_ino
#define dotdot_name   dtdt_name
#define dotdot_reclen dtdt_rec

/* A directory being read. */
typedef struct _dirdesc {
	int dd_fd;
	long dd_loc, dd_size;
	char dd_buf[DIRBLKSIZ];
	struct direct dd_cur;
} DIR;

#define dirfd(dir)     ((dir)->dd_fd)
#define rewinddir(dir) seekdir((dir), 0L)

DIR *opendir();
long telldir();
struct direct *readdir();
_VOID closedir(), seekdir();
#endif
