/* The character tests that every system has. */

/* Class bits for each character.  Slot 0 belongs to EOF. */
extern char _ctype_[];
#define _HAS(ch, bits) ((_ctype_ + 1)[ch] & (bits))

/* Upper, lower, numeral, space, punctuation, control, hexadecimal letter. */
#define _U 01
#define _L 02
#define _N 04
#define _S 010
#define _P 020
#define _C 040
#define _X 0100

#define isalnum(ch)  _HAS(ch, _N | _L | _U)
#define isalpha(ch)  _HAS(ch, _L | _U)
#define iscntrl(ch)  _HAS(ch, _C)
#define isdigit(ch)  _HAS(ch, _N)
#define islower(ch)  _HAS(ch, _L)
#define ispunct(ch)  _HAS(ch, _P)
#define isspace(ch)  _HAS(ch, _S)
#define isupper(ch)  _HAS(ch, _U)
#define isxdigit(ch) _HAS(ch, _X | _N)

#define isascii(ch) ((unsigned)(ch) <= 127)
#define toascii(ch) ((ch) & 127)

/* These shift any value, so test its case first. */
#define tolower(ch) ((ch) - 65 + 97)
#define toupper(ch) ((ch) - 97 + 65)
