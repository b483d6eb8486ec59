/* Strings and blocks of memory. */

/* Copying. */
char *memccpy(), *memcpy(), *memset();
char *strcat(), *strcpy(), *strdup(), *strncat(), *strncpy();

/* Comparing and measuring. */
int memcmp(), strcasecmp(), strcmp(), strncasecmp(), strncmp();
int strcspn(), strlen(), strspn();

/* Searching and splitting. */
char *index(), *memchr(), *rindex(), *strchr(), *strpbrk(), *strrchr();
char *strsep(), *strtok();

/* The message for an error number. */
char *strerror();
