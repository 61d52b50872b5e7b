//! The values of `sweep`'s options.

use std::ops::RangeInclusive;

use hexterra_stage::did_you_mean;
use hexterra_stats::MEASURES;

/// One `--vary`.
#[derive(Clone)]
pub struct Variation {
    pub key: String,
    pub values: Vec<String>,
}

/// The `index`-th of `count`, from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone)]
pub struct Ranking {
    /// `score`, or a measure's key.
    pub key: &'static str,
    order: Order,
}

#[derive(Clone, Copy)]
enum Order {
    Highest,
    Lowest,
    ClosestTo(f64),
}

pub fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim_start_matches('=').trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("put the lower seed first"),
        _ => Err("write two whole numbers, as in 1..8"),
    }
}

pub fn variation(text: &str) -> Result<Variation, &'static str> {
    let (key, list) =
        text.split_once('=').ok_or("write KEY=V1,V2,..., as in thermal.passes=5,20")?;
    let key = key.trim().to_lowercase();
    if key == "seed" {
        return Err("use --seeds A..B");
    }
    // A comma within brackets or quotes belongs to its value.
    let (mut depth, mut quoted) = (0, false);
    let between = |c: char| {
        quoted ^= c == '"';
        depth += i32::from(!quoted && "[{".contains(c)) - i32::from(!quoted && "]}".contains(c));
        c == ',' && depth == 0 && !quoted
    };
    let values: Vec<String> = list.split(between).map(|value| value.trim().into()).collect();
    if values.iter().any(String::is_empty) {
        Err("a value is missing")
    } else {
        Ok(Variation { key, values })
    }
}

pub fn shard(text: &str) -> Result<Shard, &'static str> {
    match text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse())) {
        Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("write I/N with I from 1 to N, as in 2/4"),
    }
}

pub fn ranking(text: &str) -> Result<Ranking, String> {
    let text = text.trim().to_lowercase();
    let (name, order) = text.split_once(':').unwrap_or((&text, "highest"));
    let known = || {
        MEASURES
            .iter()
            .map(|measure| (measure.key, measure.earth))
            .chain([("score", MEASURES.len() as f64)])
    };
    let (key, earth) = known()
        .find(|entry| entry.0 == name)
        .ok_or_else(|| did_you_mean(name, known().map(|entry| entry.0)))?;
    let order = match order {
        "highest" => Order::Highest,
        "lowest" => Order::Lowest,
        "earth" => Order::ClosestTo(earth),
        _ => return Err("end it in :highest, :lowest or :earth".into()),
    };
    Ok(Ranking { key, order })
}

impl Ranking {
    /// The less, the earlier. A world without the measure goes last.
    pub fn cost(&self, value: Option<f64>) -> f64 {
        value.map_or(f64::INFINITY, |value| match self.order {
            Order::Highest => -value,
            Order::Lowest => value,
            Order::ClosestTo(earth) => (value - earth).abs(),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn commas_within_a_value_do_not_part_it() {
        let values =
            super::variation(r#"p.o=[], [{ plate = 1, crust = "oceanic" }],"a,b.tif",5 km"#)
                .unwrap()
                .values;
        assert_eq!(values, ["[]", r#"[{ plate = 1, crust = "oceanic" }]"#, "\"a,b.tif\"", "5 km"]);
    }
}
