/* One line of /etc/passwd.  A program declares getpwent and its kin itself. */
#ifndef _Hpwd
#define _Hpwd
struct passwd {
	char *pw_name, *pw_passwd;
	int pw_uid, pw_gid;
	int pw_quota;
	char *pw_comment, *pw_gecos;
	char *pw_dir, *pw_shell;
};
#endif
