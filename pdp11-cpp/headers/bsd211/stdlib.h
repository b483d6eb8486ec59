/* General library routines. */
#ifndef _STDLIB_H_
#define _STDLIB_H_
#include "sys/_cc.h"

#ifndef NULL
#define NULL 0
#endif

/* Memory. */
_VPTR alloca();
_VPTR calloc();
_VPTR malloc();
_VPTR realloc();
_VOID free();

/* Numbers. */
double atof(), strtod();
int abs(), atoi();
long atol(), strtol();
_ULONG strtoul();

#define RAND_MAX 32767
char *setstate();
int rand();
long random();
_VOID qsort(), srand(), srandom();

/* Arguments and the environment. */
extern char *optarg, *suboptarg;
extern int opterr, optind, optopt;
char *getenv();
int getopt(), getsubopt(), putenv(), setenv();
_VOID unsetenv();

/* The process and the system. */
#define EXIT_FAILURE 1
#define EXIT_SUCCESS 0
char *devname();
int atexit(), daemon(), getloadavg(), system();
_VOID abort(), exit();
#endif
