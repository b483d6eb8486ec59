/* One line of /etc/group.  A null pointer ends gr_mem. */
#ifndef _Hgrp
#define _Hgrp
struct group {
	char *gr_name, *gr_passwd;
	int gr_gid;
	char **gr_mem;
};
#endif
