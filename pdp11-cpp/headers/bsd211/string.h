/* Strings, with three old spellings of the counted routines. */
#include <strings.h>

char *strcatn(), *strcpyn();
int strcmpn();
