//! Binds the guest's calls of the C library to routines that act as the PDP-11's do.
//!
//! Most of the host's routines do already. `runtime.c` supplies those that differ and can be
//! imitated, and the rest are refused. A name that the sources define is theirs in any case.

use std::fmt::Write;
use std::hash::BuildHasher;

use pdp11_cpp::Universe;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::unit::Unit;
use crate::Set;
use crate::c::{Entity, Role};

/// What `runtime.c` supplies: each declaration, with `@` for the name, and the names that have it.
const SUPPLIED: [(&str, &str); 9] = [
    ("int @(char *, ...)", "printf scanf"),
    ("int @(void *, char *, ...)", "fprintf fscanf sscanf"),
    ("char *@(char *, char *, ...)", "sprintf"),
    ("void *@()", "fdopen fopen freopen"),
    ("int (*@())()", "signal"),
    ("char *@()", "fgets gets"),
    ("long @()", "ftell"),
    ("int @(void *, long, int)", "fseek"),
    (
        "int @()",
        "_filbuf _flsbuf clearerr fclose fflush fgetc fputc fputs fread fwrite kill longjmp _longjmp open \
         rand rewind setbuf srand ungetc",
    ),
];

/// The host's routines that give a pointer, which old code often calls without a declaration.
const GIVE_POINTERS: &str = "asctime calloc ctime ecvt fcvt gcvt getenv getlogin gmtime index localtime malloc memchr \
                             memcpy memset mktemp realloc rindex strcat strchr strcpy strdup strncat strncpy strpbrk \
                             strrchr strtok ttyname";

/// Why names are refused, and the names.
const REFUSED: [(&str, &str); 5] = [
    (
        "the host's takes other structures or constants",
        "fcntl ftime getdirentries getgrent getgrgid getgrnam getitimer getpwent getpwnam getpwuid getrlimit \
         getrusage gettimeofday gtty ioctl mknod mount nlist opendir pselect ptrace readdir select setitimer \
         setrlimit settimeofday stty times timezone utimes wait3 wait4",
    ),
    (
        "the host's signals have other numbers and rules",
        "killpg psignal sigaction sigblock sighold sigignore sigpause sigprocmask sigrelse sigset \
         sigsetmask sigstack sigsys sigvec sys_siglist",
    ),
    (
        "it depends on the PDP-11's memory or instructions",
        "asm brk edata end etext l3tol ldfps ltol3 monitor phys profil sbrk",
    ),
    (
        "that part of stdio is not imitated",
        "_cleanup _doprnt _doscan _sibuf _sobuf _strout fgetpos getw pclose popen putw setbuffer setlinebuf \
         setvbuf vfprintf vprintf vsprintf",
    ),
    (
        "the host's C library lacks it",
        "cfree devname getfsent getpw isapipe mpx re_comp re_exec strcatn strcmpn strcpyn suboptarg sys_errlist \
         sys_nerr tell",
    ),
];

/// What a Rust program calls for itself, so that a guest's own would take its place.
const NEEDED_BY_RUST: &str = "abort calloc close exit free malloc poll read realloc signal write";

/// The members of `struct stat`, in the order in which `runtime.c` gives their values.
const STAT_MEMBERS: &str = "st_dev st_ino st_mode st_nlink st_uid st_gid st_rdev st_size st_atime st_mtime st_ctime \
                            st_blksize st_blocks st_flags";

/// The layout of a stream, for sources that use streams without `<stdio.h>`.
const PLAIN_STREAM: &str =
    "struct _iobuf { char *_ptr; int _cnt; char *_base; short _flag; char _file; }";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// The C library of one build.
pub(super) struct Library<'s> {
    universe: Universe,
    /// The externals that the sources define.
    defined: Set<&'s [u8]>,
    /// `struct _iobuf`, as the sources' `<stdio.h>` has it.
    stream: String,
    /// The start of the runtime's names. Builds for different systems can share a program.
    prefix: String,
    is_runtime_used: bool,
}

