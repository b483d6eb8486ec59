//! `cargo xtask install`.

mod interruption;
mod ownership;
mod toolchain;
mod upgrade;

use pdp11_cpp_tests::{Ran, Sandbox, binary, installed_binary, xtask_binary};
use xtask::golden;
use xtask::project::{self, Flavour};

const HELLO: (&str, &str) = ("hello.c", "#include <stdio.h>\n");

/// Runs a script that stops at its first failure. In it, `stage OPTION...` installs the unoptimised
/// binary, and `listing DIR` prints each path below a directory with its checksum or its target.
fn script(sandbox: &Sandbox, text: &str) -> Ran {
    let (xtask, binary) = (xtask_binary(), binary());
    sandbox.sh(&format!(
        r#"set -e; XTASK='{xtask}'
        ln -sf '{binary}' lone-cpp
        stage() {{ "$XTASK" install --binary ./lone-cpp "$@" >/dev/null; }}
        listing() (cd "$1"; {{ find . -printf '%p %y %l\n'; find . -type f -exec cksum {{}} +; }} | sort)
        {text}"#
    ))
}

/// The path of the `stdio.h` that a command finds, from the sandbox.
#[track_caller]
fn stdio_of(sandbox: &Sandbox, command: &str) -> String {
    let text = sandbox
        .sh(&format!("{command} < {}/hello.c", sandbox.root))
        .ok();
    text.split('"')
        .nth(3)
        .unwrap()
        .replace(&format!("{}/", sandbox.root), "")
}

#[test]
fn the_tree_finds_its_headers_wherever_it_is_and_however_it_is_run() {
    let sandbox = Sandbox::with(&[HELLO]);
    let (xtask, binary) = (xtask_binary(), installed_binary());
    sandbox
        .sh(&format!(
            "DESTDIR=stage '{xtask}' install --binary '{binary}' --prefix /opt/pdp11"
        ))
        .ok();
    sandbox
        .sh("mv stage/opt/pdp11 moved && mkdir links && ln -s ../moved/bin/pdp11-cpp links/cpp")
        .ok();
    for command in [
        "moved/bin/pdp11-cpp",
        "links/cpp",
        "PATH=$PWD/moved/bin pdp11-cpp",
        "cd moved/bin; ./pdp11-cpp",
        "bash -c 'exec -a cpp moved/bin/pdp11-cpp'",
    ] {
        assert_eq!(stdio_of(&sandbox, command), "moved/include/bsd29/stdio.h");
    }
    assert_eq!(
        stdio_of(&sandbox, "links/cpp --universe 2.11"),
        "moved/include/bsd211/stdio.h"
    );
    assert_eq!(
        sandbox.sh("ls moved/include").ok(),
        "bsd211\nbsd28\nbsd29\nv7\n"
    );
    assert!(
        sandbox
            .read("moved/share/man/man1/pdp11-cpp.1")
            .contains("\\-\\-out\\-dir")
    );
    assert!(
        sandbox
            .read("moved/share/bash-completion/completions/pdp11-cpp")
            .contains("--universe")
    );
    for case in golden::cases("").unwrap() {
        case.check(&sandbox.root.join("moved/bin/pdp11-cpp"))
            .expect(&case.name);
    }

    // A universe's folder is never eked out with the built-in set, but a flat one is.
    sandbox
        .sh("rm moved/include/v7/stdio.h; links/cpp --universe v7 hello.c")
        .ends(1, "Can't find include file");
    sandbox.sh("rm -r moved/include/*").ok();
    assert_eq!(stdio_of(&sandbox, "links/cpp"), "<bsd29>/stdio.h");
    sandbox.write("moved/include/stdio.h", "");
    assert_eq!(stdio_of(&sandbox, "links/cpp"), "moved/include/stdio.h");
    sandbox.write("moved/include/stdint.h", "");
    assert_eq!(stdio_of(&sandbox, "links/cpp"), "<bsd29>/stdio.h");
}

