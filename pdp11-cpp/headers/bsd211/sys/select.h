/* Sets of descriptors, for select. */
#ifndef _SYS_SELECT_H_
#define _SYS_SELECT_H_
#include <sys/types.h>

#ifndef FD_SETSIZE
#define FD_SETSIZE 32
#endif

typedef long fd_mask;
typedef struct fd_set { fd_mask fds_bits[1]; } fd_set;
#define NFDBITS (NBBY * sizeof(fd_mask))

/* Where a descriptor is in a set. */
#define _FDWORD(fd, set) (set)->fds_bits[(fd) / NFDBITS]
#define _FDBIT(fd)       (1L << (fd) % NFDBITS)

#define FD_CLR(fd, set)   (_FDWORD(fd, set) &= ~_FDBIT(fd))
#define FD_ISSET(fd, set) (_FDWORD(fd, set) & _FDBIT(fd))
#define FD_SET(fd, set)   (_FDWORD(fd, set) |= _FDBIT(fd))
#define FD_ZERO(set)      bzero((char *)(set), sizeof *(set))

int pselect(), select();
#endif
