/* Variable argument lists.  Arguments lie at rising addresses from va_alist. */
#ifndef _Hvarg
#define _Hvarg
typedef char *va_list;
#endif

#define va_dcl int va_alist;

#define va_arg(ap, type) ((type *)((ap) += sizeof(type)))[-1]
#define va_end(ap)
#define va_start(ap) (ap) = (char *)&va_alist
