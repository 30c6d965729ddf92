//! Reading a large table a piece at a time, in flat memory.

use std::io::Read;

use encoding_rs::{Decoder, UTF_8};

use super::characters::not_unicode;
use super::dataset::{Dataset, Format, ReadOptions};
use super::error::{ReadError, Result};
use super::json::{self, JsonTable, Values};
use super::limits::{MAX_FILE_BYTES, MAX_ROW_BYTES};
use super::model::Record;
use super::recognise::{Syntax, delimited_format, is_workbook, no_records, read};
use super::table::delimited::{Position, Rows, SEPARATOR_SAMPLE};
use super::table::{Gatherer, Role, SAMPLE_ROWS, Source, TableReader, first_rows};

/// The bytes that are read first: more than the separator is guessed from, even in UTF-16.
const HEAD_BYTES: usize = 8 * SEPARATOR_SAMPLE;
/// The bytes that are read at a time after that, which fit the processor's cache.
const PIECE_BYTES: usize = 1 << 15;
/// The records in a batch. One that is streamed ends with a piece, and may have more.
const BATCH_RECORDS: usize = 4_096;

/// The records that [`read`] would give, a few thousand at a time.
///
/// CSV, TSV and JSON lines without references are never held whole. Anything else is read first.
pub struct Batches<R> {
    /// The name, the format and the notes. Those about rows come with the last batch.
    pub about: Dataset,
    whole: std::vec::IntoIter<Record>,
    stream: Option<Stream<R>>,
}

impl<R: Read> Batches<R> {
    pub fn open(name: &str, mut source: R, options: &ReadOptions) -> Result<Self> {
        let in_file = |error: ReadError| error.in_file(name);
        let mut head = Vec::with_capacity(HEAD_BYTES);
        let mut wanted = HEAD_BYTES;
        while read_more(&mut source, wanted as u64, &mut head).map_err(in_file)?
            && head.len() < MAX_ROW_BYTES
        {
            let mut text = Text::new();
            // Whatever is wrong with the start, reading the whole will say it.
            let Ok(plan) = text
                .push(&head, false, 1)
                .and_then(|()| plan(name, &head, &text.pending, options))
            else {
                break;
            };
            match plan {
                Plan::MoreRows => wanted = head.len(),
                Plan::Whole => break,
                Plan::Stream(reader, used) => {
                    text.pending.drain(..used);
                    let stream = Stream {
                        source,
                        text,
                        reader: *reader,
                        records: 0,
                        left: 0,
                    };
                    return Self::of_stream(name, stream).map_err(in_file);
                }
            }
        }
        read_more(&mut source, MAX_FILE_BYTES + 1, &mut head).map_err(in_file)?;
        read(name, head, options).map(Self::from)
    }

    fn of_stream(name: &str, mut stream: Stream<R>) -> Result<Self> {
        let mut about = Dataset::new(name, Vec::new(), stream.reader.format());
        let columns = &mut stream.reader.gatherer().columns;
        about.notes.append(&mut columns.notes);
        if columns.with_role(Role::Reference).next().is_none() {
            return Ok(Self {
                stream: Some(stream),
                ..about.into()
            });
        }
        // A record is not whole until the last row, which may hold another of its texts.
        while stream.advance()? {}
        let data = stream.reader.finish()?;
        about.records = data.records;
        about
            .notes
            .extend(data.notes.into_iter().chain(about.missing_texts()));
        if about.records.is_empty() {
            Err(no_records())
        } else {
            Ok(about.into())
        }
    }

    /// Whether rows are still to be read, and the records are not all in memory already.
    pub fn is_streaming(&self) -> bool {
        self.stream.is_some()
    }

    fn next_streamed(&mut self, mut stream: Stream<R>) -> Result<Vec<Record>> {
        let mut goes_on = true;
        while goes_on && stream.reader.gatherer().gathered() < BATCH_RECORDS {
            goes_on = stream.advance()?;
        }
        let records = stream.reader.gatherer().take();
        stream.records += records.len();
        if goes_on {
            self.stream = Some(stream);
        } else if stream.records == 0 {
            return Err(no_records());
        } else {
            self.about.notes.extend(stream.reader.finish()?.notes);
        }
        Ok(records)
    }
}

impl<R> From<Dataset> for Batches<R> {
    fn from(mut about: Dataset) -> Self {
        about.forget_table();
        Self {
            whole: std::mem::take(&mut about.records).into_iter(),
            about,
            stream: None,
        }
    }
}

impl<R: Read> Iterator for Batches<R> {
    type Item = Result<Vec<Record>>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = match self.stream.take() {
            Some(stream) => self
                .next_streamed(stream)
                .map_err(|error| error.in_file(&self.about.name)),
            None => Ok(self.whole.by_ref().take(BATCH_RECORDS).collect()),
        };
        Some(batch).filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty))
    }
}

/// Appends up to `bytes` bytes, and says whether there may be more.
fn read_more(source: &mut impl Read, bytes: u64, into: &mut Vec<u8>) -> Result<bool> {
    let count = source.take(bytes).read_to_end(into);
    let count = count.map_err(|error| ReadError::new(format!("cannot read it: {error}")))?;
    Ok(count as u64 == bytes)
}

