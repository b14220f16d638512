use parking_lot::Mutex;

use super::*;

/// The large tests take turns, since a cap on the process counts whatever else is running.
static TURN: Mutex<()> = Mutex::new(());

fn ask(words: &str) -> Result<String> {
    answer(&Options::try_parse_from(["sliding_tiles"].into_iter().chain(words.split(' ')))?)
}

/// The lines of a file of published answers.
fn published(name: &str) -> Vec<String> {
    let path = format!("{}/../../shared/outside/puzzles/{name}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

/// Asks for a solution, replays it, and returns its length.
fn solution_length(board: &str, position: &str, options: &str) -> usize {
    let answer = ask(&format!("{board} {position} {options}")).unwrap();
    let slides = answer.split_once("slide: ").unwrap().1.split(' ');
    let moves: Vec<usize> = slides.map(|tile| tile.parse().unwrap()).collect();
    let board: Board = board.parse().unwrap();
    let mut tiles: Vec<usize> = position.split(' ').map(|tile| tile.parse().unwrap()).collect();
    for &slid in &moves {
        let [from, to] = [slid, 0].map(|tile| tiles.iter().position(|&t| t == tile).unwrap());
        let (rows, columns) = (|cell| cell / board.width, |cell| cell % board.width);
        assert_eq!(
            usize::abs_diff(rows(from), rows(to)) + usize::abs_diff(columns(from), columns(to)),
            1
        );
        tiles.swap(from, to);
    }
    assert!(tiles.is_sorted());
    moves.len()
}

#[test]
fn half_of_all_arrangements_are_reached() {
    assert_eq!(ask("2x2").unwrap(), "positions: 12\nlayers: 1 2 2 2 2 2 1");
    for (board, positions) in [("2x3", 360), ("4x2", 20_160), ("3x3", 181_440), ("5x2", 1_814_400)]
    {
        assert!(ask(board).unwrap().starts_with(&format!("positions: {positions}\n")));
    }
}

#[test]
fn a_hardest_eight_puzzle_takes_31_moves() {
    for search in ["ida", "astar"] {
        for heuristic in ["manhattan", "patterns"] {
            let options = format!("--search {search} --heuristic {heuristic}");
            assert_eq!(solution_length("3x3", "8 7 6 0 4 1 2 5 3", &options), 31);
        }
    }
}

#[test]
fn saved_tables_and_threads_leave_the_solution_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let question = "5x2 9 8 7 6 5 4 3 2 1 0 --heuristic";
    let plain = ask(&format!("{question} manhattan --threads 1")).unwrap();
    for _built_and_then_mapped in 0..2 {
        let options = format!("patterns --threads 3 --tables {}", folder.path().display());
        assert_eq!(ask(&format!("{question} {options}")).unwrap(), plain);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_solution_names_the_tiles_to_slide() {
    assert_eq!(ask("3x2 1,4,2,3,0,5").unwrap(), "moves: 2\nslide: 4 1");
    assert_eq!(ask("2x2 0 1 2 3").unwrap(), "moves: 0\nslide: ");
}

#[test]
fn a_bare_size_is_binary() {
    assert_eq!(
        ["32M", "32MiB", "32MB"].map(size::parse_size),
        [32 << 20, 32 << 20, 32_000_000].map(Ok)
    );
}

#[test]
fn bad_input_is_explained() {
    for (words, complaint) in [
        ("four", "WIDTHxHEIGHT"),
        ("1x5", "sides of 2"),
        ("5x5", "at most 16"),
        ("4x4", "at most 12"),
        ("2x2 0 1 2", "4 cells, not 3"),
        ("2x2 0 1 2 4", "\"4\" is not a tile"),
        ("2x2 0 1 2 2", "tile 3 is missing"),
        ("2x2 0 2 1 3", "no moves lead"),
        ("2x2 --memory lots", "reads as 32M"),
        ("2x2 --memory 1M", "memory budget"),
    ] {
        let error = ask(words).unwrap_err().to_string();
        assert!(error.contains(complaint), "{words}: {error}");
    }
}

#[test]
#[ignore = "slow, and reads ../shared"]
fn layers_are_as_published_with_and_without_spill() {
    let _turn = TURN.lock();
    for line in published("sliding_bfs_layers.txt") {
        let (board, layers) = line.split_once(' ').unwrap();
        let puzzle = RankedPuzzle::new(board.parse().unwrap()).unwrap();
        // Earlier tests leave memory behind, so these are what 80 and 32 MiB leave for the search.
        for (mebibytes, spill) in [(73, None), (25, Spill::to_default_directory().ok())] {
            let run = Run::new(Budget::new(mebibytes << 20, spill));
            assert_eq!(spaced(&two_bit::layer_sizes(&puzzle, &run).unwrap()), layers);
        }
    }
}

#[test]
#[ignore = "slow, and reads ../shared"]
fn korfs_puzzles_get_their_published_lengths_at_full_size() {
    let _turn = TURN.lock();
    let folder = tempfile::tempdir().unwrap();
    let options = format!("--memory 256M --tables {}", folder.path().display());
    let lines = published("korf100.txt");
    assert_eq!(lines.len(), 100);
    for line in lines {
        let fields: Vec<&str> = line.splitn(4, ' ').collect();
        assert_eq!(solution_length("4x4", fields[3], &options).to_string(), fields[1], "{line}");
    }
}
