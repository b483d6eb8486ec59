/* A directory entry as it lies on disk.  Needs <sys/types.h>. */
#ifndef DIRSIZ
#define DIRSIZ 14
#endif

#ifndef _Hdir
#define _Hdir
struct direct {
	ino_t d_ino;		/* 0 in a free slot */
	char d_name[DIRSIZ];	/* a full name has no terminator */
};
#endif
