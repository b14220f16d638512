use std::process::Command;

use super::own;
use crate::game::Game;
use crate::page::page;

/// As root, Chromium refuses to start with its sandbox on.
const DUMP: &str = r#"chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --user-data-dir=profile \
    $([ "$(id -u)" = 0 ] && echo --no-sandbox) --virtual-time-budget=2000 --dump-dom game.html"#;

/// Seeks to the end and back, and then plays for a while.
const VISIT: &str = r#"<script>
    const seen = [], note = () => seen.push(score.value);
    for (const frame of [time.max, 500]) { time.value = frame; time.dispatchEvent(new Event("input")); note(); }
    compare.click();
    const colours = canvas => new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, 400, 400).data.buffer)).size;
    seen.push(exact.offsetWidth > 0 && colours(exact) > 4 && colours(laid) > 4);
    play.click();
    setTimeout(() => { seen.push(shown > 500); document.body.textContent = seen.join("; "); setPlaying(false); }, 200);
</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn the_page_replays_the_game_in_chromium() {
    let ((world, brains), folder) = (own(), tempfile::tempdir().unwrap());
    let page = page(&world, brains.each_ref(), 1, 9_999).unwrap();
    std::fs::write(folder.path().join("game.html"), page + VISIT).unwrap();
    let dumped = Command::new("sh").args(["-c", DUMP]).current_dir(&folder).output().unwrap();
    let [end, middle] = [9_999, 2_000].map(|round| {
        let tally = Game::new(&world, brains.each_ref(), 1).play(round).tally();
        format!("Round {round} of 9999: red {}, black {}", tally.red_food, tally.black_food)
    });
    let dom = String::from_utf8_lossy(&dumped.stdout);
    assert!(dom.contains(&format!("{end}; {middle}; true; true")), "{dom:.2000}");
}

#[test]
fn a_game_with_many_ants_gets_fewer_frames() {
    let rows = format!("{}\n", "+.-.".repeat(10)).repeat(80);
    let (world, [_, wanderer]) =
        (crate::world::World::parse(&format!("40\n80\n{rows}")).unwrap(), own().1);
    let page = page(&world, [&wanderer; 2], 1, 50_000).unwrap();
    assert!(page.len() < 10_000_000 && !page.contains("\"stride\":20,"), "{}", page.len());
}
