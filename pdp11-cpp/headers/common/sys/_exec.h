/* The first eight words of an object file.  Sizes are in bytes. */
struct exec {
	int a_magic;
	unsigned int a_text, a_data, a_bss, a_syms;
	unsigned int a_entry;
	unsigned int a_unused;
	unsigned int a_flag;	/* nonzero if the file has no relocation words */
};

/* Text is writable; shared; in its own address space; a replacement for the caller's. */
#define A_MAGIC1 0407
#define A_MAGIC2 0410
#define A_MAGIC3 0411
#define A_MAGIC4 0405
