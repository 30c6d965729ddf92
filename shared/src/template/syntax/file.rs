//! The layout of a pack: its version, its settings and its sections.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::Stretch;
use super::slot::{Names, patterns};
use super::{VERSION, template};
use crate::template::error::Fault;
use crate::template::pattern::{Table, Wording};
use crate::template::property::folded;
use crate::template::tree::{Condition, Contents, Major, Sequence};

const SETTINGS: [&str; 8] = [
    "summary",
    "credit",
    "licence",
    "longest list",
    "leave out",
    "in the name",
    "person if",
    "past if",
];

/// In the order in which they are read, so that each can use what those before it define.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Aliases,
    Words(usize),
    Settings,
    Phrases,
    Texts,
    Sentences,
    Details,
}

const SECTIONS: [(&str, Section); 5] = [
    ("texts", Section::Texts),
    ("sentences", Section::Sentences),
    ("phrases", Section::Phrases),
    ("details", Section::Details),
    ("aliases", Section::Aliases),
];

pub(super) fn parse(source: &str) -> Result<Contents, Fault> {
    let mut entries = entries(source).into_iter();
    check_version(entries.next().unwrap_or(Stretch::whole("")))?;
    let mut reader = Reader::default();
    let mut section = Section::Settings;
    let mut placed = Vec::new();
    for entry in entries {
        match heading(entry) {
            Some(name) => section = reader.open(name)?,
            None => placed.push((section, entry)),
        }
    }
    placed.sort_by_key(|&(section, _)| section);
    for (section, entry) in placed {
        reader.read(section, entry)?;
    }
    Ok(reader.finish())
}

/// Each line that is not blank or a comment, with the lines indented under it.
fn entries(source: &str) -> Vec<Stretch<'_>> {
    let whole = Stretch::whole(source);
    let mut entries: Vec<Stretch> = Vec::new();
    let (mut start, mut open_indent) = (0, None);
    for line in source.split_inclusive('\n') {
        let content = whole.part(start..start + line.len()).trim();
        let indent = content.start - start;
        start += line.len();
        if content.text.starts_with('#') {
            continue;
        }
        match (entries.last_mut(), open_indent) {
            _ if content.text.is_empty() => open_indent = None,
            (Some(entry), Some(open)) if indent > open => {
                *entry = whole.part(entry.start..content.range().end);
            }
            _ => {
                let can_go_on = !entries.is_empty() && heading(content).is_none();
                open_indent = can_go_on.then_some(indent);
                entries.push(content);
            }
        }
    }
    entries
}

/// An optional part with no slot in it would mean nothing, so such a line is a heading.
fn heading(line: Stretch) -> Option<Stretch> {
    let inside = line.text.strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains(['<', '[', ']'])).then(|| line.part(1..1 + inside.len()).trim())
}

fn check_version(first: Stretch) -> Result<(), Fault> {
    let version = first
        .after_word("utter")
        .and_then(|rest| rest.after_word("pack"));
    match version.map(|version| version.text.parse::<u32>()) {
        Some(Ok(1..=VERSION)) => Ok(()),
        Some(Ok(newer)) if newer > VERSION => Err(first.fault(
            format!("this pack is in version {newer} of the language"),
            format!("this release reads up to version {VERSION}: upgrade Utter"),
        )),
        _ => Err(first.fault(
            "a template pack starts with its version",
            format!("make the first line `utter pack {VERSION}`"),
        )),
    }
}

#[derive(Default)]
struct Reader {
    names: Names,
    contents: Contents,
    texts: Vec<Sequence>,
}

impl Reader {
    fn open(&mut self, heading: Stretch) -> Result<Section, Fault> {
        if let Some(name) = heading.after_word("words") {
            let tables = &mut self.contents.tables;
            let name = name.plain();
            let (_, table) = self.names.tables.entry(folded(&name)).or_insert_with(|| {
                tables.push(Table::default());
                (name, tables.len() - 1)
            });
            return Ok(Section::Words(*table));
        }
        let is_named = |(name, _): &(&str, Section)| name.eq_ignore_ascii_case(heading.text);
        let found = SECTIONS.into_iter().find(is_named);
        found.map(|(_, section)| section).ok_or_else(|| {
            let known = SECTIONS.map(|(name, _)| name).into_iter();
            let known = known.chain(["words NAME"]);
            Fault::unknown(heading.range(), "section", heading.text, known)
        })
    }

