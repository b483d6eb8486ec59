/* Standard I/O. */
#define _NFILE 20

#ifndef FILE
struct _iobuf {
	char *_ptr;
	int _cnt;
	char *_base;
	char _flag, _file;
};
extern struct _iobuf _iob[_NFILE];
#endif

#include "_stdio.h"
#include "_putc.h"
