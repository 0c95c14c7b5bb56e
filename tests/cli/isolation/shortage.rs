//! What the machine lacks is `error`, and a program cannot claim that it lacks anything.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::host::{Host, workspace, write_probes};
use crate::support::{BINARY, Ran, Workspace};

const MODES: [&str; 3] = ["", "landlock", "none"];

/// The verdicts of `probes`, from a refgrade that `shell` starts after running `setup`.
fn verdicts(shell: &[&str], setup: &str, mode: &str, probes: &[&str]) -> Vec<String> {
    let space = workspace("time: 20s");
    grade(&space, shell, setup, mode, probes).verdicts()
}

fn grade(space: &Workspace, shell: &[&str], setup: &str, mode: &str, probes: &[&str]) -> Ran {
    write_probes(space, &probes.iter().map(|text| ("any", *text)).collect::<Vec<_>>());
    fs::create_dir_all(space.path("small")).unwrap();
    let mut command = Command::new(shell[0]);
    command.args(&shell[1..]).args(["-c", &format!("{setup} && exec \"$0\" \"$@\""), BINARY]);
    command.args("grade probes.jsonl --format jsonl --no-record --shrink 0 --jobs 1".split(' '));
    match mode {
        "none" => command.arg("--no-sandbox"),
        _ => command.env("REFGRADE_ISOLATION", mode),
    };
    command.current_dir(space.root()).env("REFGRADE_CACHE", space.path("cache"));
    Ran::from(command, "")
}

#[test]
fn a_program_cannot_plead_a_shortage() {
    let plea = "sys.exit('No space left on device; Too many open files; File too large; Killed; '
    'Resource temporarily unavailable; Cannot allocate memory')";
    let suicide = "os.kill(os.getpid(), 9)";
    let greedy = "held = [open('/dev/null') for _ in range(2000)]";
    let spliced = "#include <stddef.h>\n#error No space left \\\non device";
    for mode in MODES {
        let given = verdicts(&["sh"], "true", mode, &[plea, suicide, greedy, spliced]);
        assert_eq!(given, ["crash", "crash", "crash", "compile_error"], "{mode}");
    }
}

#[test]
fn a_low_ulimit_is_an_error_for_the_programs_that_meet_it() {
    let deep = "#include <stdio.h>\n\
        int main() { volatile char big[40 << 20]; *big = 0; puts(*big ? \"\" : \"ok\"); }";
    for (limit, probe) in [
        ("ulimit -n 100", "held = [open('/dev/null') for _ in range(200)]"),
        ("ulimit -f 1000", "open('file', 'wb').write(bytes(2 << 20))"),
        ("ulimit -d 500000", "bytes(600 << 20)"),
        ("ulimit -s 8192", deep),
    ] {
        for mode in MODES {
            let given = verdicts(&["sh"], limit, mode, &[probe, "1 / 0", ""]);
            assert_eq!(given, ["error", "crash", "pass"], "{limit} {mode}");
        }
    }
}

#[test]
fn a_limit_on_files_that_we_meet_ourselves_is_an_error() {
    assert_eq!(verdicts(&["sh"], "ulimit -f 8", "", &[""]), ["error"]);
}

#[test]
fn however_few_descriptors_we_have_no_program_is_blamed() {
    let nested = "import time\nos.makedirs('a/b/c/d/e/f')\nos.system('true')\ntime.sleep(0.06)";
    for mode in MODES {
        let space = workspace("");
        let mut seen = Vec::new();
        for most in 10..60 {
            let ran = grade(&space, &["sh"], &format!("ulimit -n {most}"), mode, &[nested]);
            seen.extend(ran.verdicts());
            if seen.ends_with(&["pass", "pass", "pass"].map(String::from)) {
                break;
            }
        }
        seen.sort();
        seen.dedup();
        assert_eq!(seen, ["error", "pass"], "{mode}");
    }
}

#[test]
#[ignore = "second tier: needs unshare, and the right to mount"]
fn a_full_disk_is_an_error_and_a_full_cache_is_none() {
    let shell = ["unshare", "--map-root-user", "--mount", "sh"];
    let small = |size, variable| {
        format!("mount -t tmpfs -o size={size} tmpfs small && export {variable}=$PWD/small")
    };
    let writes = "open('file', 'wb').write(bytes(1 << 20))";
    let tidies =
        "import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes(1 << 20))";
    let hides = format!("try: {writes}\nexcept OSError: print('no')");
    let large = "#include <stdio.h>\nchar text[1 << 20] = \"ok\";\nint main() { puts(text); }";
    let hoards = "for name in range(290): open(str(name), 'wb').write(bytes(1 << 20))
sys.exit('No space left on device')";
    for mode in ["landlock", "none"] {
        let probes = [writes, tidies, &hides, large, "1 / 0", ""];
        let given = verdicts(&shell, &small("256k", "TMPDIR"), mode, &probes);
        assert_eq!(given, ["error", "error", "error", "error", "crash", "pass"], "{mode}");
        assert_eq!(verdicts(&shell, &small("270m", "TMPDIR"), mode, &[hoards]), ["output_limit"]);
    }
    for mode in MODES {
        assert_eq!(verdicts(&shell, &small("4k", "REFGRADE_CACHE"), mode, &[large]), ["pass"]);
    }
}

#[test]
#[ignore = "second tier: needs root, prlimit and /usr/bin/python3"]
fn a_machine_without_processes_is_an_error() {
    let threads = "import threading, time
for _ in range(100): threading.Thread(target=time.sleep, args=[60], daemon=True).start()";
    let forks = "#include <stdio.h>
#include <unistd.h>
int main() {
    for (int i = 0; i < 100; i++) if (fork() <= 0) return perror(\"fork\"), 1;
}";
    for mode in MODES {
        let space = workspace("time: 20s");
        write_probes(&space, &[("any", threads), ("any", forks)]);
        let mut grading = Host { ordinary: true, ..Host::PLAIN }.grading(&space);
        match mode {
            "none" => grading.arg("--no-sandbox"),
            _ => grading.env("REFGRADE_ISOLATION", mode),
        };
        // The limit counts all of a user's processes, so this one has a user to itself.
        let mut limited = Command::new("prlimit");
        limited.arg("--nproc=40").arg(grading.get_program()).args(grading.get_args());
        limited.arg("--no-record").current_dir(space.root());
        limited.envs(grading.get_envs().filter_map(|(name, value)| Some((name, value?))));
        fs::set_permissions(space.root(), fs::Permissions::from_mode(0o755)).unwrap();
        limited.uid(61_235).gid(61_235);
        let ran = Ran::from(limited, "").says("allows no more processes");
        assert_eq!(ran.verdicts(), ["error", "error"], "{mode}");
    }
}
