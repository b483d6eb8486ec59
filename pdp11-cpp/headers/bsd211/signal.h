/* Signals.  Their numbers are below NSIG. */
#ifndef NSIG
#define NSIG 32
#include "sys/_cc.h"
#include "_signal.h"
#include "_jobs.h"

/* Events that a process can ask to hear of. */
#define SIGIO     23
#define SIGPROF   27
#define SIGURG    16
#define SIGUSR1   30
#define SIGUSR2   31
#define SIGVTALRM 26
#define SIGWINCH  28

/* Other systems' names. */
#define SIGABRT SIGIOT
#define SIGCLD  SIGCHLD

/* A handler, and what signal returns on failure. */
typedef int (*sig_t)();
#define BADSIG  SIG_ERR
#define SIG_ERR (int (*)())-1

/* Sets of signals.  Bit 0 is signal 1. */
typedef _ULONG sigset_t;
#define sigmask(sig) (1L << ((sig) - 1))

#define sigaddset(sp, sig)   (*(sp) |= sigmask(sig), 0)
#define sigdelset(sp, sig)   (*(sp) &= ~sigmask(sig), 0)
#define sigemptyset(sp)      (*(sp) = (sigset_t)0, 0)
#define sigfillset(sp)       (*(sp) = ~(sigset_t)0, 0)
#define sigismember(sp, sig) ((*(sp) & sigmask(sig)) != 0)

/* What sigprocmask does with a set. */
#define SIG_BLOCK   1
#define SIG_SETMASK 3
#define SIG_UNBLOCK 2

extern long sigblock(), sigsetmask();

/* How to handle a signal: the POSIX form, then 4.3BSD's. */
struct sigaction {
	int (*sa_handler)();
	sigset_t sa_mask;
	int sa_flags;
};
#define SA_DISABLE   04
#define SA_NOCLDSTOP 010
#define SA_ONSTACK   01
#define SA_RESTART   02

struct sigvec {
	int (*sv_handler)();
	long sv_mask;
	int sv_flags;
};
#define sv_onstack   sv_flags
#define SV_INTERRUPT 02
#define SV_ONSTACK   01

/* A separate stack for handlers, in the same two forms. */
struct sigaltstack {
	char *ss_base;
	int ss_size, ss_flags;
};
#define MINSIGSTKSZ 128
#define SIGSTKSZ    512

struct sigstack {
	char *ss_sp;
	int ss_onstack;
};

/* A handler's third argument points to the state that it interrupted. */
struct sigcontext {
	int sc_onstack;
	long sc_mask;
	int sc_sp, sc_fp, sc_r1, sc_r0, sc_pc, sc_ps;
	int sc_ovno;
};

/* Its second argument says more about SIGILL or SIGFPE. */
#define ILL_PRIVIN_FAULT 1
#define ILL_RESAD_FAULT  0
#define ILL_RESOP_FAULT  2

#define FPE_CRAZY        11
#define FPE_DECOVF_TRAP  6
#define FPE_FLTDIV_TRAP  4
#define FPE_FLTOVF_TRAP  3
#define FPE_FLTUND_TRAP  5
#define FPE_INTDIV_TRAP  2
#define FPE_INTOVF_TRAP  1
#define FPE_MAINT_TRAP   14
#define FPE_OPCODE_TRAP  12
#define FPE_OPERAND_TRAP 13
#define FPE_SUBRNG_TRAP  7

/* Where only eight bytes of a name count, these would replace three of those. */
#ifndef FPE_FLTDIV_FAULT
#define FPE_FLTDIV_FAULT 9
#define FPE_FLTOVF_FAULT 8
#define FPE_FLTUND_FAULT 10
#endif
#endif
