/* The signals of job control. */
#define SIGCHLD 20
#define SIGCONT 19
#define SIGSTOP 17
#define SIGTSTP 18
#define SIGTTIN 21
#define SIGTTOU 22

/* A limit was passed. */
#define SIGXCPU 24
#define SIGXFSZ 25
