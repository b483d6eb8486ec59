/* Symbols of an object file. */
#ifndef _NLIST_H_
#define _NLIST_H_
#include <sys/types.h>
#include "_nlist.h"

/* A union can't be initialised, so only <a.out.h> asks for the form that has one. */
struct nlist {
#ifndef _AOUT_INCLUDE_
	char *n_name, *n_filler;
#else
	union {
		char *n_name;
		off_t n_strx;	/* where the name is in the string table */
	} n_un;
#endif
	u_char n_type;
	char n_ovly;
	u_int n_value;
};

/* The Seventh Edition's layout.  To an older compiler its members clash with those above. */
#ifndef _OLD_CC
struct oldnlist {
	char n_name[8];
	int n_type;
	unsigned int n_value;
};
#endif

/* How printf should show an n_value. */
#define N_FORMAT "%06o"
#endif
