/* Error numbers.  A program declares errno itself. */
#include "_errno.h"

/* Files. */
#define ELOOP           36
#define ENAMETOOLONG    64
#define EQUOT           35

/* Calls that don't wait. */
#define EALREADY        39
#define EINPROGRESS     38
#define EWOULDBLOCK     37

/* Setting up a socket. */
#define EADDRINUSE      50
#define EADDRNOTAVAIL   51
#define EAFNOSUPPORT    49
#define ENOPROTOOPT     44
#define ENOTSOCK        40
#define EOPNOTSUPP      47
#define EPFNOSUPPORT    48
#define EPROTONOSUPPORT 45
#define EPROTOTYPE      43
#define ESOCKTNOSUPPORT 46

/* Connecting and sending. */
#define ECONNABORTED    55
#define ECONNREFUSED    63
#define ECONNRESET      56
#define EDESTADDRREQ    41
#define EHOSTDOWN       65
#define EHOSTUNREACH    66
#define EISCONN         58
#define EMSGSIZE        42
#define ENETDOWN        52
#define ENETRESET       54
#define ENETUNREACH     53
#define ENOBUFS         57
#define ENOTCONN        59
#define ESHUTDOWN       60
#define ETIMEDOUT       62
#define ETOOMANYREFS    61
