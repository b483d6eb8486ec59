/* The ranges of the integer types. */
#ifndef _LIMITS_H_
#define _LIMITS_H_

/* One byte.  A plain char is signed. */
#define CHAR_BIT  8
#define CHAR_MAX  127
#define CHAR_MIN  (-128)
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define UCHAR_MAX 255

/* One word.  In decimal, 32768 and above are long. */
#define INT_MAX    32767
#define INT_MIN    (-32767 - 1)
#define SHRT_MAX   32767
#define SHRT_MIN   (-32768)
#define SIZE_T_MAX UINT_MAX
#define SSIZE_MAX  INT_MAX
#define UINT_MAX   0177777
#define USHRT_MAX  65535

/* Two words. */
#define LONG_MAX  2147483647L
#define LONG_MIN  (-2147483647L - 1L)
#define ULONG_MAX 037777777777

/* Clock ticks in a second. */
#define CLK_TCK 60
#endif
