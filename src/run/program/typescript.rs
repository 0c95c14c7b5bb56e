//! What is particular to TypeScript: where its compiler is, and what it is told about Node.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::text::pattern;

/// The file that [`declarations`] are written to, for `build` to name.
pub const DECLARATIONS: &str = "refgrade-node.d.ts";
const GLOBALS: &str =
    "require process Buffer module exports global setImmediate __dirname __filename";
const MODULES: &str = "assert assert/strict buffer child_process crypto events fs fs/promises os \
    path perf_hooks process readline readline/promises stream string_decoder timers url util \
    worker_threads node:*";

/// Node's names, without types. A global that the program declares itself would clash.
pub fn declarations(files: &[(&str, &[u8])]) -> String {
    let declared = pattern(
        r"(?m)^(?:declare |async )?(?:function|class|const|let|var|enum)[ \t]+([A-Za-z_$0-9]+)",
    );
    let texts: Vec<_> = files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let own = texts.iter().flat_map(|text| declared.captures_iter(text));
    let own: Vec<&str> = own.map(|found| found.extract::<1>().1[0]).collect();
    let globals = GLOBALS.split(' ').filter(|name| !own.contains(name));
    let globals = globals.map(|name| format!("declare var {name}: any;\n"));
    globals.chain(MODULES.split(' ').map(|name| format!("declare module \"{name}\";\n"))).collect()
}

/// The compiler behind `tsc`, and the package that holds it. From version 7 it is a native program,
/// which `tsc` would take longer to start than it takes to run.
pub fn compiler(tsc: &Path, node: Option<&Path>) -> Option<(PathBuf, PathBuf)> {
    // pnpm's `tsc` is a script beside the package, and a version manager's stands for Node's own.
    let places = [tsc.to_owned(), tsc.with_file_name("../typescript/bin/tsc")].into_iter();
    let places = places.chain(node.map(|node| node.with_file_name("tsc")));
    let (script, package) =
        places.filter_map(|path| path.canonicalize().ok()).find_map(|real| {
            let package = real.ancestors().nth(2)?.to_owned();
            package.join("lib/tsc.js").exists().then_some((real, package))
        })?;
    let version = |package: &Path| {
        let text = fs::read(package.join("package.json")).ok()?;
        serde_json::from_slice::<serde_json::Value>(&text).ok()?.get("version").cloned()
    };
    let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    let machine = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let native = ["node_modules", ".."].into_iter().find_map(|above| {
        let native = package.join(format!("{above}/@typescript/typescript-{system}-{machine}"));
        let native = native.canonicalize().ok().filter(|it| version(it) == version(&package))?;
        Some((native.join("lib/tsc"), native)).filter(|(tool, _)| tool.exists())
    });
    Some(native.unwrap_or((script, package)))
}
