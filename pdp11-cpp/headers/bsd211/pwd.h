/* Accounts. */
#ifndef _Hpwd
#define _Hpwd
#include "sys/_cc.h"

struct passwd {
	char *pw_name, *pw_passwd;
	int pw_uid, pw_gid;
	long pw_change;		/* when the password runs out */
	char *pw_class, *pw_gecos;
	char *pw_dir, *pw_shell;
	long pw_expire;		/* when the account does */
};

struct passwd *getpwent(), *getpwnam(), *getpwuid();
int setpassent(), setpwent();
_VOID endpwent(), setpwfile();

#define _PATH_MASTERPASSWD "/etc/master.passwd"
#define _PATH_MKPASSWD     "/etc/mkpasswd"
#define _PATH_PASSWD       "/etc/passwd"
#define _PATH_PTMP         "/etc/ptmp"

/* The first byte of a key in the hashed file, unless names are too short to tell them apart. */
#define _PW_KEYBYNAME '0'
#ifdef _PW_KEYBYUID
#undef _PW_KEYBYNAME
#else
#define _PW_KEYBYUID '1'
#endif
#endif