impl<'s> Library<'s> {
    pub fn new(units: &[Unit<'s>], universe: Universe) -> Self {
        let definitions = units.iter().flat_map(|unit| {
            // A plain `int errno;` joins the library's.
            unit.names().filter(|&(index, name)| {
                (name.entity, name.role) == (Entity::External, Role::Definition)
                    && !(name.name == b"errno" && matches!(unit.word(index + 1), b";" | b","))
            })
        });
        let stream = units.iter().find_map(|unit| {
            let (tag, _) = unit
                .names()
                .find(|&(index, name)| name.name == b"_iobuf" && unit.word(index + 1) == b"{")?;
            Some(unit.words(tag - 1..unit.after(tag + 1)))
        });
        let stream = stream.unwrap_or(PLAIN_STREAM.to_owned());
        Self {
            universe,
            defined: definitions.map(|(_, name)| name.name).collect(),
            prefix: format!(
                "pdp11_{universe}_{:x}_",
                FxBuildHasher.hash_one(&stream) as u32
            ),
            stream,
            is_runtime_used: false,
        }
    }

    pub fn bind(&mut self, unit: &Unit, draft: &mut Draft) {
        let externals = || {
            unit.names()
                .filter(|(_, name)| name.entity == Entity::External)
        };
        let declared = externals().filter(|(_, name)| name.role == Role::Declaration);
        let declared = Set::from_iter(declared.map(|(_, name)| name.name));
        let mut seen = Set::default();
        for (index, occurrence) in externals() {
            let name = &*String::from_utf8_lossy(occurrence.name);
            if self.defined.contains(occurrence.name) {
                if occurrence.role == Role::Definition {
                    check_definition(unit, draft, index, name);
                }
            } else if matches!(name, "errno" | "_iob" | "_ctype_") {
                let own = self.runtime_name(name);
                draft.replace(
                    index,
                    if name == "errno" {
                        format!("(*{own}())")
                    } else {
                        own
                    },
                );
            } else if occurrence.role != Role::Declaration {
                let is_first = seen.insert(occurrence.name);
                if is_first && !declared.contains(occurrence.name) && lists(GIVE_POINTERS, name) {
                    _ = writeln!(draft.prelude, "char *{name}();");
                }
                self.bind_use(unit, draft, index, name, is_first);
            }
        }
    }

    fn bind_use(
        &mut self,
        unit: &Unit,
        draft: &mut Draft,
        index: usize,
        name: &str,
        is_first: bool,
    ) {
        if matches!(name, "setjmp" | "_setjmp") {
            self.bind_setjmp(unit, draft, index);
        } else if matches!(name, "stat" | "fstat" | "lstat") {
            if is_first {
                self.supply_stat(unit, draft, index, name);
            }
            draft.replace(index, format!("pdp11_{name}"));
        } else if let Some((declaration, _)) = SUPPLIED.iter().find(|(_, names)| lists(names, name))
        {
            let own = self.runtime_name(name);
            if is_first {
                let counts = name == "sprintf" && self.universe == Universe::Bsd211;
                let declaration = if counts {
                    "int @(char *, char *, ...)"
                } else {
                    declaration
                };
                _ = writeln!(draft.prelude, "{};", declaration.replace('@', &own));
            }
            if name.ends_with("printf") && has_recursive_format(unit, index) {
                draft.refuse(
                    unit,
                    index,
                    "`%r` needs arguments that lie side by side, and the host's don't",
                );
            }
            draft.replace(index, own);
        } else if is_first
            && let Some((cause, _)) = REFUSED.iter().find(|(_, names)| lists(names, name))
        {
            let advice = format!(
                "define it in a source, or name a stand-in with `define(\"{name}\", \"my_{name}\")`"
            );
            draft.refuse(
                unit,
                index,
                &format!("`{name}` can't be used on the host, as {cause}; {advice}"),
            );
        }
    }

    /// The host's context doesn't fit a `jmp_buf`. It goes in the calling function's frame, which
    /// lasts as long as a jump is allowed, and the `jmp_buf` holds its address.
    fn bind_setjmp(&mut self, unit: &Unit, draft: &mut Draft, index: usize) {
        let function = unit
            .functions
            .iter()
            .find(|function| function.body.contains(&index));
        let Some(function) = function.filter(|_| unit.word(index + 1) == b"(") else {
            return draft.refuse(
                unit,
                index,
                "on the host, `setjmp` can only be called by its name",
            );
        };
        let mark = self.runtime_name("mark");
        _ = writeln!(
            draft.prelude,
            "void *{mark}(); int _setjmp() __attribute__((returns_twice));"
        );
        let context = format!("pdp11_context_{index}");
        draft.append(function.body.start, &format!("long double {context}[128];"));
        draft.replace(index, format!("_setjmp({mark}"));
        draft.replace(unit.partner(index + 1), format!(", {context}))"));
    }

    /// Only the file itself knows its `struct stat`, so the routine that fills one goes at its end.
    fn supply_stat(&mut self, unit: &Unit, draft: &mut Draft, index: usize, name: &str) {
        let members = unit
            .names()
            .filter(|(_, name)| (name.entity, name.role) == (Entity::Member, Role::Definition));
        let members = Set::from_iter(members.map(|(_, member)| member.name));
        if !members.contains(&b"st_mode"[..]) {
            return draft.refuse(
                unit,
                index,
                &format!("on the host, `{name}` needs <sys/stat.h>"),
            );
        }
        let fields = STAT_MEMBERS
            .split(' ')
            .enumerate()
            .filter(|(_, field)| members.contains(field.as_bytes()));
        let copies =
            String::from_iter(fields.map(|(slot, field)| format!("to->{field} = from[{slot}]; ")));
        let (own, file) = (
            self.runtime_name(name),
            if name == "fstat" { "int" } else { "char *" },
        );
        _ = writeln!(draft.prelude, "static int pdp11_{name}();");
        _ = writeln!(
            draft.epilogue,
            "static int pdp11_{name}(file, to) {file} file; struct stat *to; \
             {{ long from[16]; if ({own}(file, from) < 0) return -1; {copies}return 0; }}"
        );
    }

    fn runtime_name(&mut self, name: &str) -> String {
        self.is_runtime_used = true;
        format!("{}{name}", self.prefix)
    }

    /// The source of the runtime, if the guest uses any of it.
    pub fn runtime(&self) -> Option<String> {
        let system = match self.universe {
            Universe::Bsd29 => 29,
            Universe::Bsd210 => 210,
            Universe::Bsd211 => 211,
            _ => 7,
        };
        let (prefix, stream, body) = (&self.prefix, &self.stream, include_str!("runtime.c"));
        self.is_runtime_used.then(|| {
            format!(
                "#define GUEST(name) {prefix}##name\n#define SYSTEM {system}\n{stream};\n{body}"
            )
        })
    }
}

fn check_definition(unit: &Unit, draft: &mut Draft, index: usize, name: &str) {
    if name == "main" {
        draft.prelude.push_str("#pragma weak main\n");
    } else if lists(NEEDED_BY_RUST, name) {
        let cause = format!(
            "this `{name}` would replace the one that the Rust program needs; rename it with \
             `define(\"{name}\", \"my_{name}\")`"
        );
        draft.refuse(unit, index, &cause);
    }
}

fn has_recursive_format(unit: &Unit, callee: usize) -> bool {
    let position = usize::from(unit.word(callee) != b"printf");
    let format = unit
        .call_at(callee)
        .and_then(|arguments| arguments.get(position).cloned());
    format.is_some_and(|format| unit.words(format).replace("%%", "").contains("%r"))
}
