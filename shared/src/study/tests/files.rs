use std::io;

use proptest::prelude::*;

use super::*;

fn reader<'a>(files: &'a [(&str, String)]) -> impl Fn(&str) -> io::Result<Vec<u8>> + 'a {
    |wanted| {
        let found = files.iter().find(|(name, _)| *name == wanted);
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.clone().into_bytes())
    }
}

#[test]
fn a_site_gets_the_edited_consent_page_without_the_key() {
    let key = small_survey();
    let mut files = folder_files(&key).to_vec();
    files.retain(|(name, _)| ![KEY_FILE, CONSENT_FILE].contains(name));
    assert!(
        publish(reader(&files))
            .unwrap_err()
            .to_string()
            .contains(CONSENT_FILE)
    );
    files.push((CONSENT_FILE, "\u{feff}Our survey\r\n\r\nBy Ann.\r\n".into()));
    let publication = publish(reader(&files)).unwrap();
    assert_eq!(publication.path, format!("studies/{}.json", key.study.id));
    let study = Study::from_bytes(&publication.bytes).unwrap();
    assert_eq!(study.consent, "Our survey\n\nBy Ann.");
    assert_eq!(study.questions, key.study.questions);
}

#[test]
fn a_studys_text_is_known_again_in_other_case_and_spacing() {
    let key = small_survey();
    let publication = publish(reader(&folder_files(&key))).unwrap();
    let respelt = key.study.questions[4].texts[1]
        .to_uppercase()
        .replace('.', " . ");
    assert!(publication.is_unblinded_by([&respelt]));
    assert!(!publication.is_unblinded_by([&"Come to Pub 77.".to_owned(), &String::new()]));
}

#[test]
fn edited_questions_are_refused_since_answers_would_go_to_the_wrong_system() {
    let mut study = small_survey().study;
    study.questions[3].texts.reverse();
    assert!(
        Study::from_json(&study.to_json())
            .unwrap_err()
            .cause
            .contains("changed")
    );
}

#[test]
fn only_an_address_that_can_be_posted_to_is_taken() {
    for address in ["answers", "https://example.org/collect", "./inbox"] {
        assert_eq!(check_address(address), Ok(()));
    }
    for address in [
        "example.org/collect",
        "ann@example.org",
        "javascript:f()",
        "https://",
        "",
    ] {
        assert!(check_address(address).is_err(), "{address}");
    }
}

#[test]
fn a_file_from_a_later_release_or_of_another_kind_says_so() {
    let key = small_survey().to_json();
    let later = key.replacen("\"version\": 1", "\"version\": 2", 1);
    assert!(
        Key::from_json(&later)
            .unwrap_err()
            .cause
            .contains("version 2")
    );
    assert!(
        Answers::from_json(&key)
            .unwrap_err()
            .cause
            .contains("not an answer file")
    );
}

#[test]
fn posted_answers_are_checked_and_named_by_their_contents() {
    let key = small_survey();
    let path = published_path(&key.study.id).unwrap();
    let site = [(&path[..], key.study.to_json())];
    let post = |body: &str| receive(body.as_bytes(), reader(&site));
    let sent = rater(&key, 1, [4, 2, 5]).to_json();
    let kept = post(&sent.replacen('{', "{\"email\": \"ann@example.org\",", 1)).unwrap();
    assert_eq!(kept.bytes, sent.as_bytes());
    assert_eq!(kept.file_name, post(&sent).unwrap().file_name);
    assert_ne!(
        kept.file_name,
        post(&rater(&key, 1, [4, 2, 4]).to_json())
            .unwrap()
            .file_name
    );

    for (body, cause) in [
        (
            sent.replace("0000000000000001", "../../0000000001"),
            "damaged",
        ),
        (
            sent.replace(&key.study.id, "0123456789abcdef"),
            "no such study",
        ),
        (
            sent.replace("\"question\": 2,", "\"question\": 1,"),
            "answered twice",
        ),
        (
            sent.replace("\"question\": 2,", "\"question\": 0,"),
            "no question 0",
        ),
        (sent.clone() + &" ".repeat(MAX_ANSWER_BYTES), "limit"),
    ] {
        let refusal = post(&body).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_sitting_keeps_half_an_answer_and_hands_in_only_whole_ones() {
    let study = small_survey().study;
    let mut sitting = Sitting::start(&study, [7; 32]);
    let question = sitting.question().unwrap();
    for (text, rating) in [(0, 2), (1, 5)] {
        sitting.set(question, Field::Clarity(text), rating);
        sitting.set(question, Field::Fluency(text), rating - 1);
    }
    let mut sitting = Sitting::from_json(&sitting.to_json()).unwrap();
    assert!(sitting.is_of(&study) && sitting.answers().answers.is_empty());
    sitting.set(question, Field::Natural, 1);
    let answers = sitting.answers();
    let rated = Rated {
        clarity: [2, 5],
        fluency: [1, 4],
        natural: 1,
    };
    assert_eq!(answers.answers[0].judgement, Judgement::Rated(rated));
    assert_eq!(answers.answers[0].question, question + 1);

    sitting.note_sent(&answers);
    assert!(sitting.is_sent());
    sitting.set(question, Field::Natural, 0);
    assert!(!sitting.is_sent() && sitting.answers().revision > answers.revision);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_changed_number_in_a_key_or_an_answer_makes_the_analysis_panic(
        in_key: bool,
        at: proptest::sample::Index,
        digit in b'0'..=b'9',
    ) {
        let key = small_survey();
        let mut texts = [rater(&key, 1, [4, 2, 5]).to_json(), key.to_json()].map(String::into_bytes);
        let text = &mut texts[usize::from(in_key)];
        let numbers: Vec<_> = (2..text.len())
            .filter(|&at| text[at].is_ascii_digit() && matches!(text[at - 2], b':' | b' '))
            .collect();
        text[*at.get(&numbers)] = digit;
        let [bytes, key] = texts;
        if let Ok(key) = Key::from_bytes(&key) {
            let files = [AnswerFile { name: "a".into(), bytes }];
            let analysis = analyse_study(&key, &files, &AnalysisOptions::default()).unwrap();
            prop_assert_eq!(analysis.participants + analysis.set_aside.len(), 1);
        }
    }
}
