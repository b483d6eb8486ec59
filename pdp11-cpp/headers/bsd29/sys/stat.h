/* What stat reports.  Needs <sys/types.h>. */
#include "_inode.h"

#define S_IFLNK  0120000
#define S_IFQUOT 0140000
