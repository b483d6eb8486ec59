/* Error numbers 1 to 34, which every system has. */

/* Names and permissions. */
#define EACCES  13
#define EEXIST  17
#define EISDIR  21
#define EMLINK  31
#define ENOENT  2
#define ENOTDIR 20
#define EPERM   1
#define EROFS   30
#define ETXTBSY 26
#define EXDEV   18

/* Open files. */
#define EBADF   9
#define EFBIG   27
#define EMFILE  24
#define ENFILE  23
#define ENOSPC  28
#define EPIPE   32
#define ESPIPE  29

/* Devices. */
#define EBUSY   16
#define EIO     5
#define ENODEV  19
#define ENOTBLK 15
#define ENOTTY  25
#define ENXIO   6

/* Processes. */
#define E2BIG   7
#define EAGAIN  11
#define ECHILD  10
#define EINTR   4
#define ENOEXEC 8
#define ENOMEM  12
#define ESRCH   3

/* Arguments and results. */
#define EDOM    33
#define EFAULT  14
#define EINVAL  22
#define ERANGE  34
