/* The n_type of a symbol: one kind under the mask N_TYPE, plus N_EXT if global. */
#define N_EXT  040
#define N_TYPE 037

#define N_ABS  01
#define N_BSS  04
#define N_DATA 03
#define N_FN   037
#define N_REG  024
#define N_TEXT 02
#define N_UNDF 0
