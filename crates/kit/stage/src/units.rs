//! Quantities as people type them: `"300 km"`, `"25599 ft"`, `"20mi"`, `"29%"`.

use std::f64::consts::PI;

use crate::Mistake;

/// What kind of quantity a number is. Each is held in its first unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "see the types of the same names")]
pub enum Dimension {
    Number,
    Share,
    Length,
    Area,
    Angle,
    Speed,
    Duration,
}

/// A unit's size and its spellings, the usual one first.
type Unit = (f64, &'static [&'static str]);

const MILE: f64 = 1609.344;
const HEX: &[&str] = &["hex", "hexes"];

impl Dimension {
    fn units(self) -> &'static [Unit] {
        match self {
            Self::Number => &[(1.0, &[""])],
            Self::Share => &[(1.0, &[""]), (0.01, &["%", "percent"])],
            Self::Length => &[
                (1.0, &["m", "metre", "metres", "meter", "meters"]),
                (1e3, &["km", "kms", "kilometre", "kilometres", "kilometer", "kilometers"]),
                (MILE, &["mi", "mile", "miles"]),
                (0.3048, &["ft", "foot", "feet", "'"]),
                (0.9144, &["yd", "yard", "yards"]),
                (0.01, &["cm"]),
                (0.001, &["mm"]),
            ],
            Self::Area => &[
                (1.0, &["m2", "m²"]),
                (1e6, &["km2", "km²", "sqkm"]),
                (MILE * MILE, &["mi2", "mi²", "sqmi"]),
            ],
            Self::Angle => {
                &[(1.0, &["deg", "degree", "degrees", "°"]), (180.0 / PI, &["rad", "radians"])]
            }
            Self::Speed => &[
                (1.0, &["m/yr", "m/year"]),
                (0.01, &["cm/yr", "cm/year"]),
                (0.001, &["mm/yr", "mm/year", "km/Myr"]),
                (0.0254, &["in/yr", "in/year"]),
            ],
            Self::Duration => &[(1.0, &["yr", "year", "years"]), (1e3, &["kyr"]), (1e6, &["Myr"])],
        }
    }

    /// Every way to spell its units.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        let hexes = if matches!(self, Self::Length | Self::Area) { HEX } else { &[] };
        self.units().iter().flat_map(|unit| unit.1).chain(hexes).copied()
    }

    /// The unit that `text` is written in, and its size. `hex` is as for [`Self::parse`].
    pub fn unit_of(self, text: &str, hex: Option<f64>) -> Option<(String, f64)> {
        let unit = split_number(text).1;
        let size = self.parse(&format!("1 {unit}"), hex).ok()?;
        Some((unit, size))
    }

    /// What an amount in the unit `from` is multiplied by to be in `to`, if they measure the same.
    pub fn conversion(from: &str, to: &str) -> Option<f64> {
        [Self::Length, Self::Area, Self::Speed, Self::Duration].into_iter().find_map(|dimension| {
            let size = |unit: &str| dimension.parse(&format!("1 {unit}"), None).ok();
            Some(size(from)? / size(to)?)
        })
    }

    /// What to call it in a message or a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Share => "share",
            Self::Length => "length",
            Self::Area => "area",
            Self::Angle => "angle",
            Self::Speed => "speed",
            Self::Duration => "duration",
        }
    }

    fn how_to_write(self) -> String {
        let mut units: Vec<&str> = self.units().iter().map(|unit| unit.1[0]).collect();
        match self {
            Self::Number => return "write a plain number, such as 0.5".into(),
            Self::Share => return "write a share as 0.29 or \"29%\"".into(),
            Self::Length | Self::Area => units.push(HEX[0]),
            _ => {}
        }
        format!("write a number and one of {}, as in \"20 {}\"", units.join(", "), units[0])
    }

    /// Reads `text`. Where there is a grid, `hex` is its spacing in metres.
    ///
    /// The result has 12 significant digits, so that equal amounts in different units are equal.
    pub fn parse(self, text: &str, hex: Option<f64>) -> Result<f64, Mistake> {
        let refuse = |problem: String| Mistake::new(problem, self.how_to_write());
        let (digits, unit) = split_number(text);
        if !digits.contains(|c: char| c.is_ascii_digit()) {
            return Err(refuse(format!("`{text}` is not a finite number")));
        }
        let number = read_number(&digits)?;
        let spelled = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&unit));
        let size = match (self.units().iter().find(|known| spelled(known.1)), self, hex) {
            (Some(known), ..) => known.0,
            (_, Self::Length, Some(hex)) if spelled(HEX) => hex,
            (_, Self::Area, Some(hex)) if spelled(HEX) => hex * hex * hexterra_grid::ROW_PITCH,
            (_, Self::Length, None) if spelled(HEX) => {
                return Err(Mistake::new("the grid cannot be measured in hexes", "use km or mi"));
            }
            _ if unit.is_empty() && number == 0.0 => 1.0,
            _ if unit.is_empty() => return Err(refuse(format!("`{text}` has no unit"))),
            _ => return Err(refuse(format!("`{unit}` is not a unit of {}", self.name()))),
        };
        if self == Self::Share && unit.is_empty() && number > 1.0 {
            let remedy = format!("write \"{number}%\" or {}", tidy(number / 100.0));
            return Err(Mistake::new(
                format!("a share of {number} is more than the whole"),
                remedy,
            ));
        }
        match tidy(number * size) {
            amount if amount.is_finite() => Ok(amount),
            _ => Err(refuse(format!("`{text}` is not a finite number"))),
        }
    }

    /// The one way that `amount` is written in keys, metadata and messages.
    pub fn show(self, amount: f64) -> String {
        let (size, unit) = match self {
            Self::Number => (1.0, ""),
            Self::Share => (0.01, "%"),
            Self::Length if amount.abs() >= 1e4 => (1e3, " km"),
            Self::Length => (1.0, " m"),
            Self::Area => (1e6, " km2"),
            Self::Angle => (1.0, " deg"),
            Self::Speed => (0.001, " mm/yr"),
            Self::Duration if amount >= 1e6 => (1e6, " Myr"),
            Self::Duration => (1.0, " yr"),
        };
        match tidy(amount / size) {
            number if number == 0.0 || (1e-6..1e12).contains(&number.abs()) => {
                format!("{number}{unit}")
            }
            number => format!("{number:e}{unit}"),
        }
    }
}

