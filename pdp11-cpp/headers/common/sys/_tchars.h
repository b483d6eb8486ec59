/* The characters that signal, pause output and end input, for TIOCGETC. */
struct tchars {
	char t_intrc, t_quitc;
	char t_startc, t_stopc;
	char t_eofc, t_brkc;
};
