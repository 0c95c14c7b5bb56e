//! Limits, and what is left afterwards. Each probe stops by itself if its guard fails.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use super::host::{Host, as_expected, workspace, write_probes};
use crate::support::Workspace;

#[test]
fn time_is_cpu_time_of_all_threads_and_children() {
    let spin = "import time\ndef spin():\n    while time.process_time() < 2: pass\n";
    Host::each(|host| {
        host.expect(
            &workspace("time: 100ms"),
            &[
                ("timeout", &format!("{spin}spin()")),
                (
                    "timeout",
                    &format!("{spin}import threading\nthreading.Thread(target=spin).start()"),
                ),
                (
                    "timeout",
                    &format!("{spin}if not os.fork():\n    spin()\n    os._exit(0)\nos.wait()"),
                ),
                ("pass", "import time\ntime.sleep(0.5)"),
            ],
        );
    });
}

#[test]
fn a_sleeper_ends_at_the_wall_clock() {
    Host::PLAIN.expect(&workspace("time: 100ms"), &[("timeout", "import time\ntime.sleep(120)")]);
}

#[test]
fn memory_is_told_from_a_crash() {
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ volatile char *p; {body} puts(\"ok\"); }}"
        )
    };
    let together = "import time
for _ in range(3):
    if not os.fork():
        held = b'x' * (14 << 20)
        time.sleep(5)
        os._exit(0)
os.wait()";
    Host::each(|host| {
        host.expect(
            &workspace("memory: 40MiB"),
            &[
                ("memory", "held = b'x' * (50 << 20)"),
                ("memory", "bytearray(1 << 60)"),
                ("memory", together),
                ("crash", "raise ValueError('MemoryError')"),
                (
                    "memory",
                    &c("p = malloc(1 << 27); for (int i = 0; i < 1 << 27; i += 4096) p[i] = 1;"),
                ),
                ("memory", &c("p = malloc(1L << 60); *p = 1;")),
                ("crash", &c("p = (char *) (long) atoi(\"8\"); *p = 1;")),
                ("pass", &c("p = malloc(1 << 28); *p = 1;")),
            ],
        );
    });
}

/// These runs end before they are sampled, so that only their peaks tell.
#[test]
fn an_earlier_peak_neither_hides_a_later_one_nor_is_charged_to_it() {
    let order = [
        ("tiny", 0, "memory"),
        ("probe", 60, "pass"),
        ("usual", 0, "pass"),
        ("probe", 60, "pass"),
        ("tiny", 0, "memory"),
        ("usual", 0, "pass"),
    ];
    let record = |(at, (problem, held, verdict))| {
        let program = format!("held = b'{at}' * ({held} << 20)\nprint('ok')");
        json!({"problem": problem, "language": "python", "program": program, "expect": verdict})
    };
    Host::each(|host| {
        let space = workspace("memory: 1GiB");
        for (problem, memory) in [("usual", "40MiB"), ("tiny", "2MiB")] {
            let text = space.read("cases/probe/problem.yaml").replace("1GiB", memory);
            space.write(&format!("cases/{problem}/problem.yaml"), text);
        }
        space.records("probes.jsonl", order.into_iter().enumerate().map(record));
        let mut grading = host.grading(&space);
        // With no cache, every interpreter has a child before the first run: its compiler.
        grading.env("REFGRADE_CACHE", "/dev/null");
        as_expected(grading, order.len());
    });
}

#[test]
fn output_processes_and_scratch_are_bounded() {
    let forks = "import time
def swarm():
    for _ in range(max(128, 4 * os.cpu_count()) + 10):
        os.posix_spawn('/bin/sleep', ['sleep', '20'], {})
refused(swarm)";
    let fill = "block = bytes(1 << 20)
for name in range(270):
    with open(str(name), 'wb') as file:
        file.write(block)";
    Host::each(|host| {
        let flood = "for _ in range(20): print('x' * (1 << 20))";
        host.expect(
            &workspace("time: 20s"),
            &[("output_limit", flood), ("pass", forks), ("fail", fill)],
        );
    });
}

