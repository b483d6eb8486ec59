/* Terminal settings, with the modes for printing terminals. */
#include "sys/_sgttyb.h"
#include "sys/_speed.h"

/* The terminal has capitals only. */
#define LCASE 04

/* The high byte of sg_flags picks pauses in output.  Each mask precedes its values. */
#define ALLDELAY 0177400

#define BSDELAY 0100000
#define BS0     0
#define BS1     0100000

#define VTDELAY 040000
#define FF0     0
#define FF1     040000

#define CRDELAY 030000
#define CR0     0
#define CR1     010000
#define CR2     020000
#define CR3     030000

#define TBDELAY 06000
#define TAB0    0
#define TAB1    02000
#define TAB2    04000
#define XTABS   06000

#define NLDELAY 01400
#define NL0     0
#define NL1     0400
#define NL2     01000
#define NL3     01400
