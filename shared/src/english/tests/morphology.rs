use crate::english::{
    Date, Degree, Lexicon, VerbForm, cardinal, graded, indefinite_article, inflect, ordinal,
    ordinal_words, plural, singular, with_separators,
};

/// Checks a table of comma-separated rows, each of which `row_of` must make from the part before its first `/`.
#[track_caller]
fn assert_rows(table: &str, row_of: impl Fn(&str) -> String) {
    let rows = table
        .split([',', '\n'])
        .map(str::trim)
        .filter(|row| !row.is_empty());
    let made = rows.map(|row| (row, row_of(row.split('/').next().unwrap())));
    let wrong: Vec<_> = made.filter(|(row, made)| row != made).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn article_follows_sound_not_spelling() {
    let table = "UK band/a, MP/an, 18th/an, £8 meal/an, $11 fee/an, 110/a, 1800s/an, 18000/an, 180/a, 8.5/an, -8/a, 1/a
        hour/an, heiress/an, honourable/an, house/a, herb/a, historic/a, one-off/a, onerous/an, once-great/a, oneness/a
        unit/a, unique/a, uniform/a, unimportant/an, uninvited/an, unidentified/an, unanimous/a, unable/an, unusual/an, unanswered/an
        usual/a, utensil/a, urn/an, urinal/a, Ukrainian/a, Ugandan/a, upper/an, umbrella/an, ukulele/a, U-turn/a, U.S. state/a
        eulogy/a, Euler path/an, ewer/a, yttrium/an, year/a, Émigré/an, Øre/an, Æsir/an, Łódź/a, Омск/an, α-particle/an, β-blocker/a, xylophone/a, Xbox/an, x-axis/an
        NATO/a, NASA/a, NHS/an, HTML/an, SQL/an, FIFA/a, UFO/a, UNESCO/a, USB/a, MBA/an, MRI/an, LED/an, RAM/a, SIM/a, BBC/a, EU/an
        mRNA/an, iPhone/an, MSc/an, F1/an, Mr/a, McLaren/a, mph/an, nth/an, \"Open\"/an, SMALL/a, HOUR/an, NCAA/an, Lynx/a";
    assert_rows(table, |words| {
        format!("{words}/{}", indefinite_article(words))
    });
}

#[test]
fn verbs_inflect_by_table_and_by_rule() {
    let table = "stop/stops/stopped/stopped/stopping, open/opens/opened/opened/opening, prefer/prefers/preferred/preferred/preferring
        offer/offers/offered/offered/offering, travel/travels/travelled/travelled/travelling, reveal/reveals/revealed/revealed/revealing
        quit/quits/quit/quit/quitting, equip/equips/equipped/equipped/equipping, fix/fixes/fixed/fixed/fixing, echo/echoes/echoed/echoed/echoing
        picnic/picnics/picnicked/picnicked/picnicking, tie/ties/tied/tied/tying, ski/skis/skied/skied/skiing, canoe/canoes/canoed/canoed/canoeing
        singe/singes/singed/singed/singeing, argue/argues/argued/argued/arguing, obey/obeys/obeyed/obeyed/obeying, do/does/did/done/doing
        outrun/outruns/outran/outrun/outrunning, undo/undoes/undid/undone/undoing, mislead/misleads/misled/misled/misleading
        foresee/foresees/foresaw/foreseen/foreseeing, withhold/withholds/withheld/withheld/withholding, relay/relays/relayed/relayed/relaying
        behave/behaves/behaved/behaved/behaving, unzip/unzips/unzipped/unzipped/unzipping, render/renders/rendered/rendered/rendering
        co-star/co-stars/co-starred/co-starred/co-starring, co-write/co-writes/co-wrote/co-written/co-writing, focus/focuses/focused/focused/focusing
        give up/gives up/gave up/given up/giving up, zorb/zorbs/zorbed/zorbed/zorbing, glim/glims/glimmed/glimmed/glimming
        benefit/benefits/benefited/benefited/benefiting, overlap/overlaps/overlapped/overlapped/overlapping, heed/heeds/heeded/heeded/heeding
        embed/embeds/embedded/embedded/embedding, discuss/discusses/discussed/discussed/discussing, radio/radios/radioed/radioed/radioing";
    let forms = [
        VerbForm::Base,
        VerbForm::ThirdSingular,
        VerbForm::Past,
        VerbForm::PastParticiple,
        VerbForm::PresentParticiple,
    ];
    assert_rows(table, |verb| {
        forms.map(|form| inflect(verb, form)).join("/")
    });
}

#[test]
fn an_inflected_verb_is_inflected_afresh() {
    let table = "were/be, has/have, went/go, written/write, plays/play, tries/try, watches/watch, located/locate, planned/plan
        found/found, rewrote/rewrite, hopped/hop, cuddled/cuddle, spelled/spell, dazzles/dazzle, buzzes/buzz, fizzed/fizz";
    assert_rows(table, |verb| {
        format!("{verb}/{}", inflect(verb, VerbForm::Base))
    });
}

#[test]
fn nouns_have_plurals_and_go_back_to_their_singulars() {
    let table = "city/cities, day/days, quiz/quizzes, stomach/stomachs, hero/heroes, photo/photos, potato/potatoes, chief/chiefs
        bookshelf/bookshelves, midwife/midwives, policewoman/policewomen, German/Germans, Frenchman/Frenchmen, sheep/sheep
        spacecraft/spacecraft, cactus/cacti, virus/viruses, matrix/matrices, datum/data, mouse/mice, house/houses, blouse/blouses
        coffee shop/coffee shops, runner-up/runners-up, attorney general/attorneys general, head of state/heads of state
        stay-at-home parent/stay-at-home parents, CD/CDs, Child/Children, movie/movies, lens/lenses, thesis/theses, salesperson/salespeople";
    assert_rows(table, |noun| {
        let many = plural(noun);
        format!("{}/{many}", singular(&many))
    });
}

#[test]
fn adjectives_take_endings_or_more_and_most() {
    let table = "sad/sadder/saddest, new/newer/newest, free/freer/freest, grey/greyer/greyest, shy/shyer/shyest, pretty/prettier/prettiest
        unhappy/unhappier/unhappiest, narrow/narrower/narrowest, quiet/quieter/quietest, far/farther/farthest, cool/cooler/coolest
        tired/more tired/most tired, modern/more modern/most modern, real/more real/most real, vague/vaguer/vaguest
        well-known/better-known/best-known, stable/more stable/most stable, red/redder/reddest, fragile/more fragile/most fragile";
    assert_rows(table, |word| {
        format!(
            "{word}/{}/{}",
            graded(word, Degree::Comparative),
            graded(word, Degree::Superlative)
        )
    });
}

#[test]
fn a_users_words_come_before_the_rules() {
    let source = "an = ['herb']\n[nouns]\ncow = 'kine'\n[verbs]\nglide = ['glode', 'glidden']\n[adjectives]\nfun = ['funner', 'funnest']";
    let lexicon = Lexicon::parse(source).unwrap();
    assert_eq!(lexicon.plural("sea cow"), "sea kine");
    assert_eq!(lexicon.inflect("glides off", VerbForm::Past), "glode off");
    assert_eq!(lexicon.graded("fun", Degree::Superlative), "funnest");
    assert_eq!(
        ["herb garden", "herbal"].map(|words| lexicon.indefinite_article(words)),
        ["an", "a"]
    );
}

#[test]
fn a_words_file_from_a_later_release_is_refused_by_its_version() {
    let error = Lexicon::parse("version = 2\n[adverbs]").unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}

#[test]
fn numbers_are_written_in_words_and_as_ordinals() {
    let table = "0/zero/0th/zeroth, 12/twelve/12th/twelfth, 21/twenty-one/21st/twenty-first, 40/forty/40th/fortieth
        113/one hundred and thirteen/113th/one hundred and thirteenth, 2000002/two million and two/2000002nd/two million and second";
    assert_rows(table, |figures| {
        let number = figures.parse().unwrap();
        format!(
            "{number}/{}/{}/{}",
            cardinal(number),
            ordinal(number),
            ordinal_words(number)
        )
    });
    assert_eq!(
        ["-1234567.891", "1998", "00417"].map(with_separators),
        ["-1,234,567.891", "1998", "00417"]
    );
}

#[test]
fn only_dates_that_mean_one_day_are_read() {
    let read = |text| Date::parse(text).map(|date| date.to_string());
    for text in [
        "1981-05-04",
        "1981/5/4",
        "May 4, 1981",
        "4th may 1981",
        "1981-05-04T00:00:00Z",
    ] {
        assert_eq!(read(text).as_deref(), Some("4 May 1981"), "{text}");
    }
    for text in [
        "04/05/1981",
        "1981-02-29",
        "1981-13-01",
        "Maybe 1981",
        "Mar 2004 Ltd",
    ] {
        assert_eq!(read(text), None, "{text}");
    }
}
