"""Realises Utter's clause specifications with pyrealb, one sentence for each line of a file."""

import json
import sys
from pathlib import Path
from typing import Any

import pyrealb as p

Spec = dict[str, Any]

TENSES = {"PAST": "ps", "PRESENT": "p", "FUTURE": "f"}
FORMS = {"IMPERATIVE": "ip", "INFINITIVE": "b-to", "GERUND": "pr"}
ASPECTS = {"negated": "neg", "passive": "pas", "perfect": "perf", "progressive": "prog"}
MODALS = {"can": "poss", "could": "poss", "may": "perm", "might": "perm", "must": "obli"}
QUESTIONS = {
    "YES_NO": "yon",
    "WHO_SUBJECT": "wos",
    "WHO_OBJECT": "wod",
    "WHO_INDIRECT_OBJECT": "woi",
    "WHAT_SUBJECT": "was",
    "WHAT_OBJECT": "wad",
    "WHY": "why",
    "WHERE": "whe",
    "HOW": "how",
    "HOW_MANY": "muc",
}
BASES = {"is": "be", "was": "be", "has": "have"}
# Person, number and gender.
PRONOUNS = {
    "i": (1, "s", "m"),
    "you": (2, "s", "m"),
    "he": (3, "s", "m"),
    "she": (3, "s", "f"),
    "it": (3, "s", "n"),
    "we": (1, "p", "m"),
    "they": (3, "p", "m"),
}
LEXICON = p.getLexicon("en")


def word(part_of_speech: str, lemma: str) -> Any:
    """A word that pyrealb does not know is quoted, since it would only warn."""
    is_known = part_of_speech in LEXICON.get(lemma, {})
    return getattr(p, part_of_speech)(lemma) if is_known else p.Q(lemma)


def phrases(spec: Spec, *keys: str) -> list[Any]:
    values = [spec[key] for key in keys if key in spec]
    return [phrase(item) for value in values for item in as_list(value)]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def phrase(spec: str | Spec) -> Any:
    if isinstance(spec, str):
        if spec.lower() not in PRONOUNS:
            return p.Q(spec)
        person, number, gender = PRONOUNS[spec.lower()]
        return p.Pro("I").pe(person).n(number).g(gender)
    if "verb" in spec:
        return p.SP(p.Q(spec.get("complementiser", "that")), *clause_parts(spec)).typ(kind(spec))
    if "noun" in spec:
        noun = word("N", spec["noun"])
        if spec.get("plural") and noun.isA("N"):
            noun.n("p")
        determiner = [word("D", spec["determiner"])] if "determiner" in spec else []
        before = phrases(spec, "possessor", "adjectives")
        return p.NP(*determiner, *before, noun, *phrases(spec, "post_modifiers"))
    if "pronoun" in spec:
        return phrase(spec["pronoun"])
    if "adjective" in spec:
        adjective = word("A", spec["adjective"])
        if "degree" in spec:
            adjective.f("co" if spec["degree"] == "COMPARATIVE" else "su")
        return p.AP(word("Adv", spec["adverb"]), adjective) if "adverb" in spec else adjective
    if "preposition" in spec:
        return p.PP(word("P", spec["preposition"]), *phrases(spec, "object"))
    return p.CP(p.C(spec.get("conjunction", "and")), *phrases(spec, "coordinate"))


def clause_parts(spec: Spec) -> list[Any]:
    head, _, particle = spec["verb"].partition(" ")
    verb = word("V", BASES.get(head, head))
    if verb.isA("V"):
        verb.t(FORMS.get(spec.get("form", ""), TENSES[spec["tense"]]))
    after = phrases(spec, "indirect_object", "object", "complements", "subclauses")
    predicate = p.VP(verb, *([p.Q(particle)] if particle else []), *after)
    return [*phrases(spec, "front_modifiers", "subject"), predicate]


def kind(spec: Spec) -> Spec:
    flags: Spec = {theirs: True for ours, theirs in ASPECTS.items() if spec.get(ours)}
    if "modal" in spec:
        flags["mod"] = MODALS.get(spec["modal"], "nece")
    if "interrogative" in spec:
        flags["int"] = QUESTIONS.get(spec["interrogative"], "how")
    return flags


def sentence(spec: Spec) -> str:
    first, *others = spec["clauses"]
    if not others:
        return str(p.S(*clause_parts(first)).typ(kind(first)).realize())
    clauses = [p.SP(*clause_parts(clause)).typ(kind(clause)) for clause in spec["clauses"]]
    return str(p.S(p.CP(p.C(spec.get("conjunction", "and")), *clauses)).realize())


def main() -> None:
    p.loadEn()
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    print("\n".join(sentence(json.loads(line)).strip() for line in lines))


if __name__ == "__main__":
    main()
