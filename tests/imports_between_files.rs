//! Within a crate too, dependencies point one way: no sibling modules use one another.
//!
//! A name that a parent imports or re-exports belongs to the module that it comes from, and a folder
//! uses whatever its files use. A parent and its own children are not compared.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::workspace;

/// From the crate's root, as in `["pipeline", "export", "Window"]`.
type Route = Vec<String>;
type Uses = BTreeMap<Route, BTreeSet<Route>>;

/// Words and single marks, without comments, strings and characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let past = |from: usize, end: &str| from + text[from..].find(end).unwrap() + end.len();
        let raw = text.trim_start_matches('b').strip_prefix('r').map(|rest| {
            (rest.len() - rest.trim_start_matches('#').len(), rest.trim_start_matches('#'))
        });
        let length = match (first, raw) {
            _ if text.starts_with("//") => text.find('\n').unwrap_or(text.len()),
            _ if text.starts_with("/*") => past(2, "*/"),
            (_, Some((hashes, rest))) if rest.starts_with('"') => {
                past(text.len() - rest.len() + 1, &format!("\"{}", "#".repeat(hashes)))
            }
            ('"', _) => {
                let mut escaped = true;
                let closes = |c| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = c == '\\';
                        c == '"'
                    }
                };
                text.find(closes).unwrap() + 1
            }
            ('\'', _) if text.starts_with("'\\") => past(3, "'"),
            ('\'', _) if text.chars().nth(2) == Some('\'') => past(1, "'"),
            _ => {
                let word = text.find(|c| !in_word(c)).unwrap_or(text.len());
                let length = if text.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
                tokens.extend((!first.is_whitespace()).then_some(&text[..length]));
                length
            }
        };
        text = &text[length..];
    }
    tokens
}

/// Takes one path or tree of paths off `tokens`. Each leaf is found with the name that it is given.
fn read_paths(tokens: &mut &[&str], mut route: Route, found: &mut Vec<(String, Route)>) {
    while let Some(&token) = tokens.split_off_first() {
        match token {
            "{" => {
                while tokens[0] != "}" {
                    read_paths(tokens, route.clone(), found);
                    *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
                }
                *tokens = &tokens[1..];
                return;
            }
            "crate" => route.clear(),
            "super" => drop(route.pop()),
            "self" => {}
            name => route.push(name.into()),
        }
        let Some(rest) = tokens.strip_prefix(&["::"]) else { break };
        *tokens = rest;
    }
    let mut name = route.last().cloned().unwrap_or_default();
    if let ["as", alias, rest @ ..] = *tokens {
        name = alias.to_string();
        *tokens = rest;
    }
    found.push((name, route));
}

/// Takes one item off `tokens`.
fn skip_item(tokens: &mut &[&str]) {
    let mut depth = 0;
    while let Some(&token) = tokens.split_off_first() {
        depth += i32::from("{[(".contains(token)) - i32::from("}])".contains(token));
        if depth <= 0 && [";", "}"].contains(&token) {
            return;
        }
    }
}

#[derive(Default)]
struct Crate {
    /// Every path that each module mentions.
    mentions: Uses,
    /// What each name that a module imports stands for.
    imports: BTreeMap<Route, Route>,
}

impl Crate {
    fn read(&mut self, module: Route, source: &dyn Fn(&[String]) -> String) {
        let text = source(&module);
        let tokens = tokens(&text);
        let within = |name: &str| [&module[..], &[name.into()]].concat();
        let mut rest = &tokens[..];
        let mut mentions = Vec::new();
        while !rest.is_empty() {
            match rest {
                ["#", "[", "cfg", "(", "test", ")", "]", ..] => skip_item(&mut rest),
                ["mod", child, ";", after @ ..] => {
                    self.read(within(child), source);
                    rest = after;
                }
                ["use", next, ..] if *next != "<" => {
                    let first = mentions.len();
                    rest = &rest[1..];
                    read_paths(&mut rest, module.clone(), &mut mentions);
                    for (name, route) in &mentions[first..] {
                        self.imports.insert(within(name), route.clone());
                    }
                }
                ["crate" | "super", "::", ..] => {
                    read_paths(&mut rest, module.clone(), &mut mentions)
                }
                _ => rest = &rest[1..],
            }
        }
        self.mentions.insert(module, mentions.into_iter().map(|(_, route)| route).collect());
    }

