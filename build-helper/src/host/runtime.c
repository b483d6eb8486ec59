/*
 * The parts of the PDP-11's C library that the host's lacks, or does another way.
 *
 * Three things come before this text: GUEST(name), the name by which the guest knows a routine;
 * SYSTEM, which is 29, 210 or 211 for those BSDs and otherwise 7; and the guest's struct _iobuf.
 */
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Two builds in one program may each bring a copy. */
#define SHARED __attribute__((weak))

SHARED int *GUEST(errno)(void) { return &errno; }

/* The classes of <ctype.h>. The first slot is EOF's, and the upper half has no class. */
enum { UPPER = 01, LOWER = 02, DIGIT = 04, SPACE = 010, PUNCT = 020, CONTROL = 040, HEX = 0100 };
#define RANGE(first, last) [1 + (first) ... 1 + (last)]
SHARED char GUEST(_ctype_)[257] = {
	RANGE(0, 037) = CONTROL, RANGE(0177, 0177) = CONTROL, RANGE('!', '~') = PUNCT,
	RANGE('\t', '\r') = SPACE | (SYSTEM >= 210 ? CONTROL : 0),
	RANGE(' ', ' ') = SPACE | (SYSTEM >= 210 ? 0200 : SYSTEM == 29 ? PUNCT : 0),
	RANGE('0', '9') = DIGIT, RANGE('A', 'Z') = UPPER, RANGE('a', 'z') = LOWER,
	RANGE('A', 'F') = UPPER | HEX, RANGE('a', 'f') = LOWER | HEX,
};

/* A guest's jmp_buf holds the address of the host's. */
SHARED void *GUEST(mark)(void *guest, void *host)
{
	memcpy(guest, &host, sizeof host);
	return host;
}

SHARED int GUEST(longjmp)(void *guest, int value)
{
	jmp_buf *host;
	memcpy(&host, guest, sizeof host);
	_longjmp(*host, value);
}

SHARED int GUEST(_longjmp)(void *guest, int value) { return GUEST(longjmp)(guest, value); }

static unsigned seed = 1;
SHARED int GUEST(srand)(unsigned value) { seed = value; return 0; }
SHARED int GUEST(rand)(void) { return (seed = seed * 1103515245 + 12345) >> 16 & 077777; }

SHARED int GUEST(open)(char *path, int flags, int mode)
{
	int more = (flags & 04 ? O_NONBLOCK : 0) | (flags & 010 ? O_APPEND : 0)
		| (flags & 01000 ? O_CREAT : 0) | (flags & 02000 ? O_TRUNC : 0)
		| (flags & 04000 ? O_EXCL : 0);
	return open(path, (flags & 3) | (SYSTEM >= 210 ? more : 0), mode);
}

/* Gives the values of a struct stat to a routine in the guest's file, which knows its layout. */
static int listed(int result, struct stat *s, long *to)
{
	long values[] = {
		s->st_dev, s->st_ino, s->st_mode, s->st_nlink, s->st_uid, s->st_gid, s->st_rdev,
		s->st_size, s->st_atime, s->st_mtime, s->st_ctime, s->st_blksize, s->st_blocks, 0,
	};
	memcpy(to, values, sizeof values);
	return result;
}

SHARED int GUEST(stat)(char *path, long *to) { struct stat s = {0}; return listed(stat(path, &s), &s, to); }
SHARED int GUEST(lstat)(char *path, long *to) { struct stat s = {0}; return listed(lstat(path, &s), &s, to); }
SHARED int GUEST(fstat)(int file, long *to) { struct stat s = {0}; return listed(fstat(file, &s), &s, to); }

/* The host's signal for each of the guest's. One that the host lacks is -1. */
enum { SIGNALS = SYSTEM == 7 ? 17 : 32 };
static int host_signals[32] = {
	0, SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, -1, SIGFPE, SIGKILL, SIGBUS, SIGSEGV,
	SIGSYS, SIGPIPE, SIGALRM, SIGTERM, SYSTEM >= 210 ? SIGURG : SIGUSR1, SIGSTOP, SIGTSTP, SIGCONT,
	SIGCHLD, SIGTTIN, SIGTTOU, SIGIO, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGWINCH, -1,
	SYSTEM >= 210 ? SIGUSR1 : -1, SIGUSR2,
};
typedef int (*Handler)();
static Handler handlers[SIGNALS];

