//! Keeping a name as plain text in each style of table.

pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn markdown_text(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_in_word = |at: usize| {
        at > 0
            && characters[at - 1].is_alphanumeric()
            && characters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, &character) in characters.iter().enumerate() {
        if r"\`*[]<>|&~$".contains(character) || character == '_' && !is_in_word(at) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn latex_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row these would be an argument of the `\\` before them.
            '[' | '*' => escaped.extend(['{', character, '}']),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            _ => escaped.push(character),
        }
    }
    escaped
}
