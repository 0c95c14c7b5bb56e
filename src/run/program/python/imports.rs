//! Which modules a warm interpreter has ready. Importing one takes longer than a small case does,
//! and each of them makes every fork dearer.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::run::program::Source;

/// Each set holds those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Imports {
    Bare,
    Light,
    /// Most of the library imports `re`.
    Typed,
    /// Every fork seeds `random` anew.
    Random,
    /// Only this one has run the installed packages' `.pth` files, which may import anything.
    Site,
}

const BUILT_IN: &str = "__future__ io itertools os sys time";
const LIGHT: &str = "bisect collections functools heapq math operator";
const TYPED: &str = "copy re string typing";
/// Not worth preloading, and in no need of installed packages.
const PLAIN: &str = "array cmath dataclasses datetime decimal enum fractions hashlib json";

impl Imports {
    /// The least that serves these texts.
    pub fn of(texts: &[&str]) -> Self {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?m)^[ \t]*(?:from ([a-zA-Z_0-9.]+) import|import ([^\r\n#;]+))")
        });
        let lists = texts.iter().flat_map(|text| IMPORT.captures_iter(text));
        let paths = lists.flat_map(|found| found.extract::<1>().1[0].split(','));
        let sets = [BUILT_IN, LIGHT, TYPED, PLAIN, "random"];
        let least = [Self::Bare, Self::Light, Self::Typed, Self::Typed, Self::Random];
        let needed = |name: &str| {
            let found = sets.iter().position(|set| set.split(' ').any(|own| own == name));
            found.map_or(Self::Site, |at| least[at])
        };
        let names = paths.filter_map(|path| path.trim().split([' ', '.']).next());
        names.map(needed).max().unwrap_or(Self::Bare)
    }

    pub fn of_program(source: &Source) -> Self {
        // A file beside the program may shadow a module, and importing one module can make another's
        // submodule appear: either way the program must do its own importing.
        let has_modules = source.support.iter().any(|(name, _)| name.ends_with(".py"));
        if has_modules || source.text.contains(".abc") {
            return Self::Bare;
        }
        Self::of(&[&source.text])
    }

    pub fn statements(self) -> String {
        let sets = ["", LIGHT, TYPED, "random", ""];
        let names = sets[..=self as usize].iter().flat_map(|set| set.split_whitespace());
        names.map(|name| format!("import {name}\n")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_program_imports_is_worth_preloading() {
        let chosen = |text| Imports::of_program(&Source::new("python", text));
        assert_eq!(chosen("import sys, os.path as p\r\nprint(re)"), Imports::Bare);
        assert_eq!(chosen("def f():\n    import sys, heapq\n"), Imports::Light);
        assert_eq!(chosen("import math\nfrom typing import List\n"), Imports::Typed);
        assert_eq!(chosen("from random import random\n"), Imports::Random);
        assert_eq!(chosen("import random\nimport numpy as np\n"), Imports::Site);
        assert_eq!(chosen("import re, collections\ncollections.abc.Set"), Imports::Bare);
    }
}
