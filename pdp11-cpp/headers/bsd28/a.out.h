/* Object files, with up to NOVL overlays. */
#ifndef NOVL
#define NOVL 7
#include "sys/_exec.h"
#include "sys/_overlay.h"
#include "_aout_ovl.h"
#include "_nlist.h"

/* A name of eight bytes has no terminator.  n_ovly says which overlay holds the symbol. */
struct nlist {
	char n_name[8];
	char n_type, n_ovly;
	unsigned n_value;
};

/* How printf should show an n_value. */
#define FORMAT "%06o"
#endif
