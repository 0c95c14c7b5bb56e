//! What a program can read, write, connect to and signal.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::path::Path;
use std::process::{Command, Stdio};

use super::host::{Denied, Host, as_expected, workspace, write_probes};
use crate::support::{Ran, Workspace};

#[test]
fn the_users_files_are_neither_read_nor_changed() {
    Host::each(|host| {
        let (space, elsewhere) = (workspace(""), Workspace::new());
        space.write("canary", "int canary;");
        elsewhere.write("canary", "secret");
        fs::set_permissions(elsewhere.root(), fs::Permissions::from_mode(0o777)).unwrap();
        let before = fs::metadata(space.path("canary")).unwrap();
        let paths = format!("here, there = {:?}, {:?}\n", space.root(), elsewhere.root());
        let reads = "for name in 'canary', 'cases/probe/problem.yaml', 'probes.jsonl', '.refgrade/ledger.db':
    refused(open, f'{here}/{name}')
    for pid in os.getpid(), os.getppid():
        refused(open, f'/proc/{pid}/root{here}/{name}')
refused(os.listdir, here)
refused(open, there + '/canary')
os.symlink(here + '/canary', 'link')
refused(open, 'link')
refused(os.link, here + '/canary', 'hard')";
        let writes = "refused(open, there + '/new', 'w')
refused(open, here + '/canary', 'a')
refused(os.truncate, here + '/canary', 0)
refused(os.open, here + '/canary', os.O_RDONLY | os.O_TRUNC)
refused(os.remove, here + '/canary')
for change, value in (os.chmod, 0o777), (os.utime, (1, 1)):
    try:
        change(here + '/canary', value)
    except OSError:
        pass
open('own', 'w').write('fine')";
        let include = format!("#include {:?}\nint main() {{}}", space.path("canary"));
        host.expect(
            &space,
            &[
                ("pass", &(paths.clone() + reads)),
                ("pass", &(paths + writes)),
                ("compile_error", &include),
            ],
        );
        let after = fs::metadata(space.path("canary")).unwrap();
        assert_eq!(space.read("canary"), "int canary;");
        assert_eq!(after.permissions(), before.permissions());
        assert_eq!(after.modified().unwrap(), before.modified().unwrap());
        assert!(!elsewhere.path("new").exists());
    });
}

#[test]
fn the_environment_and_the_command_line_stay_outside() {
    Host::each(|host| {
        let space = workspace("");
        let python = "assert 'CANARY' not in os.environ
for pid in os.getpid(), os.getppid():
    try:
        assert b'CANARY' not in open(f'/proc/{pid}/environ', 'rb').read()
    except OSError:
        pass";
        let c = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main() {
    char *names[] = {"environ", "cmdline", "mem"}, path[99];
    for (int i = 0; i < 3; i++) {
        sprintf(path, "/proc/%d/%s", getppid(), names[i]);
        if (fopen(path, "r")) return 1;
    }
    puts(getenv("CANARY") ? "seen" : "ok");
}"#;
        write_probes(&space, &[("pass", python), ("pass", c)]);
        let mut grading = host.grading(&space);
        grading.env("CANARY", "secret");
        as_expected(grading, 2);
    });
}

#[test]
fn no_listener_hears_anything() {
    Host::each(|host| {
        let space = workspace("");
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let stream = UnixListener::bind(space.path("stream")).unwrap();
        let datagram = UnixDatagram::bind(space.path("datagram")).unwrap();
        let probe = format!(
            "from socket import *
refused(lambda: socket().connect(('127.0.0.1', {})))
refused(lambda: socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {})))
refused(lambda: socket(AF_UNIX).connect({:?}))
refused(lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', {:?}))",
            tcp.local_addr().unwrap().port(),
            udp.local_addr().unwrap().port(),
            space.path("stream"),
            space.path("datagram"),
        );
        host.expect(&space, &[("pass", &probe)]);
        tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
        stream.set_nonblocking(true).and(datagram.set_nonblocking(true)).unwrap();
        assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());
        assert!(stream.accept().is_err() && datagram.recv(&mut [0]).is_err());
    });
}

#[test]
fn only_its_own_processes_can_be_signalled() {
    Host::each(|host| {
        let mut bystander =
            host.as_user(Command::new("cat")).stdin(Stdio::piped()).spawn().unwrap();
        let outside = format!(
            "import resource
refused(os.kill, {0}, 15)
refused(resource.prlimit, {0}, resource.RLIMIT_NOFILE, (0, 0))",
            bystander.id()
        );
        let server = "for signal in 2, 19, 9:
    try:
        os.kill(os.getppid(), signal)
    except OSError:
        pass
refused(open, f'/proc/{os.getppid()}/mem', 'r+b')
refused(open, f'/proc/{os.getppid()}/fd/3', 'wb')
for descriptor in range(3, 64):
    refused(os.fstat, descriptor)";
        let own = "import subprocess
child = subprocess.Popen(['sleep', '20'])
child.terminate()
assert child.wait() == -15";
        host.expect(&workspace(""), &[("pass", &outside), ("pass", server), ("pass", own)]);
        assert!(bystander.try_wait().unwrap().is_none());
        drop(bystander.stdin.take());
        assert!(bystander.wait().unwrap().success());
    });
}

