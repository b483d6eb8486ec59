/* What longjmp needs to resume at a setjmp. */
#ifndef _Hjmp
#define _Hjmp
typedef int jmp_buf[10];
#endif
