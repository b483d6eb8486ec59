/* Object files. */
#ifndef _AOUT_H_
#define _AOUT_H_
#define _AOUT_INCLUDE_
#include <nlist.h>
#include <sys/exec.h>
#include "_aout_ovl.h"

/* Where the later parts start in the file.  For an overlaid one, pass a struct xexec. */
#define N_DATOFF(hdr) (n_datoff(&(hdr)))
#define N_DRELOC(hdr) (n_dreloc(&(hdr)))
#define N_STROFF(hdr) (n_stroff(&(hdr)))
#define N_SYMOFF(hdr) (n_symoff(&(hdr)))
#define N_TRELOC(hdr) (n_treloc(&(hdr)))

off_t n_datoff(), n_dreloc(), n_stroff(), n_symoff(), n_treloc();
#endif
