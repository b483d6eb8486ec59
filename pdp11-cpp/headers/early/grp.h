/* Groups.  A program declares getgrent and its kin itself. */
#include "_grp.h"
