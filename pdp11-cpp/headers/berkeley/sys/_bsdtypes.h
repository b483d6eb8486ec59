/* The types that both Berkeley systems have. */
#include "_types.h"

typedef char bool_t;
typedef unsigned int memaddr;
typedef unsigned int size_t;
typedef unsigned short u_short;
typedef long ubadr_t;