enum Plan {
    MoreRows,
    Whole,
    /// A reader, and the length of the text that it has used.
    Stream(Box<Reader>, usize),
}

fn plan(name: &str, head: &[u8], text: &str, options: &ReadOptions) -> Result<Plan> {
    if is_workbook(head)? || options.sheet.is_some() || options.format == Some(Format::Xlsx) {
        return Ok(Plan::Whole);
    }
    let (reader, rest) = match Syntax::of(name, text, options.format) {
        Syntax::Delimited(separator) => {
            let first = first_rows(&mut Rows::resume(text, separator, Position::START, false))?;
            if first.len() < SAMPLE_ROWS {
                return Ok(Plan::MoreRows);
            }
            (
                Reader::Delimited(
                    TableReader::new(&first, options)?,
                    separator,
                    Position::START,
                ),
                text,
            )
        }
        Syntax::Json
            if options.header_row.is_none() && json::after_comments(text).starts_with('{') =>
        {
            let mut values = Values::new(text, 1, false);
            let first: Vec<_> = values.items().take(SAMPLE_ROWS).collect::<Result<_>>()?;
            if !json::is_table(&first, options) {
                return Ok(Plan::Whole);
            } else if first.len() < SAMPLE_ROWS {
                return Ok(Plan::MoreRows);
            }
            (
                Reader::Json(JsonTable::new(&first, options)?, values.line),
                values.rest,
            )
        }
        _ => return Ok(Plan::Whole),
    };

    Ok(Plan::Stream(Box::new(reader), text.len() - rest.len()))
}

/// A table's reader, and how far it has come.
enum Reader {
    Delimited(TableReader, u8, Position),
    Json(JsonTable, usize),
}

impl Reader {
    fn gatherer(&mut self) -> &mut Gatherer {
        match self {
            Self::Delimited(reader, ..) => &mut reader.gatherer,
            Self::Json(table, _) => &mut table.gatherer,
        }
    }

    fn format(&mut self) -> Format {
        let plain = match *self {
            Self::Delimited(_, separator, _) => delimited_format(separator),
            Self::Json(..) => Format::JsonLines,
        };
        self.gatherer().format(plain)
    }

    fn line(&self) -> usize {
        match self {
            Self::Delimited(_, _, position) => position.line,
            Self::Json(_, line) => *line,
        }
    }

    /// Reads the whole rows of a text, and gives the length of what is left.
    fn add(&mut self, text: &str, complete: bool) -> Result<usize> {
        match self {
            Self::Delimited(reader, separator, position) => {
                let mut rows = Rows::resume(text, *separator, *position, complete);
                reader.add_all(&mut rows)?;
                *position = rows.position;
                Ok(rows.rest.len())
            }
            Self::Json(table, line) => {
                let mut values = Values::new(text, *line, complete);
                table.add_all(values.items())?;
                *line = values.line;
                Ok(values.rest.len())
            }
        }
    }

    fn finish(mut self) -> Result<Dataset> {
        let format = self.format();
        match self {
            Self::Delimited(reader, separator, _) => {
                Ok(reader.finish(format, Source::Delimited { separator }))
            }
            Self::Json(table, _) => table.finish(format),
        }
    }
}

/// Text that is decoded but not yet read.
struct Text {
    decoder: Decoder,
    pending: String,
}

impl Text {
    fn new() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            pending: String::new(),
        }
    }

    /// `line` is the line on which the pending text starts.
    fn push(&mut self, bytes: &[u8], last: bool, line: usize) -> Result<()> {
        // The decoder wants room for three times its input, and touches all of it.
        let pieces = bytes.chunks(PIECE_BYTES).map(|piece| (piece, false));
        for (piece, last) in pieces.chain(last.then_some((&[][..], true))) {
            let room = self.decoder.max_utf8_buffer_length(piece.len());
            self.pending.reserve(room.unwrap_or(0));
            let (_, _, malformed) = self
                .decoder
                .decode_to_string(piece, &mut self.pending, last);
            if malformed {
                return Err(not_unicode(&self.pending, line));
            }
        }
        Ok(())
    }
}

struct Stream<R> {
    source: R,
    text: Text,
    reader: Reader,
    records: usize,
    /// The length of the unfinished row at the end of the last piece.
    left: usize,
}

impl<R: Read> Stream<R> {
    /// Reads one more piece, and says whether there may be another.
    fn advance(&mut self) -> Result<bool> {
        // Doubling keeps the time linear where one row spans many pieces.
        let wanted = PIECE_BYTES.max(self.left);
        let mut piece = Vec::with_capacity(wanted);
        let goes_on = read_more(&mut self.source, wanted as u64, &mut piece)?;
        self.text.push(&piece, !goes_on, self.reader.line())?;
        let pending = &mut self.text.pending;
        self.left = self.reader.add(pending, !goes_on)?;
        pending.drain(..pending.len() - self.left);
        if self.left > MAX_ROW_BYTES {
            let cause = format!(
                "this row is longer than the limit of {} MB; look for a quote or a bracket that is never closed",
                MAX_ROW_BYTES / 1_000_000
            );
            return Err(ReadError::new(cause).on_line(self.reader.line()));
        }
        Ok(goes_on)
    }
}
