/* The part of standard I/O that doesn't depend on the layout of a stream. */

#define EOF  (-1)
#define FILE struct _iobuf
#define NULL 0

#define stdin  (&_iob[0])
#define stdout (&_iob[1])
#define stderr (&_iob[2])

/* Bits of _flag: direction, then buffering, then status. */
#define _IOREAD  01
#define _IOWRT   02
#define _IOMYBUF 010
#define _IONBF   04
#define _IOSTRG  0100
#define _IOEOF   020
#define _IOERR   040

#define feof(fp)    (((fp)->_flag & _IOEOF) != 0)
#define ferror(fp)  (((fp)->_flag & _IOERR) != 0)
#define fileno(fp)  ((fp)->_file)
#define getchar()   getc(stdin)
#define putchar(ch) putc(ch, stdout)

char *fgets();
long ftell();
FILE *fdopen(), *fopen(), *freopen();
