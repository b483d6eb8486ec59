/* Standard I/O.  UCB_STDIO tells programs that _flag is a whole word. */
#define UCB_STDIO 1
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

/* The bits of _flag that say what kind of file is behind a stream. */
#define _IODISK 02000
#define _IOPIPE 01000
#define _IOTTY  0400
