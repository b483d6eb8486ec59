/* Groups. */
#include "_grp.h"

struct group *getgrent(), *getgrgid(), *getgrnam();
