/* Automatic overlays, with one address space or two.  Needs NOVL. */
#define A_MAGIC5 0430
#define A_MAGIC6 0431

/* Sizes in bytes.  In such a file this follows the struct exec. */
struct ovlhdr {
	int max_ovl;
	unsigned int ov_siz[NOVL];
};
