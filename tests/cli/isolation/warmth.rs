//! A Python program in a warm interpreter gets the verdict that it would get in a cold one.

use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::json;

use super::host::{Host, as_expected, workspace, write_probes};
use crate::support::Ran;

const RIGHT: &[&str] = &[
    "import sys\nassert sys.stdin.buffer.read() == b'1 2\\n'\nsys.stdout.buffer.write(b'ok\\n')",
    "assert open(0).read() == '1 2\\n'\nprint('ok')",
    "assert open('/dev/stdin').read() == '1 2\\n'\nopen('/dev/stdout', 'w').write('ok\\n')",
    "import mmap, os\nassert os.fstat(0).st_size == 4\nassert mmap.mmap(0, 0, prot=1)[:] == b'1 2\\n'\nprint('ok')",
    "if __name__ == '__main__':\n    print('ok')",
    "import os, sys, __main__\nassert sys.argv == ['main.py'] and __main__.__file__ == os.path.abspath('main.py')\n\
     assert sys.path[0] == os.getcwd() and 'ok' in open(__file__).read()\nprint('ok')",
    "import sys, threading, time\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 29)\n\
     def down(n): return n and down(n - 1)\n\
     def work(): time.sleep(0.05); down(50000); print('ok')\nthreading.Thread(target=work).start()",
    "import sys\nassert sys.getrecursionlimit() == 1000\ndef down(n): return n and down(n - 1)\ndown(998)\nprint('ok')",
    "import functools, sys\nsys.setrecursionlimit(2**31 - 1)\n@functools.lru_cache(None)\n\
     def down(n): return n and down(n - 1)\ndown(400)\nprint('ok')",
    "print('ok')\nexit()\nprint('more')",
    "import os\nprint('ok', flush=True)\nos._exit(0)",
    "import atexit\natexit.register(print, 'ok')",
    "out = open(1, 'w', closefd=False)\nout.write('ok\\n')",
    "import sys\nsys.stdout = open(1, 'w')\nprint('ok')",
    "import sys\nprint('ok')\nsys.stdout.close()",
    "class Late:\n    def __del__(self): print('ok')\nlate = Late()",
    "import ctypes\nctypes.CDLL(None).puts(b'ok')",
    "import sys\nprint('noise', file=sys.stderr)\nassert sys.flags.hash_randomization == 0\nprint('ok')",
    "import multiprocessing\ndef twice(n): return 2 * n\nif __name__ == '__main__':\n    \
     with multiprocessing.get_context('fork').Pool(2) as pool:\n        \
     assert pool.map(twice, [1, 2]) == [2, 4]\n    print('ok')",
];

const WRONG: &[(&str, &str)] = &[
    ("wrong", "raise SystemExit(0)\nprint('ok')"),
    ("wrong", "print('ok')\nprint('ok')"),
    ("wrong", "import os\nprint('ok')\nos._exit(0)"),
    ("crash", "print('ok')\n1 / 0"),
    ("crash", "print('ok')\nexit('why')"),
    ("crash", "import os\nprint('ok', flush=True)\nos.abort()"),
    ("crash", "import os\nprint('ok', flush=True)\nos.write(3, bytes(40))"),
    ("crash", "def down(n): return n and down(n - 1)\ndown(1001)\nprint('ok')"),
    ("crash", "import math\nprint('ok')\nheapq"),
    ("compile_error", "print('ok'"),
    ("compile_error", "print('ok')\nreturn"),
];

#[test]
fn right_programs_pass_and_wrong_ones_do_not() {
    Host::each(|host| {
        let space = workspace("");
        let all = RIGHT.iter().map(|text| ("pass", *text)).chain(WRONG.iter().copied());
        space.records("probes.jsonl", all.map(|(verdict, text)| {
            json!({"problem": "probe", "language": "python", "program": text, "expect": verdict, "id": text})
        }));
        as_expected(host.grading(&space), RIGHT.len() + WRONG.len());
    });
}

