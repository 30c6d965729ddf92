mod ratings;
mod stored;
mod studies;

/// The lines of a table, with single spaces.
fn lines(printed: &str) -> Vec<String> {
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    printed.lines().map(squeezed).collect()
}

#[track_caller]
fn assert_has_line(printed: &str, start: &str) {
    let has = lines(printed).iter().any(|line| line.starts_with(start));
    assert!(has, "no `{start}` in\n{printed}");
}
