//! What a problem whose row carries its own tests has beside them: the customs of its benchmark.

use crate::base::Fingerprinter;
use crate::run::program::Source;

pub struct Carried {
    pub custom: &'static Custom,
    /// Python that answers may take as written before them.
    pub prelude: String,
    /// The row's own solutions.
    pub solutions: Vec<Source>,
    /// The statement allows other outputs than the one that each test has.
    pub has_many_answers: bool,
    /// A returned list may be in any order.
    pub any_order: bool,
    pub wrapping: Wrapping,
    /// The function changes its first argument and returns nothing.
    pub in_place: bool,
    /// The file that a program writes in place of standard output.
    pub output_file: Option<String>,
    /// What a pass does not show.
    pub caveat: Option<String>,
}

named! {
    /// APPS and its heirs put some tasks' expected values in a list of one.
    pub enum Wrapping {
        Never = "never",
        Always = "always",
        Unknown = "unknown",
    }
}

/// How a benchmark's own grader runs answers, and how it decides.
pub struct Custom {
    /// Whose grader that is.
    pub owner: &'static str,
    pub official: Official,
    pub prelude: &'static [&'static str],
    /// Packages beyond the standard library that answers may count on.
    pub packages: &'static [&'static str],
    pub recursion_limit: u32,
    /// For each test, where the row has no limit of its own.
    pub seconds: u64,
    /// It runs a program as the body of a function, so `return` and `nonlocal` work at the top.
    pub wraps_programs: bool,
    /// Its rows give rewards, so nothing that an answer does may make an `error`.
    pub is_for_training: bool,
}

/// The rule by which a benchmark's own grader takes an output for right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Official {
    /// Line by line, with numbers equal as decimals, on a mocked standard input.
    Decimals,
    /// In the end, as sets of tokens.
    TokenSets,
    /// Token by token in any letter case, with numbers as doubles.
    Doubles,
    /// Token by token, with `yes` and `no` in any letter case.
    Tokens,
    /// Line by line, as far as the shorter output goes.
    Prefix,
    /// By the first ten tests, if any fails.
    FirstTen,
    Unknown,
}

const STARS: &str = "from string import *\nfrom re import *\nfrom datetime import *\n\
    from collections import *\nfrom heapq import *\nfrom bisect import *\nfrom copy import *\n\
    from math import *\nfrom random import *\nfrom statistics import *\nfrom itertools import *\n\
    from functools import *\nfrom operator import *\nfrom io import *\nfrom sys import *\n\
    from json import *\nfrom typing import *\n\
    import string, re, datetime, collections, heapq, bisect, copy, math, random, statistics\n\
    import itertools, functools, operator, io, sys, json\n";

const OF_APPS: &str = "import sys, time, itertools, collections, math, fractions, random, heapq\n\
    import numpy as np\nfrom sys import stdin, stdout\nfrom heapq import *\n\
    from itertools import accumulate, product, permutations, combinations\n\
    from collections import Counter, OrderedDict, deque, defaultdict, ChainMap\n\
    from math import sqrt, sin, cos, tan, ceil, fabs, floor, gcd, exp, log, log2\n\
    from functools import lru_cache\nfrom typing import List, Tuple, Optional\n";

const SORTED: &str = "from sortedcontainers import SortedList, SortedSet, SortedDict\n";

pub const LIVE_CODE_BENCH: Custom = Custom {
    owner: "LiveCodeBench",
    official: Official::Decimals,
    prelude: &[STARS],
    packages: &["numpy"],
    recursion_limit: 50_000,
    seconds: 6,
    wraps_programs: true,
    is_for_training: false,
};

pub const APPS: Custom = Custom {
    owner: "APPS",
    official: Official::TokenSets,
    prelude: &[OF_APPS],
    recursion_limit: 600_000,
    seconds: 4,
    ..LIVE_CODE_BENCH
};

pub const TACO: Custom = Custom { owner: "TACO", ..APPS };

/// Each row has a prelude of its own.
pub const LEETCODE: Custom = Custom {
    owner: "LeetCodeDataset",
    official: Official::Unknown,
    packages: &["numpy", "sortedcontainers"],
    ..LIVE_CODE_BENCH
};

/// Programs are run as a contest runs them.
pub const CODE_CONTESTS: Custom = Custom {
    owner: "CodeContests",
    official: Official::Doubles,
    prelude: &[],
    packages: &[],
    recursion_limit: 0,
    wraps_programs: false,
    ..LIVE_CODE_BENCH
};

pub const CODEFORCES: Custom =
    Custom { owner: "open-r1", official: Official::Tokens, is_for_training: true, ..CODE_CONTESTS };

/// Training sets are drawn from all of the above, so their answers may assume what any of those may.
pub const TRAINING: Custom = Custom {
    owner: "",
    official: Official::Unknown,
    prelude: &[STARS, OF_APPS, SORTED],
    recursion_limit: 600_000,
    is_for_training: true,
    ..LEETCODE
};

pub const VERL: Custom = Custom { owner: "verl", official: Official::FirstTen, ..TRAINING };
pub const NEMO_GYM: Custom = Custom { owner: "NeMo Gym", official: Official::Decimals, ..TRAINING };
pub const OPEN_R1: Custom = Custom { owner: "open-r1", official: Official::Prefix, ..TRAINING };

impl Carried {
    /// Its part in a suite's fingerprint. The recipe is permanent.
    pub(super) fn add_to(&self, all: Fingerprinter) -> Fingerprinter {
        all.field("carried")
            .field(self.custom.owner)
            .field(&self.prelude)
            .number(self.any_order.into())
            .field(self.wrapping.name())
            .number(self.in_place.into())
            .optional(self.output_file.as_ref())
    }
}
