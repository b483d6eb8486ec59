/* Signals 1 to 15, which every system has. */

/* Sent from outside the process. */
#define SIGALRM 14
#define SIGHUP  1
#define SIGINT  2
#define SIGKILL 9
#define SIGPIPE 13
#define SIGQUIT 3
#define SIGTERM 15

/* Raised by an instruction. */
#define SIGBUS  10
#define SIGEMT  7
#define SIGFPE  8
#define SIGILL  4
#define SIGIOT  6
#define SIGSEGV 11
#define SIGSYS  12
#define SIGTRAP 5

/* Stand-ins for a handler: take the default action, or ignore the signal. */
#define SIG_DFL (int (*)())0
#define SIG_IGN (int (*)())1

int (*signal())();
