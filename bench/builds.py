"""Distinct C++ and Java programs, each built and run on three cases, beside the plain compiler.

    python3 bench/builds.py [cpp] [cpp-headers] [java] [--programs N]

The peer builds and runs one program on each core at a time, with no isolation. refgrade starts with
an empty cache, and then grades other programs with what it has prepared. No build is reused.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from measure import REFGRADE, measure, row

CASES = 3

# Each prints how many different numbers it is given, plus a constant of its own less the same.
CPP = [
    """vector<long long> a(n); for (auto &x : a) cin >> x;
    sort(a.begin(), a.end()); int count = unique(a.begin(), a.end()) - a.begin();""",
    """map<int, int> seen; for (int i = 0, x; i < n; i++) { cin >> x; seen[x]++; }
    int count = seen.size();""",
    """priority_queue<int> heap; for (int i = 0, x; i < n; i++) { cin >> x; heap.push(x); }
    int count = 0;
    for (int last = -1; !heap.empty(); heap.pop()) {
        count += heap.top() != last; last = heap.top(); }""",
    """unordered_set<string> seen; for (string word; cin >> word;) seen.insert(word);
    int count = seen.size();""",
]
JAVA = [
    """Scanner in = new Scanner(System.in); int n = in.nextInt();
    Set<Integer> seen = new TreeSet<>();
    while (n-- > 0) seen.add(in.nextInt());
    long count = seen.size();""",
    """BufferedReader in = new BufferedReader(new InputStreamReader(System.in)); in.readLine();
    StringTokenizer words = new StringTokenizer(in.readLine());
    Map<String, Integer> seen = new HashMap<>();
    while (words.hasMoreTokens()) seen.merge(words.nextToken(), 1, Integer::sum);
    long count = seen.size();""",
    """BufferedReader in = new BufferedReader(new InputStreamReader(System.in)); in.readLine();
    long count = Arrays.stream(in.readLine().split(" ")).map(Long::valueOf).distinct().count();""",
]
HEADERS = {
    "cpp": ["bits/stdc++.h"],
    "cpp-headers": ["iostream", "vector", "algorithm", "map", "queue", "unordered_set"],
}

# Its arguments are the file's name, the build, the run and the records.
PLAIN = """import json, os, subprocess, sys, tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
name, build, run, records = sys.argv[1:]
def grade(line):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(json.loads(line)["program"])
        subprocess.run([*build.split(), name], cwd=folder, check=True)
        for case in Path("cases/distinct").glob("*.in"):
            ran = subprocess.run(run.split(), cwd=folder, input=case.read_bytes(), stdout=-1)
            assert ran.stdout == case.with_suffix(".out").read_bytes()
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    list(pool.map(grade, open(records)))
"""


def program(kind: str, number: int) -> str:
    if kind == "java":
        return f"""import java.io.*;\nimport java.util.*;\npublic class Main {{
    static int own = {number};
    public static void main(String[] args) throws IOException {{
    {JAVA[number % len(JAVA)]}
    System.out.println(count + own - {number}); }} }}\n"""
    includes = "".join(f"#include <{name}>\n" for name in HEADERS[kind])
    return f"""{includes}using namespace std;\nint own = {number};\nint main() {{ int n; cin >> n;
    {CPP[number % len(CPP)]}
    cout << count + own - {number} << endl; }}\n"""


def write_cases(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "problem.yaml").write_text("title: Distinct numbers\n")
    chance = random.Random(1)
    for case in range(CASES):
        numbers = [chance.randrange(100) for _ in range(100)]
        (folder / f"{case}.in").write_text(f"{len(numbers)}\n{' '.join(map(str, numbers))}\n")
        (folder / f"{case}.out").write_text(f"{len(set(numbers))}\n")


def compare(kind: str, count: int, folder: Path) -> None:
    language = kind.partition("-")[0]
    for name, first in ("first.jsonl", 0), ("second.jsonl", count):
        texts = (program(kind, number) for number in range(first, first + count))
        records = ({"problem": "distinct", "language": language, "program": it} for it in texts)
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    commands = ["main.cpp", "c++ -O2 -std=gnu++20 -o main", "./main"]
    if language == "java":
        commands = ["Main.java", "javac", "java Main"]
    peer = measure([sys.executable, "-c", PLAIN, *commands, "first.jsonl"], folder)
    row(f"{kind}: the plain compiler", count, peer)
    for name, state in ("first.jsonl", "empty cache"), ("second.jsonl", "prepared"):
        command = [REFGRADE, "grade", name, "--no-record", "--format", "jsonl"]
        ours = measure(command, folder, {"REFGRADE_CACHE": str(folder / "cache")})
        verdicts = [json.loads(line)["verdict"] for line in ours.stdout.read_text().splitlines()]
        if verdicts != ["pass"] * count:
            sys.exit(f"refgrade did not pass every program: {verdicts}")
        row(f"{kind}: refgrade, {state}", count, ours, peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["cpp", "cpp-headers", "java"])
    parser.add_argument("--programs", type=int, default=100)
    options = parser.parse_args()
    for kind in options.kinds:
        with tempfile.TemporaryDirectory() as scratch:
            write_cases(Path(scratch, "cases/distinct"))
            compare(kind, options.programs, Path(scratch))


if __name__ == "__main__":
    main()
