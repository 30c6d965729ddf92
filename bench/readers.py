"""Reading data: E2E's training file against Python, and each reader at ten times the input."""

import csv
import json
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Context, Result, Row, Scaling, Timing, measure

PYTHON_READER = r"""
import csv, re, sys
fact = re.compile(r"\s*([^,\[]+)\[([^\]]*)\]")
records = {}
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    rows = csv.reader(file)
    next(rows)
    for mr, text in rows:
        records.setdefault(tuple(fact.findall(mr)), []).append(text.strip())
print(len(records), sum(map(len, records.values())))
"""

COLUMNS = ("name", "type", "colour", "weight_kg", "price", "features")
SMALL = 20_000


def products(count: int) -> Iterator[tuple[str, ...]]:
    for n in range(count):
        colour = ("green", "red", "blue")[n % 3]
        yield f"Trailhead {n}", "backpack", colour, f"1.{n % 10}", str(n % 500), "hip belt, hood"


def write_csv(path: Path, count: int) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *products(count)])


def write_json(path: Path, count: int) -> None:
    path.write_text(json.dumps([dict(zip(COLUMNS, row)) for row in products(count)]))


def write_json_lines(path: Path, count: int) -> None:
    path.write_text("".join(json.dumps(dict(zip(COLUMNS, row))) + "\n" for row in products(count)))


def write_xlsx(path: Path, count: int) -> None:
    def relation(kind: str, target: str) -> str:
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = f'<Relationship Id="r1" Type="{kinds}/{kind}" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    def row(cells: tuple[str, ...]) -> str:
        texts = "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells)
        return f"<row>{texts}</row>"

    rows = "".join(map(row, [COLUMNS, *products(count)]))
    parts = {
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": '<workbook><sheets><sheet name="S" r:id="r1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as workbook:
        for name, xml in parts.items():
            workbook.writestr(name, xml)


def write_xml(path: Path, count: int) -> None:
    def entry(row: tuple[str, ...]) -> str:
        facts = zip(COLUMNS[1:], row[1:])
        triples = "".join(f"<mtriple>{row[0]} | {key} | {value}</mtriple>" for key, value in facts)
        return f"<entry><modifiedtripleset>{triples}</modifiedtripleset><lex>Hi</lex></entry>\n"

    path.write_text(f"<entries>{''.join(map(entry, products(count)))}</entries>")


def write_turtle(path: Path, count: int) -> None:
    def subject(row: tuple[str, ...]) -> str:
        facts = " ; ".join(f':{key} "{value}"' for key, value in zip(COLUMNS[1:], row[1:]))
        return f":{row[0].replace(' ', '_')} {facts} .\n"

    path.write_text("@prefix : <http://example.org/> .\n" + "".join(map(subject, products(count))))


def write_people(path: Path, count: int) -> None:
    def person(row: tuple[str, ...]) -> str:
        facts = {key: [{"mainsnak": value}] for key, value in zip(COLUMNS[1:], row[1:])}
        return json.dumps({"Name_ID": row[0], **facts, "TEXT": [row]}) + "\n"

    path.write_text("".join(map(person, products(count))))


def write_infoboxes(path: Path, count: int) -> None:
    def infobox(row: tuple[str, ...]) -> str:
        fields = [(key, enumerate(value.split(), 1)) for key, value in zip(COLUMNS, row)]
        return "\t".join(f"{key}_{n}:{word}" for key, words in fields for n, word in words) + "\n"

    path.write_text("".join(map(infobox, products(count))))


WRITERS: list[tuple[str, str, Callable[[Path, int], None]]] = [
    ("CSV", "csv", write_csv),
    ("xlsx", "xlsx", write_xlsx),
    ("JSON", "json", write_json),
    ("JSON lines", "jsonl", write_json_lines),
    ("WebNLG XML", "xml", write_xml),
    ("Turtle", "ttl", write_turtle),
    ("Wikipedia person", "jsonl", write_people),
    ("WikiBio", "box", write_infoboxes),
]


def read(context: Context, path: Path, records: int, repeats: int = 3) -> Timing:
    timing = measure([context.utter, "records", path, "--count", "--json"], repeats)
    if json.loads(timing.stdout)["records"] != records:
        raise RuntimeError(f"{path} should have {records} records: {timing.stdout}")
    return timing


def e2e(context: Context) -> list[Result]:
    train = context.data / "e2e" / "trainset.csv"
    theirs = measure([sys.executable, "-c", PYTHON_READER, train], repeats=10)
    records = int(theirs.stdout.split()[0])
    ours = read(context, train, records, repeats=10)
    # Each copy has names of its own, so that there are ten times the records too.
    header, rows = train.read_bytes().split(b"\n", 1)
    copies = (rows.replace(b"name[", b"name[%d " % copy) for copy in range(10))
    large = context.scratch / "e2e-large.csv"
    large.write_bytes(header + b"\n" + b"".join(copies))
    return [
        Row.of("Read E2E's training file", "Python's csv and re", ours, theirs),
        Scaling("Read E2E CSV", ours, read(context, large, 10 * records)),
    ]


def run(context: Context) -> list[Result]:
    results = e2e(context)
    for name, extension, write in WRITERS:
        path = context.scratch / f"products.{extension}"
        timings = []
        for count in SMALL, 10 * SMALL:
            write(path, count)
            timings.append(read(context, path, count))
        results.append(Scaling(f"Read {name}", *timings))
    return results
