/* Object files, with up to NOVL overlays. */
#ifndef NOVL
#define NOVL 7
#include "_aout.h"
#include "sys/_overlay.h"
#include "_aout_ovl.h"
#endif
