//! Reads a file as text, in whichever encoding it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

pub const MOST_BYTES: u64 = 64 << 20;
const TOO_LARGE: &str = "it is larger than the limit of 64 MiB a file";

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("there is no such file; check the path"),
        _ => error.into(),
    })?;
    let facts = file.metadata()?;
    if facts.is_dir() {
        bail!("it is a folder; name a file in it");
    }
    if facts.len() > MOST_BYTES {
        bail!(TOO_LARGE);
    }
    read_stream(file)
}

/// Pipes and devices have no length to ask for beforehand.
pub fn read_stream(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        bail!(TOO_LARGE);
    }
    Ok(bytes)
}

/// The text, with no byte order mark and with `\n` for every kind of line end.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        bail!("it is a workbook or an archive, not text; from a spreadsheet, save it as CSV");
    }
    let encoding = Encoding::for_bom(bytes).map(|found| found.0).or_else(|| bare_utf16(bytes));
    let text = match (encoding, str::from_utf8(bytes)) {
        (None, Ok(text)) => text.into(),
        (Some(encoding), _) => encoding.decode(bytes).0,
        (None, Err(_)) => code_page(bytes).decode(bytes).0,
    };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        bail!("it is not a text file");
    }
    let text = unfenced(text).unwrap_or(text);
    if !text.contains('\r') {
        return Ok(text.into());
    }
    let mut plain = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while !rest.is_empty() {
        let (byte, after) = match rest {
            [b'\r', b'\r', b'\n', after @ ..]
            | [b'\r', b'\n', after @ ..]
            | [b'\r', after @ ..] => (b'\n', after),
            _ => (rest[0], &rest[1..]),
        };
        plain.push(byte);
        rest = after;
    }
    Ok(String::from_utf8(plain)?)
}

/// What stands inside a code block copied whole from a page or a chat. Its lines keep their numbers.
fn unfenced(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(&inside[inside.find(['\r', '\n'])?..])
}

/// Without a mark, UTF-16 shows by the zero half of its digits and punctuation.
fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(1024)].as_chunks::<2>();
    let zeros =
        |half: usize| pairs.iter().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count();
    match (zeros(0), zeros(1)) {
        (high, low) if high.max(low) * 10 <= pairs.len() => None,
        (high, low) if high > low => Some(UTF_16BE),
        _ => Some(UTF_16LE),
    }
}

/// Russian letters stand together, and accented Latin ones among ASCII letters. General guessers
/// misread files as short as a roster.
fn code_page(bytes: &[u8]) -> &'static Encoding {
    let (mut together, mut among_ascii) = (0, 0);
    for pair in bytes.windows(2) {
        match (pair[0] >= 0xc0, pair[1] >= 0xc0) {
            (true, true) => together += 1,
            (true, false) if pair[1].is_ascii_alphabetic() => among_ascii += 1,
            (false, true) if pair[0].is_ascii_alphabetic() => among_ascii += 1,
            _ => {}
        }
    }
    if together > among_ascii { WINDOWS_1251 } else { WINDOWS_1252 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let clean = "имя;хп\nМаг;30\n";
        let windows = clean.replace('\n', "\r\n");
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            format!("\u{feff}{windows}").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', "\r\r\n").into_bytes(),
            WINDOWS_1251.encode(&windows).0.into_owned(),
            utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{windows}"), u16::to_be_bytes),
            utf16(clean, u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), clean);
        }
        assert_eq!(decode(&WINDOWS_1252.encode("Éowyn,Müller").0).unwrap(), "Éowyn,Müller");
    }
}
