//! Shards, and Slurm: a stand-in for its commands, and in the second tier the real thing.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::grade::{ADD, claim, program};
use crate::support::{BINARY, Ran, Workspace, shipped};

/// Twins among them, whose identity depends on their order in the whole input.
fn with_claims() -> Workspace {
    let space = Workspace::with_problems();
    space.records("c.jsonl", (0..200).map(|n| claim(&format!("It is {}.", 40 + n % 5))));
    space
}

fn stored(space: &Workspace, ledger: &str) -> Vec<String> {
    let rows = space.run(&["export", "--ledger", ledger]).exits(0).rows();
    let mut trials: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["trial"], row["verdict"])).collect();
    trials.sort();
    trials
}

#[test]
fn shards_split_a_run_exactly() {
    let space = with_claims();
    let mut whole = space.grade(&["c.jsonl", "--ledger", "whole.db"]).exits(0).rows();
    let mut parts: Vec<Value> = Vec::new();
    for shard in ["1/3", "2/3", "3/3"] {
        let rows =
            space.grade(&["c.jsonl", "--shard", shard, "--ledger", "parts.db"]).exits(0).rows();
        assert!(rows.len() > 40, "{}", rows.len());
        parts.extend(rows);
    }
    parts.sort_by_key(Value::to_string);
    whole.sort_by_key(Value::to_string);
    assert_eq!(parts, whole);
    assert_eq!(stored(&space, "parts.db"), stored(&space, "whole.db"));
}

#[test]
fn an_empty_shard_is_done_and_a_shard_0_is_refused() {
    let space = Workspace::with_problems();
    space.records("c.jsonl", [claim("42")]);
    let rows = ["1/2", "2/2"]
        .map(|shard| space.grade(&["c.jsonl", "--shard", shard]).exits(0).rows().len());
    assert_eq!(rows[0] + rows[1], 1);
    space.grade(&["c.jsonl", "--shard", "0/2"]).exits(2).says("I from 1 to N");
}

/// `sbatch` runs the array at once, and `after` following each shard.
fn on_stand_in(space: &Workspace, after: &str, squeue: &str) -> Command {
    let sbatch = format!(
        r#"echo "$@" >> submitted
for word; do case $word in --array=*) array=${{word#*=}};; esac; script=$word; done
for range in $(echo "$array" | tr , ' '); do for i in $(seq "${{range%-*}}" "${{range#*-}}"); do
  SLURM_ARRAY_TASK_ID=$i sh "$script" >> "$(dirname "$script")/shard-$i.log" 2>&1
  file=$(dirname "$script")/shard-$i.jsonl
  {after}
done; done
echo 77"#
    );
    with_commands(space, &sbatch, squeue)
}

/// `scancel` does nothing under any default of the user's, as if the job did not match it.
fn with_commands(space: &Workspace, sbatch: &str, squeue: &str) -> Command {
    let scancel = r#"env | grep -q ^SCANCEL_ || echo "$@" >> cancelled"#;
    for (name, body) in [("sbatch", sbatch), ("squeue", squeue), ("scancel", scancel)] {
        let name = format!("bin/{name}");
        space.write(&name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(space.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = space.command(&[
        "grade",
        "c.jsonl",
        "--format=jsonl",
        "--slurm=3",
        "--sbatch=--partition=cpu",
    ]);
    command
        .env("PATH", format!("{}:{}", space.path("bin").display(), std::env::var("PATH").unwrap()));
    command
}

#[test]
fn shards_are_told_the_encoding_and_hand_their_warnings_back() {
    let space = with_claims();
    space.write("a.md", b"---\nproblem: answer\nmodel: \xA3\xF3d\x9F\n---\n42");
    let grade = |more: &[&str]| {
        let mut command = on_stand_in(&space, "", "true");
        command.args(more);
        Ran::from(command, "").exits(0)
    };
    grade(&["a.md"]).says("warning: a.md: not UTF-8, so assumed to be windows-1252");
    grade(&["a.md", "--encoding=windows-1250"]).says("Łódź");
}

#[test]
fn shards_grade_as_strictly_as_the_run_that_submits_them() {
    let space = Workspace::with_problems();
    space.records("c.jsonl", ["Answer: 42", "Tom counted them, so 42."].map(claim));
    let mut command = on_stand_in(&space, "", "true");
    command.arg("--strict");
    assert_eq!(Ran::from(command, "").exits(0).verdicts(), ["pass", "no_answer"]);
    assert_eq!(space.grade(&["c.jsonl", "--shard", "1/1"]).verdicts(), ["pass", "pass"]);
}

const CUT_SHORT: &str = "head -c 5000 \"$file\" > cut; mv cut \"$file\"";

#[test]
fn a_shard_cut_short_is_submitted_again_and_carries_on() {
    let space = with_claims();
    let local = space.grade(&["c.jsonl", "--ledger", "local.db"]).exits(0);
    let once = format!("if [ $i = 2 ] && mkdir once 2>/dev/null; then {CUT_SHORT}; fi");
    let ran = Ran::from(on_stand_in(&space, &once, "true"), "").exits(0);
    assert_eq!(ran.stdout, local.stdout);
    assert_eq!(stored(&space, ".refgrade/ledger.db"), stored(&space, "local.db"));
    let submitted = space.read("submitted");
    let lines: Vec<&str> = submitted.lines().collect();
    assert!(
        lines.len() == 2 && lines[0].contains("--partition=cpu") && lines[1].contains("--array=2 "),
        "{submitted}"
    );
}

#[test]
fn a_shard_that_never_finishes_is_given_up_and_the_rest_is_kept() {
    let space = with_claims();
    let always = format!("if [ $i = 2 ]; then {CUT_SHORT}; fi");
    let ran = Ran::from(on_stand_in(&space, &always, "true"), "")
        .exits(2)
        .says("1 shard did not finish in 3 attempts");
    assert_eq!(space.read("cancelled"), "77\n".repeat(3));
    assert!((100..200).contains(&ran.rows().len()));
    assert_eq!(stored(&space, ".refgrade/ledger.db").len(), ran.rows().len());
}

#[test]
fn an_interrupt_cancels_the_job() {
    let space = with_claims();
    let mut command = on_stand_in(&space, CUT_SHORT, "kill -INT $PPID; echo 77_1");
    command.stdin(Stdio::null()).env("SCANCEL_STATE", "RUNNING");
    Ran::from(command, "").exits(2).says("job 77 is cancelled");
    assert_eq!(space.read("cancelled"), "77\n");
}

/// Submits a job that waits. With `--quiet` it prints nothing, and with `--wait` it fails.
const SUBMITS: &str = r#"echo "$@" >> submitted
for word; do case $word in --clusters=*) on=";${word##*,}";; --quiet) exit;; esac; done
[ -z "$SBATCH_WAIT" ] || exit 1
echo "$word" > script; echo "$on" > cluster; echo "77$on"; echo 'Mind your quota.'"#;

/// Lists the job only to one who asks its cluster with no filter. At the second look its first
/// shard has run, at the third its second; the last runs then too, or else in a second job.
const LISTS: &str = r#"for word; do case $word in --clusters=*) on=";${word#*=}";; esac; done
[ -z "$on" ] || echo "CLUSTER: ${on#;}"
[ "$on" = "$(cat cluster)" ] && ! env | grep -q ^SQUEUE_ || exit 0
echo >> looks
grade() { SLURM_ARRAY_TASK_ID=$1 sh "$(cat script)" >&2; }
case $(grep -c '' looks) in
  1) echo '77_[1-3]';;
  2) grade 1; echo '77_[2-3]';;
  3) grade 2; [ -n "$LOSES_A_SHARD" ] || grade 3;;
  4) grade 3;;
