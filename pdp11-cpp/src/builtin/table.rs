//! The files of each built-in header set.

/// Header names and their text.
pub(super) type Layer = &'static [(&'static str, &'static [u8])];

macro_rules! layer {
    ($dir:literal: $($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../headers/", $dir, "/", $name)))),*]
    };
}

static COMMON: Layer = layer!("common":
    "_ctype.h" "_errno.h" "_grp.h" "_nlist.h" "_signal.h" "_stdio.h" "_tm.h" "math.h"
    "varargs.h" "sys/_exec.h" "sys/_sgttyb.h" "sys/_speed.h" "sys/_stat.h" "sys/_tchars.h"
    "sys/_types.h" "sys/timeb.h" "sys/times.h"
);

static EARLY: Layer = layer!("early":
    "_aout.h" "_putc.h" "_sgtty.h" "ar.h" "assert.h" "ctype.h" "grp.h" "pwd.h" "time.h" "utmp.h"
    "sys/_inode.h" "sys/_ioctl.h" "sys/dir.h"
);

static OVERLAYS: Layer = layer!("berkeley": "_aout_ovl.h" "sys/_overlay.h");

static SINCE_BSD29: Layer = layer!("berkeley": "_jobs.h" "sys/_bsdtypes.h" "sys/_newtty.h");

static V7_ONLY: Layer = layer!("v7":
    "a.out.h" "errno.h" "setjmp.h" "sgtty.h" "signal.h" "stdio.h" "sys/stat.h" "sys/types.h"
);

static BSD28_ONLY: Layer = layer!("bsd28":
    "a.out.h" "errno.h" "sgtty.h" "signal.h" "stdio.h" "sys/ioctl.h" "sys/stat.h" "sys/types.h"
);

static BSD28_AND_BSD29: Layer = layer!("bsd29": "setjmp.h");

static BSD29_ONLY: Layer = layer!("bsd29":
    "a.out.h" "errno.h" "sgtty.h" "signal.h" "stdio.h" "sys/ioctl.h" "sys/stat.h" "sys/types.h"
);

static BSD211_ONLY: Layer = layer!("bsd211":
    "a.out.h" "ar.h" "assert.h" "ctype.h" "errno.h" "fcntl.h" "grp.h" "limits.h" "nlist.h"
    "pwd.h" "setjmp.h" "sgtty.h" "signal.h" "stdio.h" "stdlib.h" "string.h" "strings.h" "time.h"
    "unistd.h" "utmp.h" "sys/_cc.h" "sys/dir.h" "sys/exec.h" "sys/file.h" "sys/ioctl.h"
    "sys/select.h" "sys/stat.h" "sys/time.h" "sys/ttychars.h" "sys/types.h" "sys/wait.h"
);

pub(super) static V7: &[Layer] = &[COMMON, EARLY, V7_ONLY];
pub(super) static BSD28: &[Layer] = &[COMMON, EARLY, OVERLAYS, BSD28_AND_BSD29, BSD28_ONLY];
pub(super) static BSD29: &[Layer] = &[
    COMMON,
    EARLY,
    OVERLAYS,
    SINCE_BSD29,
    BSD28_AND_BSD29,
    BSD29_ONLY,
];
pub(super) static BSD211: &[Layer] = &[COMMON, OVERLAYS, SINCE_BSD29, BSD211_ONLY];
