/* Signals.  Their numbers are below NSIG, and there are none for job control. */
#ifndef NSIG
#define NSIG 17
#include "_signal.h"

/* What signal returns on failure. */
#define BADSIG (int (*)())-1
#endif
