/* The start of an object file, with up to NOVL overlays. */
#ifndef _EXEC_
#define _EXEC_
#define NOVL 15
#include "_exec.h"
#include "_overlay.h"

struct xexec {
	struct exec e;
	struct ovlhdr o;
};
#endif
