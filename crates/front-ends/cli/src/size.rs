//! Amounts of disk space.

const PREFIXES: [&str; 5] = ["", "k", "M", "G", "T"];

/// Reads `500MB`, `1.5 GiB`, `2g` or a bare number of bytes.
pub fn parse(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let (prefix, step) = unit.strip_suffix('i').map_or((unit, 1000_u64), |prefix| (prefix, 1024));
    let power = PREFIXES.iter().position(|known| known.eq_ignore_ascii_case(prefix));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => {
            Ok((number * step.pow(power as u32) as f64) as u64)
        }
        _ => Err("write a size such as 500MB or 10GB".into()),
    }
}

pub fn show(bytes: u64) -> String {
    match (bytes.max(1).ilog10() / 3).min(PREFIXES.len() as u32 - 1) {
        0 => format!("{bytes} B"),
        power => format!(
            "{:.1} {}B",
            bytes as f64 / 1000_u64.pow(power) as f64,
            PREFIXES[power as usize]
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_shows_sizes() {
        for (text, bytes) in [
            ("0", 0),
            ("12B", 12),
            ("500MB", 500_000_000),
            ("1.5 kib", 1536),
            ("2g", 2_000_000_000),
        ] {
            assert_eq!(parse(text), Ok(bytes));
        }
        assert!(["", "-1", "nan", "ten GB", "5 km"].iter().all(|text| parse(text).is_err()));
        assert_eq!([0, 999, 10_000_000_000].map(show), ["0 B", "999 B", "10.0 GB"]);
    }
}
