/* What longjmp needs to resume at a setjmp.  An overlaid program saves one more word. */
#ifndef _Hjmp
#define _Hjmp
#ifndef C_OVERLAY
typedef int jmp_buf[3];
#else
typedef int jmp_buf[4];
#endif
#endif
