//! The unit of a field, from its documentation, so that a plug-in's field has one too.

/// Each as it follows "in", with its symbol. Of two that begin alike, the longer is first.
const SPELLED: [(&str, &str); 7] = [
    ("degrees a second squared", "°/s²"),
    ("degrees a second", "°/s"),
    ("degrees", "°"),
    ("metres", "m"),
    ("meters", "m"),
    ("seconds", "s"),
    ("the entity's frame", "m"),
];
const SYMBOLS: [&str; 5] = ["N", "kg", "m", "J", "Pa"];

/// The first that follows the word "in".
pub fn unit_in(doc: &str) -> Option<&str> {
    let starts = doc.match_indices("n ").filter_map(|(at, _)| {
        let before = doc[..at].strip_suffix(['i', 'I'])?;
        (before.is_empty() || before.ends_with(' ')).then(|| &doc[at + 2..])
    });
    let mut units = starts.filter_map(|rest| {
        let word = rest.split(' ').next()?.trim_end_matches(['.', ',', ':', ';']);
        let is_symbol = SYMBOLS.contains(&word) || word.contains(['/', '·']);
        let spelled = SPELLED.iter().find(|(words, _)| rest.starts_with(words));
        spelled.map(|(_, symbol)| *symbol).or(is_symbol.then_some(word))
    });
    units.next().or(doc.contains(" seconds ").then_some("s"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_found_in_a_sentence() {
        for (doc, unit) in [
            ("Stretch per force of one edge, in m/N. 0 is rigid.", Some("m/N")),
            ("In degrees a second, about its origin.", Some("°/s")),
            ("Its place in the body's own frame, in metres.", Some("m")),
            ("The tension at which an edge tears, in N. It works.", Some("N")),
            ("The seconds after which a grain vanishes.", Some("s")),
            ("Substeps in a frame, within a thin N or so.", None),
        ] {
            assert_eq!(super::unit_in(doc), unit, "{doc}");
        }
    }
}
