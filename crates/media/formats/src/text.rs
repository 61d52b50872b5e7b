//! Text files as people's editors save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252.
/// Lines end in `\n`, whatever they ended in.
pub fn decode(bytes: &[u8]) -> String {
    let guess: &Encoding = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrules the guess.
    let text = guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    text.trim_end_matches(['\u{1a}', '\0']).into()
}

/// A number with a decimal point or a decimal comma.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| text.replace(',', ".").replace('−', "-").parse().ok())
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "a = \"33°\"\nb = 1\n";
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let saved: [Vec<u8>; 6] = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            text.replace('\n', "\r").into(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            text.chars().map(|c| c as u8).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
    }
}
