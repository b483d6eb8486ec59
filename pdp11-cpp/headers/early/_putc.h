/* Moving a byte through a stream's buffer.  _cnt is how many more it can give or take. */
#define getc(fp) \
	(--(fp)->_cnt >= 0 ? *(fp)->_ptr++ & 255 : _filbuf(fp))
#define putc(ch, fp) \
	(--(fp)->_cnt >= 0 ? (int)(*(fp)->_ptr++ = (unsigned)(ch)) : _flsbuf((unsigned)(ch), fp))

#define BUFSIZ 512

/* The bit of _flag for a stream that goes both ways. */
#define _IORW 0200