#[test]
fn forks_are_bounded_too() {
    let forks = |count: &str| {
        format!(
            "import time
for _ in range({count}):
    if not os.fork():
        time.sleep(20)
        os._exit(0)
time.sleep(0.1)"
        )
    };
    let too_many = forks("max(128, 4 * os.cpu_count()) + 10") + "\ntime.sleep(20)";
    Host::each(|host| {
        let rows =
            host.expect(&workspace("time: 20s"), &[("crash", &too_many), ("pass", &forks("100"))]);
        assert!(rows[0].to_string().contains("more processes than it may"), "{}", rows[0]);
    });
}

#[test]
fn raising_its_own_limits_frees_a_program_of_none() {
    let lift = "import resource, time
for kind in resource.RLIMIT_STACK, resource.RLIMIT_CPU:
    resource.setrlimit(kind, (resource.getrlimit(kind)[1],) * 2)
";
    let deep = "#include <sys/resource.h>
int down(int n) { volatile char page[4000]; *page = 1; return n ? down(n - 1) + *page : 0; }
int main() {
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = stack.rlim_max;
    setrlimit(RLIMIT_STACK, &stack);
    return !down(50000);
}";
    let spin = format!("{lift}while time.process_time() < 5: pass");
    Host::PLAIN.expect(&workspace("time: 100ms"), &[("timeout", &spin)]);
    Host::PLAIN.expect(&workspace("time: 20s, memory: 40MiB"), &[("memory", deep)]);
}

#[test]
fn nothing_passes_from_one_run_to_the_next() {
    let probe = "import ctypes, math
places = ['left', '../left', os.environ['TMPDIR'] + '/also']
assert not any(map(os.path.exists, places)) and not hasattr(math, 'left')
assert 'LEFT' not in os.environ and os.stat('..').st_atime > 9
assert ctypes.CDLL(None).msgget(0, 0o1600) == -1
for place in places:
    os.mkdir(place)
    open(place + '/file', 'w').close()
math.left = os.environ['LEFT'] = 'x'
os.utime('..', (1, 1))";
    let locked = format!("{probe}\nos.mkdir('locked', 0o300)\nopen('locked/file', 'w').close()");
    let deep = format!("{probe}\nos.makedirs('d/' * 200)");
    Host::each(|host| {
        // Under Landlock a folder that cannot be measured counts as too large.
        let next = ("pass", probe);
        let probes = [next, next, ("any", &locked), next, ("any", &deep), next];
        host.expect(&workspace(""), &probes);
    });
}

/// Starts a daemon that is known by the length of its sleep, which `space` makes unique.
fn daemon(space: &Workspace) -> (String, String) {
    let digits: String =
        space.root().to_str().unwrap().bytes().rev().take(6).map(|b| b.to_string()).collect();
    let mark = format!("60.{digits}");
    let probe =
        format!("import subprocess\nsubprocess.Popen(['sleep', '{mark}'], start_new_session=True)");
    (mark, probe)
}

fn is_running(mark: &str) -> bool {
    let commands = fs::read_dir("/proc").unwrap().flatten();
    commands
        .filter_map(|entry| fs::read(entry.path().join("cmdline")).ok())
        .any(|command| command == format!("sleep\0{mark}\0").as_bytes())
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let held = (0..1000).any(|_| {
        holds() || {
            thread::sleep(Duration::from_millis(30));
            false
        }
    });
    assert!(held);
}

#[test]
fn nothing_outlives_its_trial_or_a_killed_grader() {
    Host::each(|host| {
        let space = workspace("time: 30s");
        let ((first, leaves), (second, stays)) = (daemon(&Workspace::new()), daemon(&space));
        write_probes(&space, &[("pass", &leaves), ("pass", &format!("{stays}.wait()"))]);
        fs::create_dir(space.path("tmp")).unwrap();
        let mut grading = host.grading(&space);
        let mut grader =
            grading.env("TMPDIR", space.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| is_running(&second));
        eventually(|| !is_running(&first));
        grader.kill().unwrap();
        grader.wait().unwrap();
        eventually(|| !is_running(&second));
        eventually(|| fs::read_dir(space.path("tmp")).unwrap().next().is_none());
    });
}
