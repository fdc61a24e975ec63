//! Between the bytes of a file and its text, without losing any.

/// A byte that is no text stands in the text as this character plus its value. These are for private use.
const FIRST_RAW: u32 = 0x10_ff00;
const MARK: char = '\u{feff}';

/// How a file was saved. Its byte order mark and its line ends stay in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16 {
        is_big_endian: bool,
    },
}

impl Encoding {
    /// Tells them apart as the loader does.
    pub fn decode(bytes: &[u8]) -> (Self, String) {
        let encoding = match bytes {
            [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Utf8,
        };
        let mut text = String::with_capacity(bytes.len());
        let mut add = |read: Result<char, &[u8]>| match read {
            Ok(character) if !is_raw(character) => text.push(character),
            Ok(character) => text.extend(raw(&encoding.bytes_of(character))),
            Err(bytes) => text.extend(raw(bytes)),
        };
        if encoding == Self::Utf8 {
            for chunk in bytes.utf8_chunks() {
                chunk.valid().chars().for_each(|character| add(Ok(character)));
                add(Err(chunk.invalid()));
            }
        } else {
            let (pairs, odd) = bytes.as_chunks();
            let units = pairs.iter().map(|pair| u16::from_le_bytes(encoding.ordered(*pair)));
            for read in char::decode_utf16(units) {
                match read {
                    Ok(character) => add(Ok(character)),
                    Err(lone) => {
                        add(Err(&encoding.ordered(lone.unpaired_surrogate().to_le_bytes())))
                    }
                }
            }
            add(Err(odd));
        }
        (encoding, text)
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            match u32::from(character).checked_sub(FIRST_RAW) {
                Some(byte) => bytes.push(byte as u8),
                None if self == Self::Utf8 && character.is_ascii() => bytes.push(character as u8),
                None => bytes.extend(self.bytes_of(character)),
            }
        }
        bytes
    }

    fn bytes_of(self, character: char) -> Vec<u8> {
        if self == Self::Utf8 {
            return character.to_string().into_bytes();
        }
        let units = &mut [0; 2];
        character
            .encode_utf16(units)
            .iter()
            .flat_map(|unit| self.ordered(unit.to_le_bytes()))
            .collect()
    }

    /// From little-endian order to the file's, or back.
    fn ordered(self, [low, high]: [u8; 2]) -> [u8; 2] {
        if self == (Self::Utf16 { is_big_endian: true }) { [high, low] } else { [low, high] }
    }
}

fn is_raw(character: char) -> bool {
    u32::from(character) >= FIRST_RAW
}

fn raw(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|byte| char::from_u32(FIRST_RAW + u32::from(*byte)))
}

/// A part of the text as the loader sees it: with plain line ends, and U+FFFD for what is no text.
pub fn as_loaded(text: &str) -> String {
    let bytes = Encoding::Utf8.encode(text);
    String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Where the text lies between what some programs put before and after it.
pub fn body_of(text: &str) -> std::ops::Range<usize> {
    let start = text.len() - text.trim_start_matches(MARK).len();
    start..text.trim_end_matches(['\0', '\u{1a}']).len().max(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces: [&[u8]; 9] = [
            b"S",
            b"\0",
            b"\xff\xfe",
            b"\xfe\xff",
            b"\xe9",
            b"\xd8\x00",
            b"\xdb\xff\xdf\x41",
            "é\u{10ff41}".as_bytes(),
            b"\r\n",
        ];
        for _ in 0..5000 {
            let count = random.usize(..8);
            let bytes = Vec::from_iter((0..count).flat_map(|_| pieces[random.usize(..9)].to_vec()));
            let (encoding, text) = Encoding::decode(&bytes);
            assert_eq!(encoding.encode(&text), bytes);
        }
    }
}
