//! A hypsometric curve as a table: a share, the land's height, and perhaps the sea's depth.

use hexterra_kernels::sort;
use hexterra_stage::{Dimension, Mistake};
use hexterra_terrain::HeightCurve;

use crate::text::number;

const EXAMPLE: &str = "write rows such as `0.5,394,4089`: a share, a height and a depth in metres";

pub fn read(text: &str) -> Result<HeightCurve, Mistake> {
    let with_digits = || {
        text.lines().filter(|line| {
            line.trim_start_matches(['"', ' ', '-']).starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let splits_most = |delimiter: &u8| {
        2 * with_digits().filter(|line| line.contains(char::from(*delimiter))).count()
            > with_digits().count()
    };
    let delimiter = b";\t|, ".iter().copied().find(splits_most).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .comment(Some(b'#'))
        .trim(csv::Trim::All);

    let (mut headings, mut rows): (Vec<String>, Vec<(u64, Vec<String>)>) = (Vec::new(), Vec::new());
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record.map_err(Mistake::damaged)?;
        let fields = record
            .iter()
            .filter(|field| delimiter != b' ' || !field.is_empty())
            .map(str::to_lowercase);
        let fields: Vec<String> = fields.collect();
        let is_unit = |field: &String| field.is_empty() || field == "%" || unit_in(field).is_some();
        match fields.iter().filter(|field| starts_as_a_number(field)).count() {
            _ if fields.iter().all(String::is_empty) => {}
            // Some tables give their units in a row under the headings.
            0 if rows.is_empty()
                && fields.len() <= headings.len()
                && fields.iter().all(|field| field.len() < 9 && is_unit(field)) =>
            {
                headings
                    .iter_mut()
                    .zip(fields)
                    .for_each(|(heading, unit)| *heading += &format!(" {unit}"));
            }
            0 | 1 if rows.is_empty() && !starts_with_a_share(&fields) => headings = fields,
            _ => rows.push((record.position().map_or(0, csv::Position::line), fields)),
        }
    }

    let named = |words: &[&str]| {
        headings.iter().position(|heading| words.iter().any(|word| heading.contains(word)))
    };
    let (share, depth) =
        (named(&["fraction", "share", "percent", "quantile", "%"]), named(&["depth"]));
    let height = named(&["height", "elev", "altitude"]);
    let (share, height, depth) = match share.zip(height).filter(|(share, height)| share != height) {
        Some((share, height)) => (share, height, depth),
        None => (
            0,
            1,
            rows.first()
                .and_then(|row| row.1.get(2))
                .filter(|field| starts_as_a_number(field))
                .map(|_| 2),
        ),
    };
    let column = |index: usize| -> Result<Vec<f64>, Mistake> {
        let unit = headings.get(index).and_then(|heading| unit_in(heading)).unwrap_or(1.0);
        let value = |(line, fields): &(u64, Vec<String>)| {
            let field = fields.get(index).map_or("", String::as_str);
            let refusal =
                || Mistake::new(format!("line {line}: `{field}` is not a plain number"), EXAMPLE);
            let length = || {
                Dimension::Length
                    .parse(&field.replace(',', "."), None)
                    .ok()
                    .filter(|_| index != share)
            };
            amount(field).map(|value| unit * value).or_else(length).ok_or_else(refusal)
        };
        rows.iter().map(value).collect()
    };

    let mut shares = column(share)?;
    if shares.iter().any(|&share| share > 1.0) {
        shares.iter_mut().for_each(|share| *share /= 100.0);
    }
    let curve = |index: usize, sign: fn(f64) -> f64| -> Result<Vec<(f64, f64)>, Mistake> {
        let mut points: Vec<_> = shares
            .iter()
            .zip(column(index)?)
            .zip(&rows)
            .map(|((&share, metres), row)| (share, sign(metres), row.0))
            .collect();
        sort::by(&mut points, |point| point.0);
        points.insert(0, (0.0, 0.0, 0));
        if let Some(pair) = points.windows(2).find(|pair| pair[1].0 < 0.0 || pair[1].1 < pair[0].1)
        {
            let problem = format!(
                "line {}: {} m is less than the {} m of a smaller share",
                pair[1].2, pair[1].1, pair[0].1
            );
            return Err(Mistake::new(
                problem,
                "heights and depths rise with the share, from 0, and have no thousands separator",
            ));
        }
        match points[points.len() - 1] {
            (1.0, 0.001..=1e5, _) => {
                Ok(points.into_iter().map(|(share, metres, _)| (share, metres)).collect())
            }
            _ => Err(Mistake::new(
                "its last share must be 1 or 100%, at between 0 and 100 km",
                EXAMPLE,
            )),
        }
    };
    Ok(HeightCurve {
        heights: curve(height, |metres| metres)?,
        depths: depth.map(|depth| curve(depth, f64::abs)).transpose()?,
    })
}

fn starts_as_a_number(field: &str) -> bool {
    field.trim_start_matches(['-', '−', '+', '.', ',']).starts_with(|c: char| c.is_ascii_digit())
}

/// Such a row is meant as data, however the rest of it is written.
fn starts_with_a_share(fields: &[String]) -> bool {
    let has_more = fields.get(1).is_some_and(|field| !field.is_empty());
    has_more && amount(&fields[0]).is_some_and(|share| share <= 100.0)
}

/// The metres in the unit that a heading names, as `height_km` or `Depth (feet)` do.
fn unit_in(heading: &str) -> Option<f64> {
    let mut words = heading.rsplit(|c: char| !c.is_alphabetic()).filter(|word| *word != "in");
    words.find_map(|word| match word {
        "fathom" | "fathoms" => Some(1.8288),
        _ => Dimension::conversion(word, "m"),
    })
}

fn amount(field: &str) -> Option<f64> {
    let digits: String = field.chars().filter(|c| !c.is_whitespace()).collect();
    let value = digits
        .strip_suffix('%')
        .map_or_else(|| number(&digits), |percent| number(percent).map(|value| value / 100.0));
    value.filter(|value| value.is_finite())
}
