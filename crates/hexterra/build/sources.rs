//! The text that a crate is built from: its sources and the files that they include, without its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An attribute on anything else, such as a field, leaves it in: too much in a key is harmless.
const ITEMS: [&str; 8] = ["mod", "fn", "use", "impl", "const", "static", "struct", "enum"];

/// A hash of `roots`, which are files or folders of the crate in `folder`, and of all that they include.
pub fn hash(folder: &Path, roots: Vec<PathBuf>, watch: &dyn Fn(&Path)) -> Result<blake3::Hash> {
    roots.iter().for_each(|root| watch(root));
    let mut waiting = roots;
    let mut seen = BTreeSet::new();
    let mut hashes = BTreeMap::new();
    let mut test_modules = Vec::new();
    while let Some(path) = waiting.pop() {
        let at = |error: &dyn Error| format!("{}: {error}", path.display());
        if !seen.insert(path.canonicalize().map_err(|error| at(&error))?) {
            continue;
        }
        if path.is_dir() {
            let mut entries =
                fs::read_dir(&path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            entries.retain(|entry| !is_an_editors(entry));
            entries.sort();
            waiting.extend(entries);
            continue;
        }
        let mut bytes = fs::read(&path)?;
        if path.extension().is_some_and(|extension| extension == "rs") {
            let code = Code::read(&String::from_utf8(bytes)?, &path, folder)
                .map_err(|error| at(&*error))?;
            code.included.iter().for_each(|included| watch(included));
            waiting.extend(code.included);
            test_modules.extend(code.test_modules);
            bytes = code.without_tests.into();
        }
        hashes.insert(path, blake3::hash(&bytes));
    }
    let mut hasher = blake3::Hasher::new();
    for (path, hash) in hashes {
        if !test_modules.iter().any(|module| path.with_extension("").starts_with(module)) {
            // Where the workspace lies makes no difference.
            let name = path.strip_prefix(folder).unwrap_or(&path);
            hasher.update(format!("{} {hash}\n", name.display()).as_bytes());
        }
    }
    Ok(hasher.finalize())
}

fn is_an_editors(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

#[derive(Default)]
struct Code {
    without_tests: String,
    included: Vec<PathBuf>,
    /// The paths, without `.rs`, of modules that are tests alone.
    test_modules: Vec<PathBuf>,
}

impl Code {
    fn read(text: &str, file: &Path, crate_folder: &Path) -> Result<Self> {
        let mut code = Self::default();
        // What does not parse is left for the compiler to explain.
        let tokens = Vec::from_iter(text.parse::<TokenStream>().unwrap_or_default());
        let mut pieces = Vec::new();
        let mut copied = 0;
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            let (item, after) =
                rest.split_at(rest.iter().position(ends_item).map_or(rest.len(), |at| at + 1));
            if let Some(range) = range_if_test(item) {
                pieces.push(text[copied..range.start].trim());
                copied = range.end;
                if let [.., keyword, name, TokenTree::Punct(_)] = item
                    && keyword.to_string() == "mod"
                {
                    code.test_modules.push(folder_of_modules(file).join(name.to_string()));
                }
            } else {
                code.find_included(item, file, crate_folder)?;
            }
            rest = after;
        }
        pieces.push(text[copied..].trim());
        pieces.retain(|piece| !piece.is_empty());
        Ok(Self { without_tests: pieces.join("\n\n"), ..code })
    }

    fn find_included(
        &mut self,
        tokens: &[TokenTree],
        file: &Path,
        crate_folder: &Path,
    ) -> Result<()> {
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let inner = Vec::from_iter(group.stream());
            let is_include = matches!(&tokens[..at], [.., TokenTree::Ident(name), TokenTree::Punct(_)]
                if name == "include" || name == "include_str" || name == "include_bytes");
            let is_path = group.delimiter() == Delimiter::Bracket
                && matches!(&inner[..], [TokenTree::Ident(name), _, TokenTree::Literal(_)] if name == "path");
            if !is_include && !is_path {
                self.find_included(&inner, file, crate_folder)?;
                continue;
            }
            let text = group.stream().to_string();
            let path = match &Vec::from_iter(text.split('"').skip(1).step_by(2))[..] {
                // The build script stands for what it writes.
                ["OUT_DIR", ..] => continue,
                ["CARGO_MANIFEST_DIR", rest @ ..] => {
                    crate_folder.join(rest.concat().trim_start_matches('/'))
                }
                parts => file.with_file_name(parts.concat()),
            };
            if !path.is_file() {
                return Err(
                    format!("the cache's keys cannot follow `{text}`; write its path out").into()
                );
            }
            // Its own modules lie beside it.
            let has_modules = is_path && fs::read_to_string(&path)?.contains("mod ");
            self.included.push(if has_modules { path.with_file_name("") } else { path });
        }
        Ok(())
    }
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Punct(punct) => punct.as_char() == ';',
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => false,
    }
}

/// The bytes of an item, if it is compiled only for tests.
fn range_if_test(item: &[TokenTree]) -> Option<Range<usize>> {
    let is_bang =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == '!');
    let keyword = item.iter().position(|token| matches!(token, TokenTree::Ident(_)))?;
    // The attributes of the module itself come first, and stay.
    let first = item[..keyword].iter().rposition(is_bang).map_or(0, |bang| bang + 2);
    let is_test = |token: &TokenTree| {
        ["[cfg(test)]", "[test]"].contains(&&*token.to_string().replace(' ', ""))
    };
    let is_item = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if ITEMS.iter().any(|item| word == item));
    (item.get(first..keyword)?.iter().any(is_test) && item[keyword..].iter().take(3).any(is_item))
        .then(|| {
            item[first].span().byte_range().start..item[item.len() - 1].span().byte_range().end
        })
}

fn folder_of_modules(file: &Path) -> PathBuf {
    let is_root = ["lib.rs", "main.rs", "mod.rs"].iter().any(|name| file.ends_with(name));
    if is_root { file.with_file_name("") } else { file.with_extension("") }
}