fn tidy(number: f64) -> f64 {
    format!("{number:.11e}").parse::<f64>().map_or(number, |rounded| rounded + 0.0)
}

/// The leading number and what follows it, both without spaces.
fn split_number(text: &str) -> (String, String) {
    let kept = text.chars().filter(|c| !c.is_whitespace() && *c != '_');
    let chars: Vec<char> = kept.map(|c| if c == '−' { '-' } else { c }).collect();
    let numeric = |c: &char| c.is_ascii_digit() || "+-.,".contains(*c);
    let exponent = |at: usize| "eE".contains(chars[at]) && chars.get(at + 1).is_some_and(numeric);
    let end = (0..chars.len()).find(|&at| !numeric(&chars[at]) && !exponent(at));
    let (digits, unit) = chars.split_at(end.unwrap_or(chars.len()));
    (digits.iter().collect(), unit.iter().collect())
}

/// Takes a comma as a decimal mark or as a thousands separator, where only one of them can be meant.
fn read_number(digits: &str) -> Result<f64, Mistake> {
    let unreadable =
        || Mistake::new(format!("`{digits}` is not a number"), "write it as in 1234.5");
    let whole = digits.split('.').next().unwrap_or(digits).trim_start_matches(['+', '-']);
    let groups: Vec<&str> = whole.split(',').collect();
    let in_thousands = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let (as_thousands, as_decimal) = (digits.replace(',', ""), digits.replace(',', "."));
    let plain = match groups.len() {
        1 => digits,
        2 if in_thousands && !digits.contains('.') => {
            let problem = format!("the comma in `{digits}` can be read in two ways");
            return Err(Mistake::new(problem, format!("write {as_thousands} or {as_decimal}")));
        }
        _ if in_thousands => &as_thousands,
        _ => &as_decimal,
    };
    plain.parse().map_err(|_| unreadable())
}

#[cfg(test)]
mod tests {
    use super::Dimension::*;

    #[test]
    fn equal_amounts_are_equal_however_written() {
        let same = [
            "20 mi",
            "20mi",
            "20 Miles",
            " 32.18688 KM",
            "32,18688 km",
            "105 600 ft",
            "2e1 mi",
            "2 hex",
        ];
        for text in same {
            assert_eq!(Length.parse(text, Some(16_093.44)), Ok(32_186.88), "{text}");
        }
        assert_eq!(Length.parse("1,234,567.5 m", None), Ok(1_234_567.5));
        assert_eq!(Share.parse("29 %", None), Share.parse("0.29", None));
        assert_eq!(Angle.parse("33°", None), Ok(33.0));
    }

    #[test]
    fn what_is_shown_reads_back() {
        for dimension in [Number, Share, Length, Area, Angle, Speed, Duration] {
            for amount in [0.0, 1e-9, 0.29, 7802.5752, -3.2e7, 4e20] {
                assert_eq!(dimension.parse(&dimension.show(amount), None), Ok(amount));
            }
        }
    }

    #[test]
    fn doubtful_values_are_refused() {
        let refusal = |dimension: super::Dimension, text| dimension.parse(text, None).unwrap_err();
        assert_eq!(refusal(Length, "25,599 ft").remedy, "write 25599 or 25.599");
        assert_eq!(refusal(Share, "29").remedy, "write \"29%\" or 0.29");
        assert_eq!(refusal(Length, "20").problem, "`20` has no unit");
        assert_eq!(refusal(Length, "20 deg").problem, "`deg` is not a unit of length");
        for text in ["nan", "inf", "1e999", "", "-", "é"] {
            assert!(refusal(Number, text).problem.contains("not a finite number"), "{text}");
        }
    }
}
