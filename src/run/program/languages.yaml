# The built-in language table. docs/languages.md describes each key.
python:
  aliases: [py, python3, py3, cpython]
  extensions: [py, py3]
  family: python
  source: main.py
  run: [python3, "{source}"]
  # Symbols are bound once, not again in every fork.
  # One hash seed makes verdicts repeat. Idle worker threads of numeric libraries spin, which
  # would be charged to the program as CPU time that depends on the machine.
  env:
    LD_BIND_NOW: "1"
    PYTHONHASHSEED: "0"
    PYTHONUTF8: "1"
    PYTHONDONTWRITEBYTECODE: "1"
    OPENBLAS_NUM_THREADS: "1"
    OMP_NUM_THREADS: "1"
    MKL_NUM_THREADS: "1"
  out_of_memory: [MemoryError]
  install: Python 3.9 or later (apt install python3)
  sample: pass

c:
  aliases: [c99, c11, c17]
  extensions: [c]
  source: main.c
  # An undeclared `gets` would return half a pointer, so such a source goes to the fallback.
  build:
    [cc, -O2, -pipe, -std=gnu17, -Werror=implicit-function-declaration, -DONLINE_JUDGE, -pthread,
     -I., -o, main, "{sources}", -lm]
  fallbacks:
    - [-std=gnu99, -fgnu89-inline, -fcommon, -fpermissive, -Wno-error=implicit-function-declaration]
    - [-Wno-error=implicit-function-declaration]
  run: [./main]
  install: a C compiler (apt install gcc libc6-dev)
  sample: "#include <stdio.h>\nint main(void) { return 0; }"

cpp:
  aliases: [c++, cxx, cc, cplusplus, c++11, c++14, c++17, c++20, cpp11, cpp14, cpp17, cpp20]
  extensions: [cpp, cc, cxx, c++, C]
  family: cpp
  source: main.cpp
  build:
    [c++, -O2, -pipe, -std=gnu++20, -DONLINE_JUDGE, -pthread, -I., -include, .prelude,
     -o, main, "{sources}"]
  fallbacks: [[-std=gnu++17], [-std=gnu++11]]
  debug: [-O0]
  # The C library still has `gets`, which its headers stop declaring at C++14. As a template in
  # a namespace, it gives way to any other function of that name.
  prelude:
    gets: |
      namespace old_c {
      extern "C" char *old_c_gets(char *) __asm__("gets");
      template <class = void> char *gets(char *line) { return old_c_gets(line); }
      }
      using namespace old_c;
      namespace std { using namespace old_c; }
  run: [./main]
  out_of_memory: ["std::bad_alloc"]
  install: a C++ compiler (apt install g++)
  sample: "#include <cstdio>\nint main() { delete new int; }"

rust:
  aliases: [rs]
  extensions: [rs]
  family: rust
  source: main.rs
  build: [rustc, -O, --edition=2021, --cap-lints=allow, -Cstrip=symbols, -o, main, "{source}"]
  debug: [-Copt-level=0, -Coverflow-checks=on, -Cdebug-assertions=on]
  run: [./main]
  out_of_memory: ["memory allocation of "]
  install: Rust (https://rustup.rs) and a C compiler to link with
  sample: fn main() {}

java:
  extensions: [java]
  family: java
  source: "{class}.java"
  build:
    [javac, "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", -J-Xmx1g,
     -encoding, UTF-8, -nowarn, "-proc:none", -d, ., "{sources}"]
  run:
    [java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx{memory}m", "-Xms{memory}m",
     "-XX:NewRatio=7", -Xss256m, -Dfile.encoding=UTF-8, -Djava.io.tmpdir=.,
     -DONLINE_JUDGE=true, -cp, ., "{main}"]
  runtime_memory: 64
  out_of_memory: [java.lang.OutOfMemoryError]
  install: a Java development kit (apt install default-jdk-headless)
  sample: "class Main { public static void main(String[] args) {} }"

javascript:
  aliases: [js, node, nodejs, mjs, cjs]
  extensions: [js, mjs, cjs]
  family: javascript
  source: "main.{module}"
  build: [node, --check, "{source}"]
  run: [node, "--max-old-space-size={memory}", --stack-size=60000, "{source}"]
  runtime_memory: 96
  out_of_memory: [heap out of memory, Array buffer allocation failed, Fatal JavaScript out of memory]
  install: Node.js (apt install nodejs)
  sample: process.exit(0)

typescript:
  aliases: [ts]
  extensions: [ts]
  family: typescript
  source: main.ts
  # Versions differ in their defaults, so each is spelt out.
  build:
    [tsc, --target, esnext, --module, commonjs, --esModuleInterop, --strict, "false",
     --skipLibCheck, --pretty, "false", "{sources}", refgrade-node.d.ts]
  run: [node, "--max-old-space-size={memory}", --stack-size=60000, "{stem}.js"]
  runtime_memory: 96
  out_of_memory: [heap out of memory, Array buffer allocation failed, Fatal JavaScript out of memory]
  install: Node.js and TypeScript (apt install nodejs npm; npm install --global typescript)
  sample: "const code: number = 0; process.exit(code);"

go:
  aliases: [golang]
  extensions: [go]
  family: go
  source: main.go
  build: [go, build, "-ldflags=-s -w", -o, main, "{sources}"]
  run: [./main]
  # With nowhere to keep settings, `go` starts no process to report on its use.
  env: {CGO_ENABLED: "0", GOTOOLCHAIN: local, GOPROXY: "off", XDG_CONFIG_HOME: /dev/null}
  out_of_memory: ["runtime: out of memory", "runtime: cannot allocate memory"]
  install: Go (apt install golang-go, or https://go.dev/dl)
  sample: "package main\nfunc main() {}"
