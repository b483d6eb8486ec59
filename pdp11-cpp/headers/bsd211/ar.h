/* Archives: the SARMAG bytes of ARMAG, then each member after a header in text. */
#ifndef _AR_H_
#define _AR_H_
struct ar_hdr {
	char ar_name[16];
	char ar_date[12];
	char ar_uid[6], ar_gid[6];
	char ar_mode[8];
	char ar_size[10];
	char ar_fmag[2];	/* ARFMAG */
};

#define ARFMAG "`\n"
#define ARMAG  "!<arch>\n"
#define SARMAG 8

/* An ar_name that starts so gives the length of a name that follows the header. */
#define AR_EFMT1 "#1/"

/* The first word of a Sixth and of a Seventh Edition archive. */
#define OARMAG1 0177555
#define OARMAG2 0177545
#endif
