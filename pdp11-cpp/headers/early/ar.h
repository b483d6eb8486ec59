/* Archives: the word ARMAG, then each member after a binary header. */
#ifndef _Har
#define _Har
struct ar_hdr {
	char ar_name[14];
	long ar_date;
	char ar_uid, ar_gid;
	int ar_mode;
	long ar_size;
};
#endif

#define ARMAG 0177545
