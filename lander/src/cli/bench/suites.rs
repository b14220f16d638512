//! The suites. Any change to their cases needs a new number in the name.

use super::case::Answer::{Between, Optimum};
use super::case::Case;
use super::case::Threads::{All, AtMost, Doubling};

pub struct Suite {
    pub name: &'static str,
    pub rounds: u16,
    pub cases: &'static [Case],
}

const STEPS: &str = "--method=exact --store=bits";
const FUEL: &str = "--method=exact --store=bits --minimize=fuel";
const WEIGHTS: &str = "--method=exact --store=scan --step-cost=20 --fuel-cost=7 --wall-cost=3";
const TOUR: &str = "--method=corridor";
const PACKED: &str = "--method=exact --store=packed";

pub const QUICK: Suite = Suite {
    name: "quick-1",
    rounds: 9,
    cases: &[
        Case {
            name: "steps",
            cave: (400, 200, 1),
            options: STEPS,
            threads: Doubling,
            answer: Optimum(829),
        },
        Case {
            name: "fuel",
            cave: (120, 60, 1),
            options: FUEL,
            threads: Doubling,
            answer: Optimum(104),
        },
        Case {
            name: "weights",
            cave: (120, 60, 1),
            options: WEIGHTS,
            threads: Doubling,
            answer: Optimum(5856),
        },
        Case {
            name: "tour",
            cave: (120, 60, 30),
            options: TOUR,
            threads: All,
            answer: Between { bound: 382, known: 493 },
        },
        Case {
            name: "packed",
            cave: (70, 35, 1),
            options: PACKED,
            threads: All,
            answer: Optimum(151),
        },
        Case {
            name: "spill",
            cave: (120, 60, 1),
            options: "--method=exact --store=bits --minimize=fuel --memory=56MiB",
            threads: AtMost(4),
            answer: Optimum(104),
        },
    ],
};

pub const FULL: Suite = Suite {
    name: "full-1",
    rounds: 7,
    cases: &[
        Case {
            name: "steps",
            cave: (4000, 4000, 1),
            options: STEPS,
            threads: All,
            answer: Optimum(9647),
        },
        Case {
            name: "fuel",
            cave: (800, 400, 1),
            options: FUEL,
            threads: Doubling,
            answer: Optimum(630),
        },
        Case {
            name: "big-fuel",
            cave: (1000, 1000, 1),
            options: FUEL,
            threads: All,
            answer: Optimum(1014),
        },
        Case {
            name: "weights",
            cave: (800, 400, 1),
            options: WEIGHTS,
            threads: All,
            answer: Optimum(38_018),
        },
        Case {
            name: "targets",
            cave: (400, 200, 14),
            options: STEPS,
            threads: All,
            answer: Optimum(1090),
        },
        Case {
            name: "tour",
            cave: (1000, 1000, 300),
            options: TOUR,
            threads: All,
            answer: Between { bound: 12_770, known: 14_084 },
        },
        Case {
            name: "packed",
            cave: (400, 200, 1),
            options: PACKED,
            threads: All,
            answer: Optimum(829),
        },
        Case {
            name: "spill",
            cave: (800, 400, 1),
            options: "--method=exact --store=bits --minimize=fuel --memory=1GiB",
            threads: AtMost(128),
            answer: Optimum(630),
        },
    ],
};
