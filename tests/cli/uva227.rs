//! The UVa 227 suite: it passes right programs in any style, and catches wrong ones that pass the sample.

use serde_json::{Value, json};

use crate::support::{Ran, Workspace, reference_data, shipped};

fn grade(space: &Workspace, args: &[&str]) -> Ran {
    let cases = shipped("cases/uva-227");
    space.grade(&[args, &["--cases", &cases, "--problem", "uva-227", "--no-record"]].concat())
}

/// A right program. Each `IF(NAME, a, b)` is `a` in the mutant of that name, and `b` otherwise.
const PROGRAM: &str = r#"
#include <stdio.h>
#include <string.h>
#define IS(name) !strcmp(MUTANT, #name)
#define IF(name, wrong, right) (IS(name) ? (wrong) : (right))
char cells[999], *g = cells + 400, line[999], moves[9999], last[25];
int main(void) {
    int legal = 1, gap = 0, shown = 0, total = 0;
    for (int number = 1; number <= IF(HundredPuzzles, 128, 999); number++) {
        for (int r = 0; r < 5; r++) {
            if (!fgets(line, 999, stdin) || !strcmp(line, "Z\n")) return 0;
            int skip = IF(StripsInput, number == 1 && r == 0, IF(SkipsSpaceAfterZero, number > 1 && r == 0, IS(StripsRowStart)));
            if (IS(RowTakenForMoves) && strspn(line, "ABLR ") == 5) return 0;
            memcpy(g + 5 * r, line + (skip && *line == ' '), 5);
        }
        if (IS(SkipsRepeatedFrame) && number != 3 && !memcmp(last, g, 25)) return 0;
        memcpy(last, g, 25);
        for (int cell = IF(MissesFirstCell, 1, 0); cell < IF(MissesLastCell, 24, 25); cell++)
            if (g[cell] == ' ') gap = cell;
        int count = 0, lines = 0, rest = 0;
        while (fgets(line, 999, stdin)) {
            int length = strcspn(line, "0\n"), closed = line[length] == '0';
            if (length > IF(LineOf80, 80, IF(LineOf128, 128, 999))) length = 80;
            if (++lines <= IF(TwoLines, 2, IF(TenLines, 10, IF(HundredLines, 100, 9999))))
                memcpy(moves + count, line, length), count += length;
            if (closed && !(IS(MissesLoneZero) && length == 0)) break;
            if (IS(StopsReadingWhenIllegal) && gap < 5 && *moves == 'A') break;
        }
        if (count > IF(HundredMoves, 100, IF(KibiMoves, 1024, 9999))) count = 100;
        if (IS(StaleMoves) && number > 1 && count == 0) count = 1;
        total += count;
        legal = IF(FlagNeverReset, legal, IF(NoMovesIsIllegal, count > 0, IF(SharedBuffer, total < 2048, 1)));
        int r = gap / 5, c = gap % 5;
        for (int at = 0; at < count; at++) {
            int move = moves[at], nr = r + (move == 'B') - (move == 'A'), nc = c + (move == 'R') - (move == 'L');
            if (IS(CancelsPairs) && at + 1 < count && move + moves[at + 1] == 'L' + 'R') { at++; continue; }
            int off = nr < 0 || nr > IF(BottomUnchecked, 5, IF(BottomTooNear, 3, 4))
                || nc < IF(LeftUnchecked, -1, 0) || nc > IF(RightUnchecked, 5, IF(RightTooNear, 3 + (r > 0), 4));
            off = IF(FlatArray, nr * 5 + nc < 0 || nr * 5 + nc > 24, off);
            if (IS(OneCornerMissed) && r == 4 && c == 0 && move == 'L') continue;
            if (IS(LastMoveUnchecked) && off && at == count - 1) continue;
            if (IS(FirstMoveUnchecked) && off && at == 0) continue;
            if (IS(Torus) && nr >= 0) nr %= 5, nc = (nc + 5) % 5, off = 0;
            if (IS(OnlyEndChecked) && nr > -2 && nr < 6 && nc > -2 && nc < 6 && at < count - 1) off = 0;
            if (off) { legal = IF(FlagToggles, count > 9 ? 0 : !legal, 0); continue; }
            if (IS(FlagOverwritten) && count < 9) legal = 1;
            g[r * 5 + c] = g[nr * 5 + nc], g[nr * 5 + nc] = ' ', r = nr, c = nc;
        }
        if (IS(SolvedIsSpecial) && !memcmp(g, "ABCDEFGHIJKLMNOPQRSTUVWX ", 25)) legal = 0;
        if (IF(GapOnlyAfterFrames, shown, number > 1)) puts("");
        shown = legal;
        rest = IF(OneDigit, number % 10, IF(TwoDigits, number % 100, IF(ByteCounter, number % 256, number)));
        printf("Puzzle #%d:\n", rest);
        if (!legal) puts("This puzzle has no final configuration.");
        for (char *row = g; legal && row < g + 25; row += 5) {
            sprintf(line, "%c %c %c %c %c", row[0], row[1], row[2], row[3], row[4]);
            if (row[4] == ' ' && IF(TrimsOutput, row == g + 20, IS(TrimsRows))) line[7] = 0;
            puts(line);
        }
    }
    return 0;
}
"#;

