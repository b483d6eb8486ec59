/*
 * Three types that compilers before 2.11BSD's lack.  By default each is replaced
 * with a type of the same size, so u_char and u_long are signed.  Define
 * _BSD211_CC for a compiler that has them, and that gives each structure its own
 * member names, of any length.
 */
#ifdef _BSD211_CC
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
