//! The budget, pages and their spill.

use engine::Halt;
use engine::memory::{BlockWriter, Budget, CompressedPage, PAGE_BYTES, Page, Spill, Stream};
use rayon::prelude::*;

const MIB: usize = 1 << 20;

fn spilling(mebibytes: usize, limit: u64) -> Budget {
    Budget::new(
        (mebibytes * MIB) as u64,
        Some(Spill { limit, ..Spill::to(env!("CARGO_TARGET_TMPDIR")).unwrap() }),
    )
}

fn numbered_pages(mebibytes: usize, budget: &Budget) -> Result<Vec<Page>, Halt> {
    let page = |number: usize| {
        let page = Page::zeroed(budget)?;
        assert!(page.pin()?.iter().all(|&byte| byte == 0));
        page.pin_mut()?.fill(number as u8);
        Ok(page)
    };
    (0..mebibytes * MIB / PAGE_BYTES).into_par_iter().map(page).collect()
}

fn assert_numbered(pages: &[Page]) {
    pages.par_iter().enumerate().for_each(|(number, page)| {
        assert!(page.pin().unwrap().iter().all(|&byte| byte == number as u8));
    });
}

#[test]
fn pages_beyond_the_budget_spill_and_come_back_whole() {
    let budget = spilling(5, u64::MAX);
    let pages = numbered_pages(20, &budget).unwrap();
    assert_numbered(&pages);
    assert!(budget.used() <= budget.limit() && budget.spill_stats().read_bytes > 0);
}

#[test]
fn a_reservation_takes_memory_back_from_pages() {
    let budget = spilling(17, u64::MAX);
    let pages = numbered_pages(16, &budget).unwrap();
    assert_eq!(budget.spill_stats().peak_bytes, 0);
    let _reservation = budget.reserve(10 * MIB).unwrap();
    assert_numbered(&pages);
    assert!(budget.used() <= budget.limit());
    assert_eq!(budget.reserve(10 * MIB).err(), Some(Halt::Memory));
}

#[test]
fn pages_that_fit_are_moved_together_rather_than_spilled() {
    let budget = Budget::new(17 * MIB as u64, None);
    let pages: Vec<Page> = numbered_pages(16, &budget).unwrap().into_iter().step_by(8).collect();
    let _reservation = budget.reserve(12 * MIB).unwrap();
    assert!(
        pages.iter().enumerate().all(|(index, page)| page.pin().unwrap()[9] == (8 * index) as u8)
    );
}

#[test]
fn each_limit_has_its_own_halt() {
    assert_eq!(numbered_pages(8, &Budget::new(5 * MIB as u64, None)).err(), Some(Halt::Memory));
    assert!(matches!(
        numbered_pages(8, &spilling(5, 100_000)),
        Err(Halt::SpillLimit { limit: 100_000, .. })
    ));
    let nowhere = Budget::new(
        5 * MIB as u64,
        Some(Spill { directory: "/no/such/directory".into(), limit: u64::MAX, uncached: false }),
    );
    assert!(matches!(numbered_pages(8, &nowhere), Err(Halt::Disk { .. })));
}

#[test]
fn a_stream_gives_back_its_records_in_order() {
    let mut stream = Stream::new(&spilling(5, u64::MAX));
    let mut expected = Vec::new();
    for index in 0..3000_usize {
        let record = vec![index as u8; index * index % 9001];
        stream.push(&[&record[..record.len() / 2], &record[record.len() / 2..]]).unwrap();
        expected.extend(record);
    }
    let mut read = Vec::new();
    let append = |block: &[u8]| {
        read.extend_from_slice(block);
        Ok(())
    };
    stream.drain_blocks(append).unwrap();
    assert!(read == expected);
}

#[test]
fn a_page_is_compressed_if_that_saves_room_and_comes_back_whole() {
    let (budget, mut writer) = (Budget::unlimited(), BlockWriter::default());
    let expanded = [1, 0x9e37_79b9_7f4a_7c15_u64].map(|factor| {
        let page = Page::zeroed(&budget).unwrap();
        let byte = |index: u64| (index.wrapping_pow(3).wrapping_mul(factor) >> 44) as u8;
        page.pin_mut().unwrap().iter_mut().zip(0..).for_each(|(own, index)| *own = byte(index));
        let compressed = CompressedPage::new(&page, &mut writer, &budget).unwrap()?;
        Some(*compressed.expand(&budget).unwrap().pin().unwrap() == *page.pin().unwrap())
    });
    assert_eq!(expanded, [Some(true), None]);
}
