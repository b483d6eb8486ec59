/* Arguments for calls on files.  Needs <sys/types.h>. */
#include <fcntl.h>

#ifndef _SYS_FILE_H_
#define _SYS_FILE_H_

/* What access tests. */
#define F_OK 0
#define R_OK 4
#define W_OK 2
#define X_OK 1

/* Where lseek counts from: the current place, the start, the end. */
#define L_INCR 1
#define L_SET  0
#define L_XTND 2

/* An open file, for programs that read the kernel's table of them. */
struct file {
	int f_flag;
	char f_type;
	u_char f_count;
	short f_msgcount;
	union {
		caddr_t f_Data;
		struct socket *f_Socket;
	} f_un;
	off_t f_offset;
};
#endif
