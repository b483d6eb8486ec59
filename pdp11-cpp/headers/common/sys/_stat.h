/* The bits of st_mode that every system has. */

/* What the owner may do. */
#define S_IEXEC  0100
#define S_IWRITE 0200
#define S_IREAD  0400

/* What running the file does. */
#define S_ISVTX 01000
#define S_ISGID 02000
#define S_ISUID 04000

/* Kinds of file, under the mask S_IFMT. */
#define S_IFCHR 020000
#define S_IFDIR 040000
#define S_IFBLK 060000
#define S_IFREG 0100000
#define S_IFMT  0170000
