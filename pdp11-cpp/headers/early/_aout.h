/* Object files: the header and the symbol table. */
#include "sys/_exec.h"
#include "_nlist.h"

/* A name of eight bytes has no terminator. */
struct nlist {
	char n_name[8];
	int n_type;
	unsigned n_value;
};

/* How printf should show an n_value. */
#define FORMAT "%06o"
