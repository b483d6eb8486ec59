/* Tests on a struct exec, for systems with automatic overlays. */
#define _NOTMAG(hdr, magic) ((hdr).a_magic != magic)

#define N_BADMAG(hdr) \
	(_NOTMAG(hdr, A_MAGIC1) && _NOTMAG(hdr, A_MAGIC2) && _NOTMAG(hdr, A_MAGIC3) && \
	 _NOTMAG(hdr, A_MAGIC4) && _NOTMAG(hdr, A_MAGIC5) && _NOTMAG(hdr, A_MAGIC6))

/* Where text starts in the file. */
#define N_TXTOFF(hdr) \
	((hdr).a_magic == A_MAGIC5 || (hdr).a_magic == A_MAGIC6 \
		? sizeof(struct exec) + sizeof(struct ovlhdr) \
		: sizeof(struct exec))