#[test]
fn the_driver_comes_with_its_files_if_it_is_named_or_beside_the_preprocessor() {
    let driver = project::build_driver(Flavour::Debug).unwrap();
    let sandbox = Sandbox::with(&[]);
    script(&sandbox, &format!("stage --prefix alone; stage --prefix named --cargo-binary '{driver}'
        ln -s '{driver}' .; stage --prefix beside; diff -r named beside; PATH=$PWD/named/bin:$PATH cargo pdp11 --version
        cmp \"$CHECKOUT\"/build-helper/cmake/pdp11.cmake named/share/pdp11-cpp/pdp11.cmake")).ok();
    assert_eq!(
        sandbox.sh("ls alone/bin alone/share/pdp11-cpp").ok(),
        "alone/bin:\npdp11-cpp\n\nalone/share/pdp11-cpp:\nheaders.json\n"
    );
    for file in [
        "man/man1/cargo-pdp11.1",
        "bash-completion/completions/cargo-pdp11",
        "zsh/site-functions/_cargo-pdp11",
        "fish/vendor_completions.d/cargo-pdp11.fish",
    ] {
        let text = sandbox.read(&format!("named/share/{file}"));
        assert!(text.replace('\\', "").contains("cargo-pdp11"), "{file}");
    }
}

#[test]
fn an_import_follows_links_and_outlasts_later_installs_as_do_the_users_files() {
    let sandbox = Sandbox::with(&[
        ("tree/include/stdio.h", "vintage\n"),
        ("tree/sys/h/param.h", "param\n"),
    ]);
    sandbox.sh("cd tree/include; ln -s ../sys/h sys; ln -s nowhere gone.h; ln -s . loop; ln -s self self").ok();
    script(&sandbox, "stage --prefix p").ok();
    sandbox.write("p/include/v7/mine.h", "mine\n");
    sandbox.write("p/include/v7/ar.h", "edited\n");
    sandbox.write("p/bin/pdp11-cc", "another tool\n");
    sandbox.sh("rm p/include/v7/pwd.h").ok();

    script(
        &sandbox,
        "stage --prefix p --headers 2.11=tree/include --headers v6=tree/include",
    )
    .ends(0, "dangling link tree/include/gone.h -> nowhere")
    .ends(0, "looping link tree/include/loop -> .")
    .ends(0, "v7/ar.h, which is yours");
    script(&sandbox, "stage --prefix p").ok();
    for universe in ["bsd211", "v6"] {
        let listing = sandbox
            .sh(&format!("cd p/include/{universe}; grep -r '' . | sort"))
            .ok();
        assert_eq!(listing, "./stdio.h:vintage\n./sys/param.h:param\n");
    }
    assert_eq!(
        sandbox
            .sh("cat p/include/v7/mine.h p/include/v7/ar.h p/bin/pdp11-cc")
            .ok(),
        "mine\nedited\nanother tool\n"
    );
    assert!(sandbox.root.join("p/include/v7/pwd.h").exists());
}

#[test]
fn a_failed_install_leaves_the_old_tree() {
    let sandbox = Sandbox::with(&[HELLO, ("vintage/stdio.h", "vintage\n")]);
    script(&sandbox, "stage --prefix p").ok();
    // A file is in the way of a directory.
    sandbox
        .sh("rm -r p/share/zsh; touch p/share/zsh; cp -r p before; mkdir empty")
        .ok();
    script(&sandbox, "stage --prefix p --headers bsd29=vintage").ends(1, "can't install");
    script(&sandbox, "stage --prefix p --headers bsd29=empty").ends(1, "has no headers");
    script(&sandbox, "stage --prefix p --headers bsd29=absent").ends(2, "not a directory");
    sandbox.sh("diff -r before p").ok();
    assert_eq!(
        stdio_of(&sandbox, "p/bin/pdp11-cpp"),
        "p/include/bsd29/stdio.h"
    );
}
