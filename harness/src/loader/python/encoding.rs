//! Turns a Python file into text, as Python would.

use encoding_rs::Encoding;

use crate::text;

/// Returns the text of a Python file. A stray byte is let pass, since it is most often in a
/// comment, where it does no harm.
pub(super) fn decode(bytes: &[u8]) -> String {
    let (source, is_sound) = text::decode_loosely(bytes);
    match declared_encoding(&source) {
        Some(encoding) if !is_sound => encoding.decode(bytes).0.into_owned(),
        _ => source,
    }
}

/// Returns the encoding that a line such as `# -*- coding: latin-1 -*-` names.
fn declared_encoding(source: &str) -> Option<&'static Encoding> {
    let mut comments = source.lines().take(2).filter(|line| line.starts_with('#'));
    let rest = comments.find_map(|line| line.split_once("coding")?.1.strip_prefix([':', '=']))?;
    let name = rest
        .split_whitespace()
        .next()?
        .to_lowercase()
        .replace('_', "-");
    // Python has names of its own for these.
    let label = match name.as_str() {
        "latin-1" => "latin1",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    Encoding::for_label(label.as_bytes())
}
