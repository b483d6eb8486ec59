/* Error numbers.  A program declares errno itself. */
#include "_errno.h"
