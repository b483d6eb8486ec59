/* The types that every system has. */
typedef char *caddr_t;
typedef long daddr_t;
typedef short dev_t;
typedef unsigned short ino_t;
typedef long off_t;
typedef long time_t;
