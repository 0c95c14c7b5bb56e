//! A right program passes, every time, whatever isolates it.

use super::host::{Host, as_expected, workspace, write_probes};

/// Its handler lacks `SA_RESTART`, as a shell's does, and its children end while it forks.
const FORKS_AMONG_SIGNALS: &str = r#"#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
void note(int signal) {}
int main() {
    struct sigaction action = {.sa_handler = note};
    struct itimerval often = {{0, 200}, {0, 200}};
    sigaction(SIGCHLD, &action, 0);
    sigaction(SIGALRM, &action, 0);
    setitimer(ITIMER_REAL, &often, 0);
    for (int i = 0; i < 20; i++) {
        int child = fork();
        if (child == 0) _exit(0);
        if (child < 0) return perror("fork"), 1;
    }
    while (wait(0) > 0 || errno == EINTR) {}
    puts("ok");
}"#;

#[test]
fn forks_shells_and_threads_never_fail_on_a_busy_machine() {
    let shell = "import subprocess
assert subprocess.check_output('echo a | cat | sort | cat', shell=True) == b'a\\n'";
    let threads = "import threading
pool = [threading.Thread(target=os.system, args=['true | true']) for _ in range(4)]
for step in threading.Thread.start, threading.Thread.join:
    for thread in pool:
        step(thread)";
    let space = workspace("");
    let cases: String =
        (0..3).map(|id| format!("- {{id: c{id}, input: '{id}', expected: ok}}\n")).collect();
    space.write("cases/probe/problem.yaml", format!("limits: {{time: 20s}}\ncases:\n{cases}"));
    let copies: Vec<_> =
        (0..15).map(|copy| format!("{} # {copy}", [shell, threads][copy % 2])).collect();
    let probes = copies.iter().map(String::as_str).chain([FORKS_AMONG_SIGNALS]);
    write_probes(&space, &probes.map(|text| ("pass", text)).collect::<Vec<_>>());
    for isolation in ["", "landlock"] {
        let args = ["grade", "probes.jsonl", "--format", "jsonl", "--no-record", "--jobs", "16"];
        let mut grading = space.command(&args);
        grading.env("REFGRADE_ISOLATION", isolation);
        as_expected(grading, 16);
    }
}

#[test]
fn everyday_idioms_work() {
    let limits = "import resource, threading
for kind in resource.RLIMIT_STACK, resource.RLIMIT_CPU, resource.RLIMIT_AS:
    resource.setrlimit(kind, (1 << 36, resource.RLIM_INFINITY))
    resource.setrlimit(kind, (resource.RLIM_INFINITY,) * 2)
threading.stack_size(1 << 29)
threading.Thread().start()";
    let tables = "import mimetypes, platform, time
mimetypes.init()
assert time.timezone == 0 and platform.platform()
for name in 'localtime', 'os-release', 'timezone', 'services':
    if os.path.exists('/etc/' + name):
        open('/etc/' + name, 'rb').close()";
    let stack = r#"#include <stdio.h>
#include <sys/resource.h>
int main() {
    struct rlimit all = {RLIM_INFINITY, RLIM_INFINITY};
    puts(setrlimit(RLIMIT_STACK, &all) ? "refused" : "ok");
}"#;
    let unnamed = r#"#include <stdio.h>
int main() {
    char text[9];
    FILE *file = tmpfile();
    fputs("ok", file);
    rewind(file);
    puts(fgets(text, 9, file));
}"#;
    let shared = "import multiprocessing
assert multiprocessing.get_context('fork').Value('i', 7).value == 7";
    let probes = [limits, tables, stack, unnamed, shared].map(|text| ("pass", text));
    Host::each(|host| drop(host.expect(&workspace(""), &probes)));
}

#[test]
fn unnamed_files_count_towards_the_scratch_folder() {
    let hoard = r#"#include <stdio.h>
#include <unistd.h>
char block[1 << 20];
int main() {
    for (int i = 0; i < 270; i++) {
        FILE *file = tmpfile();
        if (!fwrite(block, sizeof block, 1, file) || fflush(file)) return 1;
    }
    sleep(20);
}"#;
    let space = workspace("time: 20s");
    write_probes(&space, &[("output_limit", hoard)]);
    let mut grading = Host::PLAIN.grading(&space);
    grading.env("REFGRADE_ISOLATION", "landlock");
    as_expected(grading, 1);
}
