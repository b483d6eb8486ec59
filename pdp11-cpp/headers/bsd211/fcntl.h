/* Arguments for open, fcntl and flock. */
#ifndef _FCNTL_H_
#define _FCNTL_H_
#include <sys/types.h>

/* The direction of an open, under the mask O_ACCMODE. */
#define O_ACCMODE  03
#define O_RDONLY   0
#define O_RDWR     02
#define O_WRONLY   01

/* What else open should do. */
#define O_CREAT    01000
#define O_EXCL     04000
#define O_EXLOCK   040
#define O_NOCTTY   040000
#define O_SHLOCK   020
#define O_TRUNC    02000

/* Modes that stay with the open file. */
#define O_APPEND   010
#define O_ASYNC    0100
#define O_FSYNC    0200
#define O_NDELAY   04
#define O_NONBLOCK 04

/* Older names for the same bits. */
#define FAPPEND   O_APPEND
#define FASYNC    O_ASYNC
#define FCREAT    O_CREAT
#define FEXCL     O_EXCL
#define FEXLOCK   O_EXLOCK
#define FFSYNC    O_FSYNC
#define FNDELAY   O_NDELAY
#define FNONBLOCK O_NONBLOCK
#define FSHLOCK   O_SHLOCK
#define FTRUNC    O_TRUNC

/* The directions as separate bits, for TIOCFLUSH. */
#define FREAD  01
#define FWRITE 02

/* Requests for fcntl. */
#define F_DUPFD  0
#define F_GETFD  1
#define F_GETFL  3
#define F_GETOWN 5
#define F_SETFD  2
#define F_SETFL  4
#define F_SETOWN 6

/* The one bit that F_SETFD takes. */
#define FD_CLOEXEC 1

/* Requests for flock.  LOCK_NB can be added to another, so as not to wait. */
#define LOCK_EX 2
#define LOCK_NB 4
#define LOCK_SH 1
#define LOCK_UN 8
#endif
