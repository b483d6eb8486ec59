/* Standard I/O. */
#define _NFILE 20

#ifndef FILE
struct _iobuf {
	char *_ptr;
	int _cnt;
	char *_base;
	short _flag;
	char _file;
};
extern struct _iobuf _iob[_NFILE];
#endif

#include "_stdio.h"
#include "_putc.h"

/* The library can flush at each newline, and this bit of _flag asks it to. */
#define UCB_LINEBUF
#define _IOLBF 0400
