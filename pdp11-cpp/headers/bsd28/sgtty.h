/* Terminal settings and ioctl requests. */
#ifndef _IOCTL_
#include <sys/ioctl.h>
#endif
#include "_sgtty.h"