/* Before 2.10BSD, the default action returns once a handler has been called. */
static int is_caught_once(int number) { return SYSTEM < 210 && number != 4 && number != 5; }

static void deliver(int host_signal)
{
	int number = 1;
	while (host_signals[number] != host_signal)
		number++;
	handlers[number](number);
}

/* The handlers 0 and 1 are the default action, and to ignore the signal. */
SHARED Handler GUEST(signal)(unsigned number, Handler handler)
{
	struct sigaction action = {0};
	Handler old;
	int code = (unsigned)(long)handler;
	if (number == 0 || number >= SIGNALS || number == 9) {
		errno = EINVAL;
		return (Handler)-1;
	}
	old = handlers[number];
	handlers[number] = code == 0 || code == 1 ? (Handler)(long)code : handler;
	action.sa_handler = code == 0 ? SIG_DFL : code == 1 ? SIG_IGN : deliver;
	action.sa_flags = SA_NODEFER | (is_caught_once(number) && code != 1 ? SA_RESETHAND : 0)
		| (SYSTEM >= 210 ? SA_RESTART : 0);
	if (host_signals[number] > 0)
		sigaction(host_signals[number], &action, NULL);
	return old;
}

SHARED int GUEST(kill)(int process, unsigned number)
{
	return kill(process, number < SIGNALS ? host_signals[number] : -1);
}

/*
 * Each of the guest's streams stands for one of the host's. Its own buffer is always empty, so that
 * getc and putc call _filbuf and _flsbuf for every byte.
 */
enum { STREAMS = 64, READ = 01, WRITE = 02, AT_END = 020, FAILED = 040 };
typedef struct _iobuf Stream;
SHARED Stream GUEST(_iob)[STREAMS] = {
	{ ._flag = READ }, { ._flag = WRITE, ._file = 1 }, { ._flag = WRITE, ._file = 2 },
};
static FILE *opened[STREAMS];

static FILE *host(Stream *stream)
{
	int slot = stream - GUEST(_iob);
	stream->_cnt = 0;
	return opened[slot] ? opened[slot] : slot == 0 ? stdin : slot == 1 ? stdout : stderr;
}

/* Brings the flags that feof and ferror read up to date, and passes a result on. */
static long noted(Stream *stream, long result)
{
	stream->_flag &= ~(AT_END | FAILED);
	stream->_flag |= (feof(host(stream)) ? AT_END : 0) | (ferror(host(stream)) ? FAILED : 0);
	return result;
}

static Stream *adopt(FILE *file, char *mode)
{
	int slot;
	for (slot = 0; file && slot < STREAMS; slot++) {
		Stream *stream = &GUEST(_iob)[slot];
		if (stream->_flag == 0) {
			opened[slot] = file;
			stream->_flag = *mode == 'r' ? READ : WRITE;
			stream->_file = fileno(file);
			return stream;
		}
	}
	if (file)
		fclose(file);
	return NULL;
}

SHARED Stream *GUEST(fopen)(char *path, char *mode) { return adopt(fopen(path, mode), mode); }
SHARED Stream *GUEST(fdopen)(int file, char *mode) { return adopt(fdopen(file, mode), mode); }

SHARED Stream *GUEST(freopen)(char *path, char *mode, Stream *s)
{
	s->_flag = *mode == 'r' ? READ : WRITE;
	return freopen(path, mode, host(s)) ? s : NULL;
}

/* The standard streams are the Rust program's too, so they stay open. */
SHARED int GUEST(fclose)(Stream *s)
{
	FILE *file = host(s);
	if (!opened[s - GUEST(_iob)])
		return fflush(file);
	opened[s - GUEST(_iob)] = NULL;
	s->_flag = 0;
	return fclose(file);
}

