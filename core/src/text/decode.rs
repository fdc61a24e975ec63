//! From the bytes of a file to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Location};

/// Further damaged lines are only counted.
const MOST_NAMED: usize = 10;

/// The contents of a text file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// The text, without a byte order mark and with `\n` for each line end.
    pub text: String,
    /// A warning for each line with bytes that could not be decoded. They stand in the text as U+FFFD.
    pub damage: Vec<Error>,
}

impl Decoded {
    /// Decodes the file `name` by its byte order mark, or else by the encoding that it `declares`, such as
    /// `"windows-1252"`, or else as UTF-8.
    pub fn new(name: &str, bytes: &[u8], declares: Option<&str>) -> Self {
        let unmarked = match bytes {
            // The manual promises UTF-16 without a mark, which shows in the zero half of its first character.
            [1..=0xff, 0, ..] => UTF_16LE,
            [0, 1..=0xff, ..] => UTF_16BE,
            _ => declares.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8),
        };
        let (text, encoding, is_damaged) = unmarked.decode(bytes);
        let text = tidy(&text);
        let lines = (1..).zip(text.lines()).filter(|_| is_damaged);
        let mut places = lines.filter_map(|(line, text)| {
            Some((line, 1 + text.chars().position(|found| found == char::REPLACEMENT_CHARACTER)?))
        });
        let warning = |(line, column), others: &str| {
            Error::input(format!(
                "this{others} is not {} text; save the file as UTF-8",
                encoding.name()
            ))
            .located(|_| Location { file: name.to_owned(), line, column })
        };
        let mut damage =
            Vec::from_iter(places.by_ref().take(MOST_NAMED).map(|place| warning(place, "")));
        damage.extend(
            places
                .next()
                .map(|place| warning(place, &format!(", as on {} later lines,", places.count()))),
        );
        Self { text, damage }
    }
}

/// Makes line ends plain, and drops a byte order mark and the NUL or Ctrl-Z with which some programs end a file.
pub(super) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim_end_matches(['\0', '\u{1a}'])
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}
