//! Text files as people's editors save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Decodes UTF-8, UTF-16 with its byte order mark, or a code page such as Windows-1252.
/// Lines end in `\n`, whatever they ended in.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let text = detector.guess(None, Utf8Detection::Allow).decode(bytes).0;
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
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
        let saved: [Vec<u8>; 5] = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
            text.replace('\n', "\r").into(),
            utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            text.chars().map(|c| c as u8).collect(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
    }
}
