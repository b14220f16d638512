//! `anytime`, with phases that offer numbers.

use std::sync::Mutex;
use std::time::Duration;

use engine::anytime::{Anytime, Context, Incumbent, solve_with_file};
use engine::{DEAD_END, Halt, Path, Run};

/// Each phase offers a path of its own cost. That of cost 7 stops if `is_fragile`.
struct Offers {
    costs: Vec<u64>,
    is_fragile: bool,
    name: char,
    done: Mutex<Vec<(u64, u32)>>,
}

impl Anytime for Offers {
    type Solution = Path<u8>;
    type Phase = u64;
    type Memo = u32;
    type Fingerprint = char;

    fn fingerprint(&self) -> char {
        self.name
    }

    fn phases(&self, round: u32) -> Vec<u64> {
        if round == 0 { self.costs.clone() } else { vec![] }
    }

    fn run(&self, &cost: &u64, count: &mut u32, context: &Context<Path<u8>>) -> Result<(), Halt> {
        *count += 1;
        if cost == 7 && self.is_fragile {
            return Err(Halt::Cancelled);
        }
        self.done.lock().unwrap().push((cost, *count));
        context.incumbent.offer(path(cost))
    }
}

fn path(cost: u64) -> Path<u8> {
    Path { states: vec![], cost }
}

#[test]
fn a_checkpoint_means_the_same_phase_under_another_list_and_is_refused_by_another_problem() {
    let resume = |costs: &[u64], name| {
        let (folder, run, incumbent) =
            (tempfile::tempdir().unwrap(), Run::default(), Incumbent::default());
        let file = (&*folder.path().join("checkpoint"), Duration::MAX);
        let first =
            Offers { costs: vec![2, 7, 5], is_fragile: true, name: 'a', done: Mutex::default() };
        assert_eq!(
            solve_with_file(&first, &Incumbent::default(), file, &run),
            Err(Halt::Cancelled)
        );
        let second = Offers { costs: costs.to_vec(), is_fragile: false, name, ..first };
        solve_with_file(&second, &incumbent, file, &run)?;
        assert_eq!(incumbent.best(), Some(path(2)));
        Ok::<_, Halt>(second.done.into_inner().unwrap().split_off(1))
    };
    assert_eq!(resume(&[9, 8, 2, 7, 4], 'a'), Ok(vec![(7, 2), (4, 3)]));
    assert_eq!(resume(&[3], 'a'), Ok(vec![(7, 2), (3, 3)]));
    assert!(resume(&[2, 7, 5], 'b').unwrap_err().to_string().contains("another problem"));
}

#[test]
fn an_incumbent_never_has_a_bound_above_its_cost() {
    let incumbent = Incumbent::default();
    incumbent.raise_bound(8).unwrap();
    assert!(incumbent.offer(path(7)).is_err() && incumbent.gap().is_none());
    incumbent.offer(path(10)).unwrap();
    assert!(incumbent.raise_bound(DEAD_END).is_err() && !incumbent.is_proven());
    assert_eq!(incumbent.gap(), Some(0.25));
    incumbent.raise_bound(10).unwrap();
    assert!(incumbent.is_proven());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux names a file later")]
fn a_checkpoint_has_no_name_until_it_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, files) = (folder.path().join("saved"), || folder.path().read_dir().unwrap().count());
    for earlier in 0..2 {
        let write = |out: &mut dyn std::io::Write| {
            assert_eq!(files(), earlier);
            Ok(out.write_all(&[earlier as u8])?)
        };
        engine::anytime::Sink::replace(&path.as_path(), &write).unwrap();
        assert_eq!((files(), std::fs::read(&path).unwrap()), (1, vec![earlier as u8]));
    }
}
