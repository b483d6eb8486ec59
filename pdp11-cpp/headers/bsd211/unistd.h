/* System calls and their kin.  Most that return int need no declaration. */
#ifndef _UNISTD_H_
#define _UNISTD_H_
#include <sys/types.h>
#include "sys/_cc.h"

#ifndef NULL
#define NULL 0
#endif

/* Files. */
#define STDERR_FILENO 2
#define STDIN_FILENO  0
#define STDOUT_FILENO 1
char *getwd(), *mktemp(), *ttyname();
int access();
off_t lseek();
ssize_t read(), write();
_VOID sync();

/* Processes. */
char *brk(), *sbrk();
pid_t fork(), getpgrp(), getpid(), getppid(), vfork();
_VOID _exit();

/* Signals and timers. */
extern char *sys_siglist[];
unsigned int alarm(), sleep(), ualarm();
_VOID psignal(), usleep();

/* Users and the host. */
char *crypt(), *getlogin(), *getpass(), *getusershell();
gid_t getegid(), getgid();
int sethostid();
long gethostid();
uid_t geteuid(), getuid();
_VOID endusershell(), setusershell();

/* Options and patterns. */
extern char *optarg;
extern int opterr, optind, optopt;
char *re_comp();
#endif