    /// The two siblings that hold `module` and what it mentions, if they are not of one line.
    fn siblings(&self, module: &Route, route: &Route) -> Option<(Route, Route)> {
        let shared = module.iter().zip(route).take_while(|(a, b)| a == b).count();
        let user = module.get(..=shared)?;
        let used = route.get(..=shared)?;
        if self.mentions.contains_key(used) {
            return Some((user.to_vec(), used.to_vec()));
        }
        let origin = self.imports.get(used).filter(|origin| !origin.starts_with(used))?;
        self.siblings(module, &[origin, &route[shared + 1..]].concat())
    }
}

/// The shortest way from `start` back to it.
fn way_round(uses: &Uses, start: &Route) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([(start, start.join("::"))]);
    while let Some((here, way)) = ways.pop_front() {
        // Each cycle is named once, from its first module.
        for next in uses.get(here).into_iter().flatten().filter(|&next| next >= start) {
            let way = format!("{way} -> {}", next.join("::"));
            if next == start {
                return Some(way);
            }
            ways.extend(seen.insert(next).then_some((next, way)));
        }
    }
    None
}

/// `source` gives the text of a module.
fn cycles(source: &dyn Fn(&[String]) -> String) -> Vec<String> {
    let mut modules = Crate::default();
    modules.read(Route::new(), source);
    let mut uses = Uses::new();
    for (module, routes) in &modules.mentions {
        for (user, used) in routes.iter().filter_map(|route| modules.siblings(module, route)) {
            uses.entry(user).or_default().insert(used);
        }
    }
    uses.keys().filter_map(|start| way_round(&uses, start)).collect()
}

/// The `src` of every crate under `folder`.
fn sources(folder: &Path) -> Vec<PathBuf> {
    if folder.join("Cargo.toml").exists() {
        return vec![folder.join("src")];
    }
    fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|e| sources(&e.path())).collect()
}

#[test]
fn no_sibling_files_use_one_another() {
    let sources = sources(&workspace().join("crates"));
    assert!(sources.len() > 20);
    let mut found = Vec::new();
    for src in sources {
        let read = |module: &[String]| {
            let path = src.join(module.join("/"));
            let files = match module {
                [] => [path.join("lib.rs"), path.join("main.rs")],
                _ => [path.with_extension("rs"), path.join("mod.rs")],
            };
            files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap()
        };
        let name = src.strip_prefix(workspace()).unwrap().display();
        found.extend(cycles(&read).iter().map(|cycle| format!("{name}: {cycle}")));
    }
    assert!(found.is_empty(), "these modules use one another:\n{}", found.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let with = |last: &str| {
        cycles(&|module| {
            String::from(match module.join("::").as_str() {
                "" => "mod a; mod b; mod c; pub use a::{First as Renamed}; pub struct Own;",
                "a" => "use crate::{Own, b::{self, Second}};",
                "b" => "mod inner;",
                "b::inner" => "fn f<'a>() -> char { super::super::c::g(); '\"' }",
                _ => last,
            })
        })
    };
    for closing in ["use crate::Renamed;", "use super::a::First;", "fn g() { crate::a::f() }"] {
        assert_eq!(with(closing), ["a -> b -> c -> a"], "{closing}");
    }
    for harmless in [
        "use crate::Own;",
        "/// See [`crate::a`].",
        r##"const TEXTS: [&str; 2] = ["\" crate::a \\", r#"" crate::a"#];"##,
        "#[cfg(test)] mod tests { fn f() {} use crate::a; }",
    ] {
        assert_eq!(with(harmless), [""; 0], "{harmless}");
    }
}