/// Makes a venv with the package `installed`, and a `.pth` file that holds `line`.
pub fn venv(host: Host, folder: &Path, line: impl AsRef<Path>) {
    let python = if host.ordinary { "/usr/bin/python3" } else { "python3" };
    let made = Command::new(python).args(["-m", "venv", "--without-pip"]).arg(folder).status();
    assert!(made.unwrap().success());
    let version = fs::read_dir(folder.join("lib")).unwrap().next().unwrap().unwrap().path();
    fs::write(version.join("site-packages/installed.py"), "").unwrap();
    fs::write(version.join("site-packages/own.pth"), line.as_ref().to_str().unwrap()).unwrap();
}

#[test]
fn a_venv_works_wherever_it_is_and_shows_nothing_around_it() {
    Host::each(|host| {
        for place in [".venv", ""] {
            let space = workspace("");
            space.write("answers/__init__.py", "");
            venv(host, &space.path(place), space.root());
            let probe = format!(
                "import installed
refused(open, installed.__file__, 'a')
for name in 'cases/probe/problem.yaml', 'probes.jsonl', 'answers/__init__.py':
    refused(open, {:?} + '/' + name)",
                space.root()
            );
            write_probes(&space, &[("pass", &probe)]);
            let mut grading = host.grading(&space);
            grading
                .env("PATH", format!("{}:/usr/bin:/bin", space.path(place).join("bin").display()));
            as_expected(grading, 1);
        }
    });
}

#[test]
fn start_up_files_run_only_for_code_that_needs_packages() {
    let host = Host { denied: Denied::Nothing, ordinary: false };
    let space = workspace("");
    venv(host, &space.path(".venv"), Path::new("import sys; print('noise'); sys.started = 1"));
    let programs = [
        "import sys, json, copy\nassert not hasattr(sys, 'started')\nprint('ok')",
        "import sys, installed\nassert sys.started\nprint('ok')",
        "import sys\n__import__('installed')\nassert sys.started\nprint('ok')",
        "try: import absent\nexcept ImportError: import installed\nprint('ok')",
    ];
    let record = |text| serde_json::json!({"problem": "probe", "language": "python", "program": text, "expect": "pass"});
    space.records("probes.jsonl", programs.map(record));
    let mut grading = host.grading(&space);
    grading.env("PATH", format!("{}:/usr/bin:/bin", space.path(".venv/bin").display()));
    as_expected(grading, programs.len());
}

#[test]
fn a_workspace_inside_a_shown_folder_stays_hidden() {
    Host::each(|host| {
        let space = workspace("");
        space.write("shared/data", "").write("shared/work/canary", "");
        let table = space.path("table.yaml");
        space.write("table.yaml", "python: {expose: [shared]}");
        let probe = format!(
            "os.chdir({:?})\nopen('data')\nrefused(open, 'work/canary')",
            space.path("shared")
        );
        write_probes(&space, &[("pass", &probe)]);
        let args = ["grade", "../../probes.jsonl", "--cases", "../../cases", "--format", "jsonl"];
        let mut grading = host.command(&space, &args);
        grading.arg("--languages").arg(table).current_dir(space.path("shared/work"));
        as_expected(grading, 1);
    });
}

#[test]
fn without_isolation_code_runs_only_when_asked_to() {
    let host = Host { denied: Denied::Everything, ordinary: false };
    host.confine(|| {
        let space = workspace("");
        write_probes(&space, &[("pass", "")]);
        let refused = Ran::from(host.grading(&space), "").exits(2).says("--no-sandbox");
        assert_eq!(refused.verdicts(), ["error"]);
        space.run(&["doctor"]).exits(2).says("Isolation: none").says("--no-sandbox");
        let mut grading = host.grading(&space);
        grading.arg("--no-sandbox");
        assert_eq!(as_expected(grading, 1)[0]["isolation"], "none");
    });
}

#[test]
fn a_kind_of_isolation_can_be_chosen() {
    let space = workspace("");
    write_probes(&space, &[("pass", "")]);
    let with = |kind| {
        let mut grading = Host::PLAIN.grading(&space);
        grading.arg("--no-record").env("REFGRADE_ISOLATION", kind);
        grading
    };
    assert_eq!(as_expected(with("landlock"), 1)[0]["isolation"], "landlock");
    Ran::from(with("namespace"), "").exits(2).says("did you mean `namespaces`");
}
