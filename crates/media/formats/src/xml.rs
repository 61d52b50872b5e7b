//! Keeps text as text in XML.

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