SHARED int GUEST(_filbuf)(Stream *s) { return noted(s, getc(host(s))); }
SHARED int GUEST(_flsbuf)(int byte, Stream *s) { return noted(s, putc(byte, host(s))); }
SHARED int GUEST(fgetc)(Stream *s) { return GUEST(_filbuf)(s); }
SHARED int GUEST(fputc)(int byte, Stream *s) { return GUEST(_flsbuf)(byte, s); }
SHARED int GUEST(ungetc)(int byte, Stream *s) { return noted(s, ungetc(byte, host(s))); }
SHARED int GUEST(fputs)(char *text, Stream *s) { return noted(s, fputs(text, host(s))); }
SHARED int GUEST(fflush)(Stream *s) { return noted(s, fflush(host(s))); }
SHARED int GUEST(fseek)(Stream *s, long to, int from) { return noted(s, fseek(host(s), to, from)); }
SHARED long GUEST(ftell)(Stream *s) { return ftell(host(s)); }
SHARED int GUEST(rewind)(Stream *s) { rewind(host(s)); return noted(s, 0); }
SHARED int GUEST(clearerr)(Stream *s) { clearerr(host(s)); return noted(s, 0); }
SHARED int GUEST(setbuf)(Stream *s, char *buffer) { return buffer ? 0 : setvbuf(host(s), NULL, _IONBF, 0); }

SHARED int GUEST(fread)(char *to, unsigned size, unsigned count, Stream *s)
{
	return noted(s, fread(to, size, count, host(s)));
}

SHARED int GUEST(fwrite)(char *from, unsigned size, unsigned count, Stream *s)
{
	return noted(s, fwrite(from, size, count, host(s)));
}

SHARED char *GUEST(fgets)(char *line, int size, Stream *s)
{
	return noted(s, fgets(line, size, host(s)) != NULL) ? line : NULL;
}

SHARED char *GUEST(gets)(char *line)
{
	char *end = line;
	int byte;
	while ((byte = GUEST(_filbuf)(GUEST(_iob))) != '\n' && byte != EOF)
		*end++ = byte;
	if (byte == EOF && end == line)
		return NULL;
	*end = 0;
	return line;
}

/* Respells the conversions in `capitals`, which mean a long or a double, for the host. */
static char *respelled(char *to, char *format, char *capitals)
{
	char *start = to;
	while ((*to++ = *format) != 0) {
		if (*format++ != '%')
			continue;
		while (*format && strchr("0123456789-+ #.*", *format))
			*to++ = *format++;
		if (*format && strchr(capitals, *format)) {
			*to++ = 'l';
			*to++ = *format++ | 040;
		} else if (*format)
			*to++ = *format++;
	}
	return start;
}

#define PRINTED (SYSTEM >= 210 ? "DOU" : "DOUX")
#define SCANNED "DOXEF"

/* The body of a routine with a format. The call sees that as `spelled`, and the rest as `list`. */
#define FORMATTED(capitals, call) \
	char spelled[2 * strlen(format) + 1]; \
	va_list list; \
	int result; \
	respelled(spelled, format, capitals); \
	va_start(list, format); \
	result = call; \
	va_end(list)

SHARED int GUEST(printf)(char *format, ...)
{
	FORMATTED(PRINTED, vprintf(spelled, list));
	return SYSTEM == 211 ? result : -(result < 0);
}

SHARED int GUEST(fprintf)(Stream *s, char *format, ...)
{
	FORMATTED(PRINTED, noted(s, vfprintf(host(s), spelled, list)));
	return SYSTEM == 211 ? result : -(result < 0);
}

/* Only 2.11BSD's gives a count. The others give the buffer. */
SHARED long GUEST(sprintf)(char *buffer, char *format, ...)
{
	FORMATTED(PRINTED, vsprintf(buffer, spelled, list));
	return SYSTEM == 211 ? result : (long)buffer;
}

SHARED int GUEST(scanf)(char *format, ...)
{
	FORMATTED(SCANNED, noted(GUEST(_iob), vscanf(spelled, list)));
	return result;
}

SHARED int GUEST(fscanf)(Stream *s, char *format, ...)
{
	FORMATTED(SCANNED, noted(s, vfscanf(host(s), spelled, list)));
	return result;
}

SHARED int GUEST(sscanf)(char *text, char *format, ...)
{
	FORMATTED(SCANNED, vsscanf(text, spelled, list));
	return result;
}