/// The names in `IF(..)` and `IS(..)`, which start with a capital.
fn mutants() -> Vec<&'static str> {
    let names = PROGRAM.split("IF(").skip(1).chain(PROGRAM.split("IS(").skip(1));
    let mut names: Vec<&str> = names.filter_map(|rest| rest.split([',', ')']).next()).collect();
    names.retain(|name| name.starts_with(char::is_uppercase));
    names.sort_unstable();
    names.dedup();
    names
}

fn mutant(name: &str) -> Value {
    json!({"id": name, "language": "c", "program": format!("#define MUTANT \"{name}\"\n{PROGRAM}")})
}

fn ids_with(ran: &Ran, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let rows = ran.rows().into_iter().filter(|row| wanted(row["verdict"].as_str().unwrap()));
    rows.map(|row| row["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_mutant_passes_the_sample_and_fails_the_suite() {
    let space = Workspace::new();
    let names = mutants();
    assert!(names.len() >= 35, "{names:?}");
    space.records("mutants.jsonl", names.iter().copied().chain(["None"]).map(mutant));
    let sample = grade(&space, &["mutants.jsonl", "--case", "sample"]).exits(0);
    assert_eq!(ids_with(&sample, |verdict| verdict != "pass"), [""; 0]);
    let suite = grade(&space, &["mutants.jsonl", "--shrink", "0"]).exits(0);
    assert_eq!(ids_with(&suite, |verdict| verdict == "pass"), ["None"]);
    assert_eq!(
        ids_with(&suite, |v| v == "format"),
        ["GapOnlyAfterFrames", "TrimsOutput", "TrimsRows"]
    );
}

#[test]
fn right_programs_pass_however_they_read() {
    let readers = [
        // By scanf, ending at any first row that starts with Z.
        r#"for (int r = 0; r < 5; r++) { if (scanf("%5c%*c", g + 5 * r) != 1 || *g == 'Z') return 0; }
           for (char m; scanf(" %c", &m) == 1 && m != '0';) moves[count++] = m;
           getchar();"#,
        // By whole lines into small buffers, taking the moves as words.
        r#"for (int r = 0; r < 5; r++) { char row[7]; if (!fgets(row, 7, stdin) || strlen(row) < 6) return 0; memcpy(g + 5 * r, row, 5); }
           for (char word[256]; scanf("%255s", word) == 1;) {
               count += sprintf(moves + count, "%s", word);
               if (moves[count - 1] == '0') break;
           }
           count--, getchar();"#,
        // By character, ending at any Z.
        r#"for (int at = 0; at < 25;) { int c = getchar(); if (c == 'Z') return 0; if (c != '\n') g[at++] = c; }
           for (int c; (c = getchar()) != '0';) if (c != '\n') moves[count++] = c;"#,
        // By lines, ending at any row that starts with Z.
        r#"for (int r = 0; r < 5; r++) { char row[9]; if (*fgets(row, 9, stdin) == 'Z') return 0; memcpy(g + 5 * r, row, 5); }
           for (char m; scanf(" %c", &m) == 1 && m != '0';) moves[count++] = m;
           getchar();"#,
    ];
    let program = |reader: &str| {
        format!(
            r#"#include <stdio.h>
            #include <string.h>
            int main(void) {{ for (int number = 1;; number++) {{
                char g[26] = "", moves[4096];
                int count = 0;
                {reader}
                int gap = strchr(g, ' ') - g;
                for (char *m = moves; m < moves + count && gap >= 0; m++) {{
                    int to = *m == 'A' ? gap - 5 : *m == 'B' ? (gap < 20 ? gap + 5 : -1)
                        : *m == 'L' ? (gap % 5 ? gap - 1 : -1) : (gap % 5 < 4 ? gap + 1 : -1);
                    if (to >= 0) g[gap] = g[to], g[to] = ' ';
                    gap = to;
                }}
                printf("\nPuzzle #%d:\n" + (number == 1), number);
                if (gap < 0) puts("This puzzle has no final configuration.");
                else for (int at = 0; at < 25; at++) putchar(g[at]), putchar(" \n"[at % 5 == 4]);
            }} }}"#
        )
    };
    let space = Workspace::new();
    space.records("right.jsonl", readers.map(|r| json!({"language": "c", "program": program(r)})));
    assert_eq!(grade(&space, &["right.jsonl"]).exits(0).verdicts(), ["pass"; 4]);
}

#[test]
fn a_stored_case_with_a_z_tile_is_graded_and_shrinks_to_one_without() {
    let space = Workspace::new();
    let puzzle = "AZCDE\\nFGHIJ\\nKLMN \\nOPQRS\\nTUVWX\\nLLRRR0\\n";
    let problem = format!("oracle: builtin:uva227\ncases: [{{input: \"{puzzle}{puzzle}Z\\n\"}}]\n");
    space.write("cases/uva-227/problem.yaml", problem);
    space.records("two.jsonl", ["None", "FlatArray"].map(mutant));
    let ran = space.grade(&["two.jsonl", "--problem", "uva-227"]).exits(0);
    assert_eq!(ran.verdicts(), ["pass", "wrong"]);
    assert_eq!(ran.rows()[1]["failure"]["input"].as_str().unwrap().matches('Z').count(), 1);
    space.run(&["check"]).exits(0);
}

#[test]
fn no_shipped_case_holds_a_z_tile() {
    let space = Workspace::new();
    let program = "#include <stdio.h>\n\
        int main() { int z = 0; for (int c; (c = getchar()) != EOF;) z += c == 'Z'; return z != 1; }";
    space.write("counts.c", program);
    let rows = grade(&space, &["counts.c", "--shrink", "0"]).exits(0).rows();
    let tried = &rows[0]["cases_tried"];
    let findings = rows[0]["findings"].to_string();
    assert!(findings.contains(&format!("{tried} of {tried} cases: wrong on")), "{findings}");
    assert!(!findings.contains("crash"), "{findings}");
}

/// It was saved by release 0.1.0, whose cases held Z tiles.
#[test]
fn an_earlier_baseline_still_holds() {
    let baseline = shipped("tests/fixtures/uva-227-baseline.json");
    let args = [&shipped("candidates/uva-227"), "--shrink", "0", "--baseline", &baseline];
    grade(&Workspace::new(), &args).exits(0);
}

#[test]
fn the_examples_get_their_expected_verdicts() {
    let verdicts = grade(&Workspace::new(), &[&shipped("candidates/uva-227")]).exits(0).verdicts();
    for verdict in ["pass", "wrong", "format", "crash", "no_answer"] {
        assert!(verdicts.iter().any(|other| other == verdict), "{verdicts:?}");
    }
}

#[test]
#[ignore = "second tier: needs the reference data"]
fn reference_programs_get_their_labels_and_small_counterexamples() {
    let space = Workspace::new();
    let accepted = grade(&space, &[&reference_data("uva227/o3-mini-high.py")]).exits(0);
    assert_eq!(accepted.verdicts(), ["pass"]);
    let ran = grade(&space, &[&reference_data("uva227/programs.jsonl")]).exits(0);
    assert_eq!(ids_with(&ran, |verdict| verdict == "pass"), ["right"]);
    for row in &ran.rows()[1..] {
        let input = row["failure"]["input"].as_str().unwrap();
        let puzzles = input.matches('0').count();
        let letters = input.matches(char::is_alphabetic).count();
        assert!(puzzles <= 2 && letters - 24 * puzzles - 1 <= 3, "{input}");
    }
}
