# How a function is called in each language. `Recipe` in recipe.rs describes each key, and the
# files are in the language's folder under drivers/.
cpp:
  folder: cpp
  files: [refgrade.hpp]
  program: |
    #include <bits/stdc++.h>
    #include "refgrade.hpp"
    {imports}
    {code}
    {tests}
    signed main() {
      refgrade::serve([](signed refgrade_index, const refgrade::Value &refgrade_given) -> std::string {
        switch (refgrade_index) {
    {calls}
        }
        return {};
      });
    }
  guards: ["#define _GLIBCXX_ASSERTIONS 1\n", "#pragma GCC optimize(\"trapv\")\n"]
  member: "{owner}().{function}"
  written: "case {index}: return refgrade::encode({callee}({arguments}));"
  given: >-
    case 0: { struct refgrade_like { static void call({parameters}) {} };
    return refgrade::apply(&refgrade_like::call, refgrade_given,
    [](auto &&...all) -> decltype({callee}(std::forward<decltype(all)>(all)...))
    { return {callee}(std::forward<decltype(all)>(all)...); }); }
  shared: "case 0: refgrade_tests(); return refgrade::encode(refgrade_given.items[0].text);"
  # A bare literal would reach the C library's function of the same name, such as `strlen`.
  in_arguments:
    - ['^"(?:\\.|[^"\\])*"$', "refgrade::literal::Text($0)"]
  in_tests:
    - ['\bint\s+main\s*\(\s*\)', "void refgrade_tests()"]
    - ['\bassert\s*\(', REFGRADE_ASSERT(]
  stub: throw 0;
  libraries:
    boost:
      used: 'boost::'
      imports: "#include <boost/any.hpp>"
      files: [boost/any.hpp]
      lacking: "boost/\\S+: No such file|'boost/\\S+' file not found"
    openssl:
      used: openssl/
      files: [openssl/md5.h]
      lacking: "openssl/\\S+(: No such file|' file not found)|undefined reference to .(EVP_|SHA)"

java:
  folder: java
  files: [refgrade/Refgrade.java]
  program: |
    {imports}
    {code}
    {tests}
    public class RefgradeMain extends refgrade.Refgrade {
      public static void main(String[] arguments) throws Exception { new RefgradeMain().serve(); }
      protected Object call(int refgradeIndex, Value refgradeGiven) throws Throwable {
        switch (refgradeIndex) {
    {calls}
        }
        return null;
      }
    }
  member: "new {owner}().{function}"
  static_member: "{owner}.{function}"
  written: "case {index}: return exactly({callee}({arguments}));"
  given: 'case 0: return apply({owner}.class, "{function}", refgradeGiven);'
  shared: "case 0: RefgradeTests.main(new String[0]); return refgradeGiven.items.get(0).text;"
  in_code:
    - ['(?m)^\s*package\s+[\w.]+\s*;', ""]
    - ['(?m)^[ \t]*public\s+((?:final\s+|abstract\s+)*(?:class|interface|enum|record)\s)', $1]
  in_tests:
    - ['(?s)^\s*(public\s+static\s+void\s+main.*)$', "class RefgradeTests extends {owner} { $1 }"]
    - ['public\s+class\s+Main\b', class RefgradeTests]
  stub: throw new Error();
  libraries:
    javatuples:
      unimported: 'import\s+org\.javatuples\.(\*|Pair|Triplet|Tuple)\s*;'
      used: '\b(Pair|Triplet|Tuple|javatuples)\b'
      imports: import org.javatuples.*;
      files: [org/javatuples/Tuple.java, org/javatuples/Pair.java, org/javatuples/Triplet.java]
      lacking: 'symbol: +(class|variable) (Unit|Quartet|Quintet|Sextet|Septet|Octet|KeyValue)\b'

javascript: &javascript
  folder: javascript
  files: [refgrade.cjs]
  program: |
    const refgrade = require("./refgrade.cjs"); {imports}{code}
    ;refgrade.serve((refgrade_index, refgrade_given) => {
      switch (refgrade_index) {
    {calls}
      }
    });
  written: "case {index}: return refgrade.encode({callee}({arguments}), true);"
  given: "case 0: return refgrade.encode({callee}.apply(null, refgrade_given), false);"
  shared: |
    case 0: { const { console, Math } = refgrade;
    {tests}
    ;return refgrade.encode(refgrade_given[0], true); }
  # The program is a CommonJS script, whatever kind of module the answer was written as.
  in_code:
    - ['^#!.*', ""]
    - ['(?m)^export\s+(?:default\s+)?(function|const|let|var|class|async|type|interface|enum)\b', $1]
    - ['(?m)^export\s+(default\s+\w+|\{[^}]*\})', ""]
    - ['(?m)^import\s+(?:\*\s*as\s+)?(\w+|\{[^}]*\})\s*from\s*(\S+[''"])', "const $1 = require($2)"]
  in_tests:
    - ['declare var require: any;', ""]
  stub: throw 0;
  libraries:
    js-md5:
      used: js-md5
      imports: 'refgrade.supply("js-md5", "./js-md5.cjs");'
      files: [js-md5.cjs]

typescript: *javascript

go:
  folder: go
  files: [refgrade.go]
  program: |
    package main
    {imports}
    {code}
    {tests}
    func main() {
      refgradeServe(func(refgradeIndex int, refgradeGiven refgradeValue) string {
        switch refgradeIndex {
    {calls}
        }
        return ""
      })
    }
  written: "case {index}: return refgradeEncode({callee}({arguments}))"
  given: "case 0: return refgradeApply({callee}, refgradeGiven)"
  shared: "case 0: refgradeTests(&refgradeT{}); return refgradeEncode(refgradeGiven.items[0].text)"
  in_tests:
    - ['func Test\w*\(', func refgradeTests(]
    - ['\*testing\.T\b', "*refgradeT"]
    - ['\bassert\.New\(', (]
    # Verdicts must repeat.
    - ['time\.Now\(\)\.UnixNano\(\)', refgradeClock()]
  stub: panic(0)

rust:
  folder: rust
  files: [refgrade.rs]
  program: |
    {code}
    mod refgrade;
    mod refgrade_assumed { {imports} }
    use refgrade_assumed::*;
    mod refgrade_tests { use super::*; {tests} }
    fn main() {
      refgrade::serve(|refgrade_index, refgrade_given| match refgrade_index {
    {calls}
        _ => String::new(),
      })
    }
  member: "{owner}::{function}"
  written: "{index} => refgrade::encode({callee}({arguments})),"
  given: "0 => refgrade::apply({callee}, refgrade_given),"
  shared: "0 => { refgrade_tests::run(); refgrade::encode(&refgrade_given.items[0].text) }"
  # Through a glob, the prompt's imports give way to the answer's own.
  in_imports:
    - ['(?m)^use ', "pub use "]
  in_tests:
    - ['(?s)^\s*#\[cfg\(test\)\]\s*mod \w+\s*\{(.*)\}\s*$', $1]
    - ['#\[test\](?:\s|//.*)*fn \w+|\bfn main\b', pub fn run]
  in_code:
    - ['(?m)^#!\[(allow|warn|deny|forbid)\(.*', ""]
  stub: loop {}
  libraries:
    rand:
      unimported: '(extern crate rand|use rand::Rng);'
      used: '\brand::'
      imports: 'pub mod rand { include!("rand.rs"); } pub use self::rand::Rng;'
      files: [rand.rs]
      lacking: '`rand(::|`)|`(Thread)?Rng`'
    md5:
      unimported: '(extern crate|use) md5;'
      used: '\bmd5::'
      imports: 'pub mod md5 { include!("md5.rs"); }'
      files: [md5.rs]
    regex:
      unimported: '(extern crate regex|use regex::Regex);'
      used: '\bRegex\b|\bregex::'
      imports: pub use regex::Regex;
      lacking: (crate|module|import) `regex
