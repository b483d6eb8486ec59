/* Error numbers.  A program declares errno itself. */
#include "_errno.h"

/* A disk quota was passed. */
#define EQUOT 35