esac"#;

#[test]
fn a_waiting_job_is_submitted_once_whatever_the_users_defaults() {
    let space = with_claims();
    let mut command = with_commands(&space, SUBMITS, LISTS);
    command.envs([("SQUEUE_PARTITION", "gpu"), ("SQUEUE_STATES", "R"), ("SBATCH_WAIT", "1")]);
    command.arg("--sbatch=--quiet");
    assert_eq!(Ran::from(command, "").exits(0).rows().len(), 200);
    assert_eq!(space.read("submitted").lines().count(), 1);
}

#[test]
fn a_job_is_watched_and_cancelled_on_the_cluster_that_took_it() {
    let space = with_claims();
    let mut command = with_commands(&space, SUBMITS, LISTS);
    command.arg("--sbatch=--clusters=east,west").env("LOSES_A_SHARD", "1");
    let ran = Ran::from(command, "").exits(0);
    assert_eq!(ran.says("1 shard again as Slurm job 77 on cluster west").rows().len(), 200);
    assert_eq!(space.read("submitted").lines().count(), 2);
    assert_eq!(space.read("cancelled"), "--clusters=west 77\n");
}

#[test]
#[ignore = "second tier: needs root, slurmctld, slurmd and slurm-client"]
fn four_shards_on_two_real_nodes_survive_a_kill() {
    let space = Workspace::with_problems();
    let slow = |n: usize| {
        program(
            &format!("p{n}"),
            &format!("import time\ntime.sleep(0.15)\n{}", ADD.replace('+', ["+", "-"][n % 2])),
        )
    };
    space.records("c.jsonl", (0..48).map(slow));
    let local = space.grade(&["c.jsonl", "--ledger", "local.db", "--jobs", "8"]).exits(0);
    let session = r#"SQUEUE_PARTITION=other "$REFGRADE" grade c.jsonl --slurm 4 --jobs 1 --format jsonl &
        for _ in $(seq 600); do [ -s .refgrade/slurm-*/shard-2.jsonl ] && break; sleep 0.1; done
        scancel --signal=KILL --full 1_2
        wait $! && cat slurm/jobs.txt >&2"#;
    let mut cluster = Command::new("bash");
    cluster.args([&shipped("tests/slurm-cluster.sh"), session]).current_dir(space.root());
    cluster.env("REFGRADE", BINARY).env("REFGRADE_CACHE", space.path("cache"));
    let ran = Ran::from(cluster, "").exits(0).says("submitted 1 shard again");
    assert_eq!(ran.says("NodeList=node1").says("NodeList=node2").stdout, local.stdout);
    assert_eq!(stored(&space, ".refgrade/ledger.db"), stored(&space, "local.db"));
}
