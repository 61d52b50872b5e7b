//! Reads a table by a declaration of parameters.

use hexterra_grid::DVec2;
use hexterra_stage::{Kind, Mistake, Parameter, Setting, Settings};

use crate::files::Files;
use crate::node::{Content, Node};

/// What a step's parameters are read against.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The grid's spacing.
    pub hex: f64,
    pub files: &'a Files<'a>,
}

/// Reads `table`, which may also have the keys in `reserved`. `subject` names it in messages.
pub fn read_settings(
    table: &Node,
    subject: &str,
    declared: &[Parameter],
    reserved: &[&str],
) -> Result<Settings, Mistake> {
    read(table, subject, declared, reserved, None)
}

/// As [`read_settings`], with lengths in hexes, and files.
pub fn read(
    table: &Node,
    subject: &str,
    declared: &[Parameter],
    reserved: &[&str],
    setup: Option<Setup<'_>>,
) -> Result<Settings, Mistake> {
    let hex = setup.map(|setup| setup.hex);
    let known: Vec<&str> =
        declared.iter().map(|p| p.name).chain(reserved.iter().copied()).collect();
    table.allow_only(&known).map_err(|mistake| mistake.about(subject))?;
    let mut settings = Settings::default();
    let mut paths = Vec::new();
    for parameter in declared {
        // A key of a table in a list is no key of `--set`.
        let joint = if subject.contains(": ") { ": " } else { "." };
        let subject = format!("{subject}{joint}{}", parameter.name);
        let single = |text: Result<&str, Mistake>| {
            let setting = text.and_then(|text| parameter.read(text, hex));
            setting.map_err(|mistake| mistake.at(table.origin_of(parameter.name)).about(&subject))
        };
        let setting = match (table.get(parameter.name), parameter.kind, parameter.default) {
            (Some(node), Kind::List(keys), _) => {
                let noun = parameter.name.strip_suffix('s').unwrap_or("entry");
                let item = |(item, number): (&Node, u32)| {
                    read(item, &format!("{subject}: {noun} {number}"), keys, &[], setup)
                };
                let items = node.tables(parameter.name)?.iter().zip(1..).map(item);
                Setting::List(items.collect::<Result<_, _>>()?)
            }
            (Some(node), Kind::Points, _) => {
                Setting::Points(points(node, parameter).map_err(|mistake| mistake.about(&subject))?)
            }
            (Some(Node { content: Content::List(items), .. }), Kind::Words, _) => {
                let line = |item: &Node| Ok(format!("{}\n", item.text()?));
                single(Ok(&items.iter().map(line).collect::<Result<String, Mistake>>()?))?
            }
            (Some(node), Kind::File(_), _)
                if let Some(setup) = setup
                    && single(node.text()).is_err() =>
            {
                paths.push((settings.0.len(), parameter.name, node, subject, setup.files));
                continue;
            }
            (None, Kind::File([]), _) if !parameter.optional => {
                let remedy = format!(
                    "add --set {subject}=PATH, or {} = \"PATH\" to the step",
                    parameter.name
                );
                return Err(table.mistake(format!("{subject}: no file is named"), remedy));
            }
            (Some(node), ..) => single(node.text())?,
            (None, _, Some(default)) => single(Ok(default))?,
            (None, ..) if parameter.optional => continue,
            (None, ..) => single(Err(parameter.refuse("it needs a value".into())))?,
        };
        if setting != Setting::List(Vec::new()) {
            settings.0.push((parameter.name, setting));
        }
    }
    // Last, since the other settings may say how to read them.
    for (index, name, node, subject, files) in paths.into_iter().rev() {
        let file = files.open(node, &settings);
        let file = file.map_err(|mistake| mistake.at(&node.origin).about(&subject))?;
        settings.0.insert(index, (name, Setting::File(file)));
    }
    Ok(settings)
}

/// One place needs no second pair of brackets.
fn points(node: &Node, parameter: &Parameter) -> Result<Vec<DVec2>, Mistake> {
    let refuse = |node: &Node, problem: &str| parameter.refuse(problem.into()).at(&node.origin);
    let number =
        |node: &Node| node.text().ok()?.trim().parse().ok().filter(|x: &f64| x.is_finite());
    let point = |node: &Node| match &node.content {
        Content::List(pair) if pair.len() == 2 => {
            Some(DVec2::new(number(&pair[0])?, number(&pair[1])?))
        }
        _ => None,
    };
    match (point(node), &node.content) {
        (Some(point), _) => Ok(vec![point]),
        (_, Content::List(items)) if items.is_empty() => Err(refuse(node, "there are none")),
        (_, Content::List(items)) => {
            let each = |item| point(item).ok_or_else(|| refuse(item, "a point is not two numbers"));
            items.iter().map(each).collect()
        }
        _ => Err(refuse(node, "this is not a list")),
    }
}
