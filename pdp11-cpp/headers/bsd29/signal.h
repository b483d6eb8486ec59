/* Signals.  Their numbers are below NSIG.  MENLO_JCL and UCB_NET each add some. */
#ifndef NSIG
#include "_signal.h"

/* What signal returns on failure. */
#define BADSIG (int (*)())-1

#ifdef UCB_NET
#define SIGURG 16
#endif

#ifndef MENLO_JCL
#define NSIG 17
#else
#define NSIG 32
#include "_jobs.h"

/* Input has arrived at a terminal in LINTRUP mode. */
#define SIGTINT 23

/* A stand-in for a handler: keep the signal pending. */
#define SIG_HOLD (int (*)())3

/* An odd handler address asks for the signal to be held while the handler runs. */
#define DEFERSIG(fn)   (int (*)())((int)(fn) | 1)
#define SIGISDEFER(fn) (((int)(fn) & 1) != 0)
#define SIGUNDEFER(fn) (int (*)())((int)(fn) & ~1)

/* The first argument of sigsys: two requests above a signal's number. */
#define SIGDORTI   01000
#define SIGDOPAUSE 0400
#define SIGNUMMASK 0377
#endif
#endif
