/* Error numbers.  None is above ELAST. */
#include "_errno.h"

#define ELAST 81

extern int errno;

/* Files. */
#define EFTYPE          79
#define ELOOP           62
#define ENAMETOOLONG    63
#define ENOTEMPTY       66

/* Limits. */
#define EDQUOT          69
#define ENOLCK          77
#define ENOSYS          78
#define EPROCLIM        67
#define EUSERS          68

/* Calls that don't wait. */
#define EALREADY        37
#define EDEADLK         EWOULDBLOCK
#define EINPROGRESS     36
#define EWOULDBLOCK     35

/* Setting up a socket. */
#define EADDRINUSE      48
#define EADDRNOTAVAIL   49
#define EAFNOSUPPORT    47
#define ENOPROTOOPT     42
#define ENOTSOCK        38
#define EOPNOTSUPP      45
#define EPFNOSUPPORT    46
#define EPROTONOSUPPORT 43
#define EPROTOTYPE      41
#define ESOCKTNOSUPPORT 44

/* Connecting and sending. */
#define ECONNABORTED    53
#define ECONNREFUSED    61
#define ECONNRESET      54
#define EDESTADDRREQ    39
#define EHOSTDOWN       64
#define EHOSTUNREACH    65
#define EISCONN         56
#define EMSGSIZE        40
#define ENETDOWN        50
#define ENETRESET       52
#define ENETUNREACH     51
#define ENOBUFS         55
#define ENOTCONN        57
#define ESHUTDOWN       58
#define ETIMEDOUT       60
#define ETOOMANYREFS    59

/* Remote files and procedures. */
#define EAUTH           80
#define EBADRPC         72
#define ENEEDAUTH       81
#define EPROCUNAVAIL    76
#define EPROGMISMATCH   75
#define EPROGUNAVAIL    74
#define EREMOTE         71
#define ERPCMISMATCH    73
#define ESTALE          70