#[test]
fn an_interpreter_starts_from_the_cache_or_despite_it() {
    let space = workspace("output: 1024GiB");
    let probe = "import resource, signal
assert resource.getrlimit(resource.RLIMIT_FSIZE)[0] == 2**40 + 1
assert signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL";
    write_probes(&space, &[("pass", probe)]);
    let grade = || {
        let mut grading = Host::PLAIN.grading(&space);
        grading.arg("--no-record").env("REFGRADE_CACHE", space.path("cache"));
        as_expected(grading, 1);
    };
    grade();
    let entry = fs::read_dir(space.path("cache/starts")).unwrap().next().unwrap().unwrap().path();
    let stored = || fs::metadata(&entry).unwrap();
    let first = stored();
    grade();
    assert_eq!(stored().ino(), first.ino());
    fs::write(&entry, &fs::read(&entry).unwrap()[..1000]).unwrap();
    grade();
    assert_eq!(stored().len(), first.len());
}

#[test]
fn what_a_package_does_as_python_starts_changes_no_verdict() {
    let echo = "import installed\nassert input() == '1 2'";
    let held = format!("{echo} and os.read(os.held, 9) == b''");
    let large = "import os; os.wait() if os.fork() else (b'x' * (60 << 20), os._exit(0))";
    for (hook, verdict, probe) in [
        ("import os; os.held = os.open(os.devnull, os.O_RDONLY)", "pass", &*held),
        ("import os; os.read(0, 100)", "pass", echo),
        (
            "import signal as s; s.signal(s.SIGCHLD, s.SIG_IGN)",
            "crash",
            "import installed\nprint('ok')\nexit(3)",
        ),
        // Nothing below that process's peak can be measured.
        (large, "error", echo),
    ] {
        let space = workspace("memory: 40MiB");
        let venv = space.path(".venv");
        super::reach::venv(Host::PLAIN, &venv, hook);
        write_probes(&space, &[("any", probe)]);
        // The second start is from the cache.
        for _ in 0..2 {
            let mut grading = Host::PLAIN.grading(&space);
            grading.arg("--no-record").env("REFGRADE_CACHE", space.path("cache"));
            grading.env("PATH", format!("{}/bin:/usr/bin:/bin", venv.display()));
            assert_eq!(Ran::from(grading, "").verdicts(), [verdict], "{hook}");
        }
    }
}

#[test]
#[ignore = "second tier: needs numpy and the solver libraries"]
fn numeric_and_solver_libraries_work() {
    let probes = [
        "import numpy\nassert round(numpy.linalg.det(numpy.eye(3) * 2)) == 8",
        "import gurobipy\nenv = gurobipy.Env(params={'OutputFlag': 0})\nm = gurobipy.Model(env=env)\n\
         m.setObjective(m.addVar(lb=1.5, vtype='I'))\nm.optimize()\nassert m.ObjVal == 2",
        "import pulp\nm = pulp.LpProblem()\nx = pulp.LpVariable('x', 1.5, cat='Integer')\nm += x\nm += x >= 1.5\n\
         m.solve(pulp.PULP_CBC_CMD(msg=False))\nassert x.value() == 2",
        "import highspy\nh = highspy.Highs()\nh.silent()\nh.minimize(h.addVariable(lb=2))\nassert h.getObjectiveValue() == 2",
        "from ortools.sat.python import cp_model\nm = cp_model.CpModel()\nm.Minimize(m.NewIntVar(2, 5, 'x'))\n\
         s = cp_model.CpSolver()\ns.Solve(m)\nassert s.ObjectiveValue() == 2",
    ];
    // The ordinary user's interpreter is the system's, which lacks them.
    Host::each(|host| {
        if !host.ordinary {
            host.expect(&workspace("time: 30s"), &probes.map(|probe| ("pass", probe)));
        }
    });
}
