//! Whether today's output has all that the release's had.

use serde_json::Value;

/// The objects of a list are told apart by the first of these that they have.
const IDENTITIES: [&str; 3] = ["key", "name", "file"];

/// Every released field is there, with its type. A released `null` says nothing of the type.
pub fn assert_fields_kept(released: &Value, now: &Value, place: &str) {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            for (field, value) in released {
                let place = format!("{place}.{field}");
                let kept = now.get(field).unwrap_or_else(|| panic!("{place} is gone"));
                assert_fields_kept(value, kept, &place);
            }
        }
        (Value::Array(released), Value::Array(now)) => assert_items_kept(released, now, place),
        // A reader of whole numbers would fail on a fraction, but not the other way round.
        (Value::Number(released), Value::Number(now)) => {
            assert!(released.is_f64() || !now.is_f64(), "{place} is no longer whole: {now}");
        }
        (Value::Null, _)
        | (Value::Bool(_), Value::Bool(_))
        | (Value::String(_), Value::String(_)) => {}
        _ => panic!("{place} was like {released}, and is {now}"),
    }
}

fn assert_items_kept(released: &[Value], now: &[Value], place: &str) {
    let Some(first) = released.first() else { return };
    let Some(identity) = IDENTITIES.into_iter().find(|field| first.get(field).is_some()) else {
        assert!(!now.is_empty(), "{place} is empty");
        return now.iter().for_each(|item| assert_fields_kept(first, item, &format!("{place}[]")));
    };
    for item in released {
        let place = format!("{place}[{}]", item[identity]);
        let kept = now.iter().find(|other| other[identity] == item[identity]);
        assert_fields_kept(item, kept.unwrap_or_else(|| panic!("{place} is gone")), &place);
    }
}

/// Every released field is there, with its value, but for rounding.
pub fn assert_values_kept(released: &Value, now: &Value, place: &str) {
    match (released, now) {
        (Value::Object(released), _) => {
            for (field, value) in released {
                assert_values_kept(value, &now[field], &format!("{place}.{field}"));
            }
        }
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            for (index, (released, now)) in released.iter().zip(now).enumerate() {
                assert_values_kept(released, now, &format!("{place}[{index}]"));
            }
        }
        _ => {
            let numbers = released.as_f64().zip(now.as_f64());
            let kept = numbers.map_or(released == now, |(released, now)| is_close(released, now));
            assert!(kept, "{place} was {released}, and is {now}");
        }
    }
}

/// To within what a 32-bit float can tell apart.
pub fn is_close(released: f64, now: f64) -> bool {
    (released - now).abs() <= 2e-7 * released.abs()
}

/// Of a CSV file without quotes.
pub fn headings(table: &str) -> Vec<&str> {
    table.lines().next().unwrap().split(',').collect()
}

pub fn column<'a>(table: &'a str, heading: &str) -> Vec<&'a str> {
    let index = headings(table).iter().position(|other| *other == heading);
    let index = index.unwrap_or_else(|| panic!("the column {heading} is gone"));
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

/// Every released column is there, with its values.
pub fn assert_columns_kept(released: &str, now: &str, place: &str) {
    assert_eq!(released.lines().count(), now.lines().count(), "the rows of {place}");
    for heading in headings(released) {
        for (released, now) in column(released, heading).into_iter().zip(column(now, heading)) {
            // Hex numbers such as 0101 are text, so only fractions may be rounded otherwise.
            let numbers =
                released.parse().ok().zip(now.parse().ok()).filter(|_| released.contains('.'));
            let kept = numbers.map_or(released == now, |(released, now)| is_close(released, now));
            // They go round clockwise, from any of them.
            let is_turned = heading == "neighbours"
                && released.len() == now.len()
                && format!(" {now} {now} ").contains(&format!(" {released} "));
            assert!(kept || is_turned, "{heading} of {place} was {released}, and is {now}");
        }
    }
}

/// `released` is all in `now`, in its order.
pub fn assert_order_kept(released: &[&str], now: &[&str], place: &str) {
    let kept: Vec<&str> = now.iter().copied().filter(|name| released.contains(name)).collect();
    assert_eq!(kept, released, "{place}");
}
