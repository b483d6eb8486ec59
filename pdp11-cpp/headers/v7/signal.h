/* Signals.  Their numbers are below NSIG. */
#include "_signal.h"

#define NSIG 17
