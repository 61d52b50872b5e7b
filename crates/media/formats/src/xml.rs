//! Keeps text as text in XML, and finds values in GDAL's.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// One that holds only text.
pub struct Element {
    pub name: String,
    /// Its own, and then its parent's.
    attributes: Vec<(String, String)>,
    pub text: String,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|one| one.0 == name).map(|one| &*one.1)
    }
}

/// Those of `names` that are at most two below the root, in order.
pub fn elements(xml: &str, names: &[&str]) -> quick_xml::Result<Vec<Element>> {
    let attributes = |start: &BytesStart<'_>| {
        let all = start.attributes().flatten();
        Vec::from_iter(all.map(|one| (one.key.0.to_owned(), one.value.to_string())))
    };
    let mut reader = Reader::from_str(xml);
    let mut open: Vec<Vec<(String, String)>> = Vec::new();
    let mut found = Vec::new();
    loop {
        match reader.read_event()? {
            Event::Start(start) if names.contains(&start.name().0) => {
                let text = reader.read_text(start.name())?;
                found.push(Element {
                    name: start.name().0.into(),
                    attributes: [attributes(&start), open.last().cloned().unwrap_or_default()]
                        .concat(),
                    text: quick_xml::escape::unescape(text.trim())?.into(),
                });
            }
            Event::Start(start) if open.len() < 2 => open.push(attributes(&start)),
            Event::Start(start) => reader.read_to_end(start.name()).map(drop)?,
            Event::End(_) => drop(open.pop()),
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}

/// The result is ASCII, which is all that a TIFF's text may hold.
pub fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        ' '..='~' | '\n' => c.to_string(),
        // XML has no way to write these.
        '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ => format!("&#{};", u32::from(c)),
    });
    escaped.collect()
}
