//! The page, in a browser.

use lander::world::{Flight, Mission, Playback};
use serde_json::{Value, json};

use super::browser::{Browser, Point, Screen};
use super::{LEDGE, MARKUP_NAME, WALL_HIT, render, solved};
use crate::support::{lander, map_text, stdout};

fn open(map: &str, flight: Option<&str>, screen: Screen) -> Browser {
    Browser::open(&render(MARKUP_NAME, map, flight, "p.html", &[]), screen)
}

fn open_example(screen: Screen) -> Browser {
    let map = map_text("example.txt");
    open(&map, Some(&solved(&map)), screen)
}

fn view_box(page: &mut Browser) -> [f64; 4] {
    page.ask("viewBox()")
}

/// How many times closer the view is than when it showed `before`.
fn zoom_since(before: [f64; 4], page: &mut Browser) -> f64 {
    (100.0 * before[2] / view_box(page)[2]).round() / 100.0
}

fn place_at(point: Point, page: &mut Browser) -> [i32; 2] {
    page.ask(&format!("placeAt({point:?})"))
}

fn step(page: &mut Browser) -> u32 {
    page.ask("+find('#scrub').value")
}

fn is_following(page: &mut Browser) -> bool {
    page.ask("find('#follow').checked")
}

fn sees_robot(page: &mut Browser) -> bool {
    page.ask("isInView('#robot rect')")
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_page_plays_and_scrubs() {
    let map = map_text("example.txt");
    let digits = solved(&map);
    let frames = expected_frames(&map.parse().unwrap(), &digits.parse().unwrap());
    let page = &mut open(&map, Some(&digits), Screen::Desktop);
    assert_eq!(
        page.ask::<Value>("[document.title, document.images.length]"),
        json!([MARKUP_NAME, 0])
    );
    let start = format!("step 0 of {} velocity 0, 0 fuel 0 wall hits 0 targets 0", frames.len());
    assert_eq!(page.ask::<String>("readout()"), start);

    page.run("stopTheClock()");
    for playing_and_then_paused in ["tick(0), tick(500)", "tick(1000)"] {
        page.click("#play");
        page.run(playing_and_then_paused);
        assert_eq!(page.ask::<Value>("readout()"), frames[14]["readout"]);
    }
    for (step, frame) in (1..).zip(frames) {
        assert_eq!(page.ask::<Value>(&format!("frameAt({step})")), frame);
    }
}

fn expected_frames(mission: &Mission, flight: &Flight) -> Vec<Value> {
    let steps = flight.jets().len();
    let (mut fuel, mut hits, mut targets) = (0, 0, 0);
    let frames = Playback::new(mission, flight.jets()).zip(1..).map(|(moment, step)| {
        let (jets, robot) = (moment.jets, moment.step.robot);
        fuel += jets.fuel();
        hits += u32::from(moment.step.hit_wall);
        targets += moment.touched.len();
        let velocity = format!("{},{:3}", robot.velocity.x, robot.velocity.y).replace("  ", " ");
        let totals = format!("fuel {fuel} wall hits {hits} targets {targets}");
        json!({
            "readout": format!("step {step} of {steps} velocity {velocity} {totals}"),
            "middle": [robot.position.x + 5, robot.position.y + 5],
            "lit": [jets.left(), jets.bottom(), jets.right()],
        })
    });
    frames.collect()
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_map_without_a_flight_zooms_pans_and_fits() {
    let page = &mut open(&map_text("example.txt"), None, Screen::Desktop);
    let (whole, here, there) = (view_box(page), [400.0, 200.0], [360.0, 230.0]);
    page.click("#zoom-in");
    assert_eq!(zoom_since(whole, page), 2.0);
    let place = place_at(here, page);
    page.turn_wheel(here, -300);
    assert_eq!((zoom_since(whole, page), place_at(here, page)), (4.0, place));
    page.drag(here, there);
    page.mouse("mouseMoved", [100.0, 100.0]);
    assert_eq!(place_at(there, page), place);
    page.click("#fit");
    assert_eq!(view_box(page), whole);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn fit_and_dragging_end_following() {
    let page = &mut open_example(Screen::Desktop);
    let whole = view_box(page);
    ["#zoom-in", "#zoom-in", "#follow"].into_iter().for_each(|control| page.click(control));
    page.run("scrubTo(30)");
    assert!(sees_robot(page));
    page.click("#fit");
    page.press("Home");
    assert_eq!((is_following(page), view_box(page)), (false, whole));

    page.press("f");
    page.drag([400.0, 200.0], [402.0, 200.0]);
    assert!(is_following(page), "a click that slips is no drag");
    page.drag([400.0, 200.0], [500.0, 200.0]);
    assert!(!is_following(page));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn zooming_while_paused_keeps_the_robot_in_view() {
    let page = &mut open_example(Screen::Desktop);
    page.click("#zoom-in");
    page.press("+");
    assert!(sees_robot(page));
    page.click("#fit");
    page.click("#follow");
    page.turn_wheel([900.0, 100.0], -900);
    assert!(sees_robot(page));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn each_key_acts_once_after_a_click_on_any_control() {
    let page = &mut open_example(Screen::Desktop);
    page.run("stopTheClock()");
    for control in ["#play", "#scrub", "#rate", "#follow", "#zoom-out", "#zoom-in", "#fit"] {
        page.click(control);
        // The list of rates has the keys until it is closed.
        page.press("Escape");
        let settings = "[find('#rate').value, find('#follow').checked]";
        let before: Value = page.ask(settings);
        ["Home", "ArrowRight", "ArrowRight", "ArrowLeft"]
            .into_iter()
            .for_each(|key| page.press(key));
        assert_eq!(step(page), 1, "{control}");
        let view = view_box(page);
        page.press("+");
        for is_playing in [true, false] {
            page.press(" ");
            assert_eq!(page.ask::<bool>("isPlaying()"), is_playing, "{control}");
        }
        assert_eq!((zoom_since(view, page), page.ask(settings)), (2.0, before), "{control}");
        page.press("0");
    }

    page.click("#play");
    ["Home", "Tab", "Tab", "Tab", " "].into_iter().for_each(|key| page.press(key));
    assert!(
        is_following(page) && !page.ask::<bool>("isPlaying()"),
        "Tab leaves Space to a control"
    );
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_phone_can_read_the_legend_and_pinch() {
    let page = &mut open_example(Screen::Phone);
    assert!(page.ask::<f64>("smallestLegendText()") >= 14.0);
    assert_eq!(page.ask::<f64>("widestReach()"), 360.0);

    let (whole, [x, y]) = (view_box(page), page.middle_of("#view"));
    let place = place_at([x - 50.0, y], page);
    page.slide_fingers(&[[x - 70.0, y], [x - 30.0, y]], &[[x - 100.0, y], [x + 20.0, y]]);
    assert_eq!((zoom_since(whole, page), place_at([x - 40.0, y], page)), (3.0, place));
    page.slide_fingers(&[[x - 40.0, y]], &[[x + 40.0, y]]);
    assert_eq!((zoom_since(whole, page), place_at([x + 40.0, y], page)), (3.0, place));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn numbers_overlap_at_no_zoom_and_all_show_from_close_by() {
    let generate = "generate --width 60 --height 40 --targets 150 --seed 1".split(' ');
    let map = stdout(&lander().args(generate).assert().success()).to_owned();
    let rough =
        lander().args(["solve", "-", "--method", "rough"]).write_stdin(map.as_str()).assert();
    let page = &mut open(&map, Some(stdout(&rough)), Screen::Phone);
    let tally = "[shownNumbers().length == 150, find('#crowded').hidden]";
    assert_eq!(page.ask::<[bool; 2]>(tally), [false, false]);
    for turn in 0..20 {
        assert_eq!(page.ask::<Value>("overlappingNumbers()"), json!([]), "turn {turn}");
        page.turn_wheel([180.0, 200.0], -70);
    }
    assert_eq!(page.ask::<[bool; 2]>(tally), [true, true]);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_robot_and_the_base_hide_neither_a_wall_hit_nor_the_end() {
    let page = &mut open(LEDGE, Some("0"), Screen::Desktop);
    let [x, y] = page.middle_of("#robot rect");
    assert_eq!([[x, y], [x + 5.0, y + 5.0]].map(|point| page.colour_at(point)), [WALL_HIT; 2]);
}
