//! A text area for a pack, with line numbers, slots and faulty lines drawn behind it.

use utter_web::browser::value_of;
use yew::prelude::*;

const HELP: [(&str, &str); 9] = [
    ("<colour>", "The value of a fact, or a list of its values"),
    ("<colour: lower>", "The same in lower case"),
    ("[in <town>]", "Said only if it can be filled"),
    ("{in <town> | abroad}", "The first that can be filled"),
    ("{big ~ large}", "One of them, drawn by chance"),
    (
        "<wifi = yes: \"has Wi-Fi\">",
        "Your own words for one value",
    ),
    ("<It>, <Its owner>", "The name at first, and then a pronoun"),
    (
        "a <kind>, <rooms> room(s)",
        "Articles and plurals agree by themselves",
    ),
    (
        "leave out: id",
        "Above the sections: a fact to leave unsaid",
    ),
];

pub fn help() -> Html {
    html! {
        <details>
            <summary>{"The language in brief"}</summary>
            <dl class="help">
                for (code, meaning) in HELP { <dt><code>{with_slots_marked(code)}</code></dt><dd>{meaning}</dd> }
            </dl>
        </details>
    }
}

/// Source, with a box around each `<…>`.
pub fn with_slots_marked(source: &str) -> Html {
    let piece = |piece: &str| match piece.rfind('<').filter(|_| piece.ends_with('>')) {
        Some(at) => html! { <>{&piece[..at]}<span class="slot">{&piece[at..]}</span></> },
        None => piece.into(),
    };
    source.split_inclusive('>').map(piece).collect()
}

fn heading(line: &str) -> Option<&str> {
    let inside = line.trim().strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains(['<', '['])).then_some(inside.trim())
}

/// The pack with one more sentence at its end.
pub fn with_sentence(source: &str, sentence: &str) -> String {
    let last = source.lines().rev().find_map(heading);
    let is_open = last.is_some_and(|name| name.eq_ignore_ascii_case("sentences"));
    let opening = if is_open { "" } else { "\n[sentences]\n" };
    format!("{}\n{opening}{sentence}\n", source.trim_end())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: AttrValue,
    /// The lines with a problem, from 1.
    pub lines: Vec<usize>,
    pub is_invalid: bool,
    pub on_input: Callback<String>,
}

#[component]
pub fn Code(props: &Props) -> Html {
    let line = |(number, line): (usize, &str)| {
        let class = classes!(
            props.lines.contains(&number).then_some("marked"),
            heading(line).map(|_| "heading")
        );
        let is_comment = line.trim_start().starts_with('#');
        html! { <div {class}>if is_comment { {line} } else { {with_slots_marked(line)} }</div> }
    };
    html! {
        <div class={classes!("code", props.is_invalid.then_some("invalid"))}>
            <div>
                <div class="lines" aria-hidden="true">{for (1..).zip(props.source.split('\n')).map(line)}</div>
                <textarea name="pack" aria-labelledby="pack" aria-describedby="problems" spellcheck="false"
                    autocapitalize="off" aria-invalid={props.is_invalid.to_string()} value={&props.source}
                    oninput={props.on_input.reform(|event: InputEvent| value_of(&event))} />
            </div>
        </div>
    }
}
