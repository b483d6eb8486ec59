/*
 * Types that compilers before 2.11BSD's lack.  Define _OLD_CC for such a compiler:
 * each type gives way to one of the same size, so u_char and u_long are signed, and
 * the members that would clash in its one table of 8-byte names are renamed.
 */
#ifndef _OLD_CC
#define _UCHAR unsigned char
#define _ULONG unsigned long
#define _VOID  void
#define _VPTR  void *
#else
#define _UCHAR char
#define _ULONG long
#define _VOID  int
#define _VPTR  char *
#endif