    fn read(&mut self, section: Section, entry: Stretch) -> Result<(), Fault> {
        match section {
            Section::Settings => self.setting(entry)?,
            Section::Aliases => self.aliases(entry)?,
            Section::Words(table) => {
                let (values, words) = equation(entry, "value = the words for it")?;
                let wording = wording(words);
                for pattern in patterns(values)? {
                    self.contents.tables[table].add(pattern, wording.clone());
                }
            }
            Section::Phrases => {
                let (name, text) = equation(entry, "name = template")?;
                let phrase = Arc::new(template::parse(text, &mut self.names)?);
                let named = (name.plain(), phrase);
                let earlier = self.names.phrases.insert(folded(name.text), named);
                if earlier.is_some() {
                    return Err(name.fault("two phrases have this name", "rename one of them"));
                }
            }
            Section::Texts => self.texts.push(template::parse(entry, &mut self.names)?),
            Section::Sentences => {
                let sentence = self.with_slots(entry)?;
                self.contents.sentences.push(sentence);
            }
            Section::Details => {
                let detail = self.with_slots(entry)?;
                self.contents.details.push(detail);
            }
        }
        Ok(())
    }

    fn with_slots(&mut self, entry: Stretch) -> Result<Sequence, Fault> {
        let sequence = template::parse(entry, &mut self.names)?;
        if sequence.has_slots {
            return Ok(sequence);
        }
        Err(entry.fault(
            "this says no fact, so it would never be used",
            "add a slot, such as `<colour>` or `<wifi = yes: \"has Wi-Fi\">`",
        ))
    }

    fn aliases(&mut self, entry: Stretch) -> Result<(), Fault> {
        let (name, others) = equation(entry, "property = another name | a third")?;
        let key = self.names.property(name)?;
        for other in others.split('|') {
            if !self.names.properties.alias(&other.plain(), key) {
                let message = "this already names another property";
                return Err(other.fault(message, "keep it in one line only"));
            }
        }
        Ok(())
    }

    fn setting(&mut self, entry: Stretch) -> Result<(), Fault> {
        let (name, value) = entry.split_once(':');
        let Some(value) = value.filter(|_| !name.text.contains('<')) else {
            return Err(entry.fault(
                "this line is in no section",
                "put `[texts]` or `[sentences]` above a template; a setting is `name: value`",
            ));
        };
        let settings = &mut self.contents.settings;
        let conditions = match name.text.to_lowercase().as_str() {
            "leave out" => &mut settings.leave_out,
            "in the name" => &mut settings.in_the_name,
            "person if" => &mut settings.person_if,
            "past if" => &mut settings.past_if,
            plain => {
                match plain {
                    "summary" => settings.summary = value.plain(),
                    "licence" | "license" => settings.licence = value.plain(),
                    "credit" => settings.credit = value.plain(),
                    "longest list" => settings.longest_list = length(value)?,
                    _ => return Err(Fault::unknown(name.range(), "setting", name.text, SETTINGS)),
                }
                return Ok(());
            }
        };
        for condition in value.split(';').filter(|part| !part.text.is_empty()) {
            conditions.push(self.names.condition(condition)?);
        }
        Ok(())
    }

    fn finish(self) -> Contents {
        let mut contents = self.contents;
        let mut places = FxHashMap::default();
        for text in self.texts {
            let majors = &mut contents.majors;
            let place = *places.entry(text.needs()).or_insert_with_key(|needs| {
                majors.push(Major {
                    needs: needs.clone(),
                    minors: Vec::new(),
                });
                majors.len() - 1
            });
            majors[place].minors.push(text);
        }
        let mut tables: Vec<_> = self.names.tables.into_iter().collect();
        tables.sort_unstable_by_key(|(_, (_, table))| *table);
        for (name, (_, table)) in tables {
            if name == "everywhere" {
                contents.everywhere = Some(table);
            } else if let Some(key) = self.names.properties.find(&name, &mut String::new()) {
                contents.table_of.insert(key, table);
            }
        }
        if self.names.speaks_of_people && contents.settings.person_if.is_empty() {
            contents.settings.person_if.push(Condition::default());
        }
        contents.knows_acts = self.names.asks_about_acts;
        contents.properties = self.names.properties;
        contents
    }
}

fn equation<'s>(entry: Stretch<'s>, form: &str) -> Result<(Stretch<'s>, Stretch<'s>), Fault> {
    match entry.split_once('=') {
        (left, Some(right)) if !left.text.is_empty() && !right.text.is_empty() => Ok((left, right)),
        _ => Err(entry.fault(
            "this line needs a `=` with something on each side",
            format!("write `{form}`"),
        )),
    }
}

fn wording(words: Stretch) -> Wording {
    const WHOLE: &str = "<value>";
    let takes_whole = words.text.contains(WHOLE);
    let parts = if takes_whole {
        words.plain().split(WHOLE).map(str::to_owned).collect()
    } else {
        words.pieces('*').map(Stretch::plain).collect()
    };
    Wording { parts, takes_whole }
}

fn length(value: Stretch) -> Result<usize, Fault> {
    const LONGEST: usize = 500;
    let length = value.text.parse().ok();
    length
        .filter(|length| (1..=LONGEST).contains(length))
        .ok_or_else(|| {
            let mend = format!("write a whole number from 1 to {LONGEST}");
            value.fault("this is not a length of a list", mend)
        })
}
