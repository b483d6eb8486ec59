/* Waiting for children. */
#ifndef _Hwait
#define _Hwait

/* Which children to wait for, and how. */
#define WAIT_ANY    (-1)
#define WAIT_MYPGRP 0
#define WNOHANG     1
#define WUNTRACED   2

/* A status word.  w_S applies if its low byte is WSTOPPED, and w_T otherwise. */
#define WSTOPPED 0177
union wait {
	int w_status;
	struct {
		unsigned short w_Termsig : 7, w_Coredump : 1, w_Retcode : 8;
	} w_T;
	struct {
		unsigned short w_Stopval : 8, w_Stopsig : 8;
	} w_S;
};

#define w_coredump w_T.w_Coredump
#define w_retcode  w_T.w_Retcode
#define w_stopsig  w_S.w_Stopsig
#define w_stopval  w_S.w_Stopval
#define w_termsig  w_T.w_Termsig

/* Reading a union wait. */
#define WEXITSTATUS(st) ((st).w_retcode)
#define WIFEXITED(st)   ((st).w_stopval != WSTOPPED && (st).w_termsig == 0)
#define WIFSIGNALED(st) ((st).w_stopval != WSTOPPED && (st).w_termsig != 0)
#define WIFSTOPPED(st)  ((st).w_stopval == WSTOPPED)

/* Making a w_status. */
#define W_EXITCODE(code, signo) ((code) << 8 | (signo))
#define W_STOPCODE(signo)       ((signo) << 8 | WSTOPPED)
#endif
