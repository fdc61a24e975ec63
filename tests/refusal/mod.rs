//! Asserts where an input is refused, and in which words.

use pbd2d::{Error, ErrorKind};

/// Stands before the character that an error must point at.
const MARK: char = '▸';

/// The scene `marked` is refused at its mark, with a message that holds `words`.
#[track_caller]
pub fn scene(marked: &str, words: &str) {
    match crate::common::try_start(&unmarked(marked)) {
        Ok(_) => panic!("accepted: {marked}"),
        Err(error) => assert_points_at(&error, "test.ron", marked, words),
    }
}

/// As [`scene`], for the fields of a scene.
#[track_caller]
pub fn fields(marked: &str, words: &str) {
    scene(&format!("Scene(\n    {marked}\n)"), words);
}

/// As [`scene`], for the components of an entity. Its name checks that columns count characters.
#[track_caller]
pub fn entity(marked: &str, words: &str) {
    fields(&format!("entities: {{\n        \"gelée\": [{marked}],\n    }},"), words);
}

pub fn unmarked(marked: &str) -> String {
    marked.replace(MARK, "")
}

#[track_caller]
pub fn assert_points_at(error: &Error, file: &str, marked: &str, words: &str) {
    let (before, _) = marked.split_once(MARK).expect("the text has a mark");
    let line = before.split('\n').count();
    let column = 1 + before.chars().rev().take_while(|character| *character != '\n').count();
    let message = error.to_string();
    let place = format!("{file}:{line}:{column}: ");
    assert!(message.starts_with(&place), "{marked}\nexpected {place}…\nfound    {message}");
    assert!(message.contains(words), "{marked}\nexpected {words}\nfound    {message}");
    assert_eq!(error.location().map(|at| (at.line, at.column)), Some((line, column)));
    assert_eq!(error.kind(), ErrorKind::Input);
}
