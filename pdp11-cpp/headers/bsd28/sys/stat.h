/* What stat reports.  Needs <sys/types.h>.  There are no symbolic links. */
#include "_inode.h"

#ifdef UCB_QUOTAS
#define S_IFQUOT 0140000
#endif
