//! What `lander solve` prints, and what it refuses.

use std::process::{Command, Stdio};

use crate::support::{json, lander, map_text, root, stderr, stdout};

#[test]
fn prints_only_the_digits_and_sums_up_on_standard_error() {
    let run = lander().args(["solve", "maps/example.txt"]).assert().success();
    let digits = stdout(&run).strip_suffix('\n').unwrap();
    assert!(digits.len() == 61 && digits.bytes().all(|digit| (b'0'..=b'7').contains(&digit)));
    assert!(stderr(&run).contains("cost 61, proven optimal"), "{}", stderr(&run));
}

#[test]
fn reads_the_map_from_standard_input_and_can_be_quiet() {
    let run =
        lander().args(["solve", "-", "--quiet"]).write_stdin(map_text("adjacent.txt")).assert();
    assert_eq!((stdout(&run).len(), stderr(&run)), (2, ""));
}

#[test]
fn the_json_has_every_key_whatever_the_outcome() {
    let keys = "status stop_reason jets steps fuel wall_hits cost lower_bound method store threads \
                states seconds cpu_seconds peak_memory_bytes spilled_bytes";
    for map in ["maps/shafts.txt", "maps/sealed.txt"] {
        let report = json(
            &lander()
                .args(["solve", map, "--json", "--threads", "3", "--method", "corridor"])
                .assert(),
        );
        assert!(keys.split_whitespace().all(|key| report.get(key).is_some()), "{report}");
        assert_eq!((&report["stop_reason"], &report["threads"]), (&"finished".into(), &3.into()));
    }
}

#[test]
fn names_the_target_that_is_sealed_off() {
    let run = lander().args(["solve", "maps/sealed.txt"]).assert().code(3).stdout("");
    assert!(stderr(&run).contains("target at 11,2"), "{}", stderr(&run));
}

#[test]
fn picks_the_store_by_the_weights_in_lowest_terms() {
    for (weights, store, cost) in
        [("--step-cost=1000", "bits", 284_000), ("--wall-cost=1000", "scan", 144_315)]
    {
        let report = json(&lander().args(["solve", "maps/shafts.txt", "--json", weights]).assert());
        assert_eq!((&report["store"], &report["cost"]), (&store.into(), &cost.into()));
    }
}

#[test]
fn costs_beyond_32_bits_do_not_wrap() {
    let corridor = format!("2500 1\nO{}+\n", " ".repeat(2498));
    let solve = |weights: [&str; 3]| {
        let run = lander()
            .args(["solve", "-", "--json", "--method=exact"])
            .args(weights)
            .write_stdin(&*corridor)
            .assert();
        json(&run)["cost"].as_u64().unwrap()
    };
    let large = solve(["--step-cost=1000000", "--fuel-cost=1", "--wall-cost=0"]);
    assert!(large > u32::MAX.into());
    assert_eq!(large / 1_000_000, solve(["--step-cost=1", "--fuel-cost=0", "--wall-cost=0"]));
}

#[test]
fn refuses_options_that_cannot_work_and_says_why() {
    let crowded = format!("22 1\nO{}\n", "+".repeat(21));
    for (options, cause) in [
        ("--store bits --wall-cost 1000", "--store scan"),
        ("--step-cost 0", "all zero"),
        ("--method exact", "at most 20 targets, and this map has 21; use --method auto"),
        ("--method rough --window 9", "cannot use --window"),
        ("--method exact --beam 9", "cannot use --beam"),
        ("--method improve --keep-going", "cannot use --keep-going"),
        ("--method corridor --store hash", "cannot use --store hash"),
        ("--from -", "standard input"),
        ("--time-limit 5", "--time-limit"),
        ("--threads 0", "--threads"),
        ("--vectors mmx", "portable"),
    ] {
        let run =
            lander().args(["solve", "-"]).args(options.split(' ')).write_stdin(&*crowded).assert();
        assert!(stderr(&run).contains(cause), "{options}: {}", stderr(&run));
        run.code(2).stdout("");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut solve = Command::new(env!("CARGO_BIN_EXE_lander"));
    solve.current_dir(root()).args(["solve", "maps/shafts.txt"]).stdin(Stdio::null());
    let status = solve.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_one() {
    let refused = lander().args(["solve", "maps/example.txt", "--mpi"]).assert().code(2);
    assert!(stderr(&refused).contains("--features mpi"));
}
