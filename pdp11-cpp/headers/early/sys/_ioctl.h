/* The ioctl requests of the Seventh Edition that 2.9BSD kept: a letter, then a number. */
#include "_tchars.h"

/* Close on exec, or don't. */
#define FIOCLEX  ('f' * 256 + 1)
#define FIONCLEX ('f' * 256 + 2)

/* Read a terminal's settings. */
#define TIOCGETC ('t' * 256 + 18)
#define TIOCGETD ('t' * 256 + 0)
#define TIOCGETP ('t' * 256 + 8)
#define TIOCMODG ('t' * 256 + 3)

/* Change them. */
#define TIOCEXCL ('t' * 256 + 13)
#define TIOCHPCL ('t' * 256 + 2)
#define TIOCMODS ('t' * 256 + 4)
#define TIOCNXCL ('t' * 256 + 14)
#define TIOCSETC ('t' * 256 + 17)
#define TIOCSETD ('t' * 256 + 1)
#define TIOCSETN ('t' * 256 + 10)
#define TIOCSETP ('t' * 256 + 9)
