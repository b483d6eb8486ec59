/* Standard I/O. */
#ifndef FILE
struct _iobuf {
	int _cnt;
	char *_ptr, *_base;
	int _bufsiz;
	short _flag;
	char _file;
};
extern struct _iobuf _iob[];

#include "_stdio.h"

#define BUFSIZ 1024

/* Bits of _flag: flush at each newline; the stream goes both ways. */
#define _IOLBF 0200
#define _IORW  0400

#define clearerr(fp) ((fp)->_flag &= ~(_IOEOF | _IOERR))

/*
 * Moving a byte through a stream's buffer.  _cnt is how many more it can give or
 * take, except that a line-buffered stream counts down from 0 as it fills.
 */
#ifndef lint
#define _UBYTE(val) ((int)(val) & 255)
#define getc(fp) \
	(--(fp)->_cnt >= 0 ? _UBYTE(*(fp)->_ptr++) : _filbuf(fp))
#define putc(ch, fp) \
	(--(fp)->_cnt >= 0 ? _UBYTE(*(fp)->_ptr++ = (ch)) \
	: !((fp)->_flag & _IOLBF) || -(fp)->_cnt >= (fp)->_bufsiz ? _flsbuf(_UBYTE(ch), fp) \
	: _UBYTE(*(fp)->_ptr = (ch)) == '\n' ? _flsbuf('\n', fp) \
	: _UBYTE(*(fp)->_ptr++))
#endif

char *gets();
FILE *popen();
#endif
