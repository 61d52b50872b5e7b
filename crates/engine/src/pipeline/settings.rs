//! Reads a table by a declaration of parameters.

use hexterra_stage::{Kind, Parameter, Setting, Settings};

use super::node::Node;
use crate::Mistake;

/// Reads `table`, which may also have the keys in `reserved`. `subject` names it in messages, and
/// `hex` is the grid's spacing.
pub fn read(
    table: &Node,
    subject: &str,
    declared: &[Parameter],
    reserved: &[&str],
    hex: Option<f64>,
) -> Result<Settings, Mistake> {
    let known: Vec<&str> =
        declared.iter().map(|p| p.name).chain(reserved.iter().copied()).collect();
    table.allow_only(&known).map_err(|mistake| mistake.about(subject))?;
    let mut settings = Settings::default();
    for parameter in declared {
        let subject = format!("{subject}.{}", parameter.name);
        let single = |text: Result<&str, Mistake>| {
            let setting = text.and_then(|text| Ok(parameter.read(text, hex)?));
            setting.map_err(|mistake| mistake.at(table.origin_of(parameter.name)).about(&subject))
        };
        let setting = match (table.get(parameter.name), parameter.kind, parameter.default) {
            (Some(node), Kind::List(keys), _) => {
                let items = node.tables(parameter.name)?.iter();
                Setting::List(
                    items
                        .map(|item| read(item, &subject, keys, &[], hex))
                        .collect::<Result<_, _>>()?,
                )
            }
            (Some(node), ..) => single(node.text())?,
            (None, _, Some(default)) => single(Ok(default))?,
            (None, ..) if parameter.optional => continue,
            (None, ..) => single(Err(parameter.refuse("it needs a value".into()).into()))?,
        };
        if setting != Setting::List(Vec::new()) {
            settings.0.push((parameter.name, setting));
        }
    }
    Ok(settings)
}
