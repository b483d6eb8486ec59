/* What stat reports.  Needs <sys/types.h>. */
#include "_inode.h"
