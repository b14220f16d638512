//! Times as users write them.

use std::time::Duration;

/// Reads `90s` or `1h30m` in either case, and Slurm's forms with a colon or a dash.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    // To `humantime`, a capital `M` is a month.
    let time = if text.contains([':', '-']) {
        slurm_time(text.trim())
    } else {
        humantime::parse_duration(&text.to_lowercase()).ok()
    };
    time.ok_or("a time reads as 90s, 5m or 1h30m, or as MM:SS, HH:MM:SS or D-HH[:MM[:SS]]")
}

fn slurm_time(text: &str) -> Option<Duration> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let number = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
    let clock: Vec<u64> = clock.split(':').map(number).collect::<Option<_>>()?;
    let (hours, minutes, seconds) = match clock[..] {
        [minutes, seconds] if !text.contains('-') => (0, minutes, seconds),
        [hours] => (hours, 0, 0),
        [hours, minutes] => (hours, minutes, 0),
        [hours, minutes, seconds] => (hours, minutes, seconds),
        _ => return None,
    };
    Some(match ((number(days)? * 24 + hours) * 60 + minutes) * 60 + seconds {
        // To Slurm, zero is no limit.
        0 => Duration::MAX,
        seconds => Duration::from_secs(seconds),
    })
}
