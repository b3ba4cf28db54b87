//! CSV as people save it: with `,`, `;` or tabs, perhaps under a title or a `sep=` line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use csv::StringRecord;

/// The number of rows that are read to find the delimiter.
const ROWS_SAMPLED: usize = 50;
/// The rarer in running text, the earlier.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];
/// It parts nothing, as no text holds it.
const NO_DELIMITER: u8 = 0;

pub struct Table<'a> {
    /// Without a `sep=` line.
    text: &'a str,
    /// Where `text` starts in the body.
    start: usize,
    delimiter: u8,
    /// The number of cells that most rows have.
    pub width: usize,
    /// How many rows stand above the first of that width.
    pub title_rows: usize,
}

impl<'a> Table<'a> {
    pub fn new(body: &'a str) -> Self {
        let (first, rest) = body.split_once('\n').unwrap_or((body, ""));
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter] =
            *first.trim_matches('"').as_bytes()
        {
            return Self {
                start: body.len() - rest.len(),
                ..Self::measured(rest, delimiter).0
            };
        }
        let readings = DELIMITERS.map(|delimiter| Self::measured(body, delimiter));
        let readings = readings
            .into_iter()
            .filter(|(table, _)| table.width > 1 && !table.cuts_numbers());
        let best = readings.min_by_key(|(table, regular)| (Reverse(*regular), table.title_rows));
        best.unwrap_or_else(|| Self::measured(body, NO_DELIMITER)).0
    }

    /// Each row, with the byte of the body at which it starts.
    pub fn rows(&self) -> impl Iterator<Item = (usize, StringRecord)> + use<'a> {
        let (text, start) = (self.text, self.start);
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true);
        let rows = reader.from_reader(text.as_bytes()).into_records().flatten();
        rows.map(move |row| {
            let at = row
                .position()
                .map_or(0, |position| position.byte() as usize);
            (
                start + text.len() - text[at..].trim_start_matches('\n').len(),
                row,
            )
        })
    }

    /// Where the last row starts, if a quote in it is never closed and so swallows all that
    /// follows.
    pub fn unclosed_row(&self) -> Option<usize> {
        let (last, _) = self.rows().last()?;
        let extended = format!("{}\nx", &self.text[last - self.start..]);
        let extended = Table {
            text: &extended,
            ..*self
        };
        (extended.rows().count() == 1).then_some(last)
    }

    /// With the number of sampled rows that have the usual width.
    fn measured(text: &'a str, delimiter: u8) -> (Self, usize) {
        let table = Self {
            text,
            start: 0,
            delimiter,
            width: 0,
            title_rows: 0,
        };
        let mut widths = BTreeMap::new();
        for (at, (_, row)) in table.rows().take(ROWS_SAMPLED).enumerate() {
            widths.entry(row.len()).or_insert((0, Reverse(at))).0 += 1;
        }
        let usual = widths.into_iter().max_by_key(|(_, rank)| *rank);
        let (width, (regular, Reverse(title_rows))) = usual.unwrap_or_default();
        (
            Self {
                width,
                title_rows,
                ..table
            },
            regular,
        )
    }

    /// Under no heading, or one that reads as one cell, `12,50` is one number.
    fn cuts_numbers(&self) -> bool {
        let is_number = |row: &StringRecord| {
            let is_digit = |letter: char| letter.is_ascii_digit();
            row.len() == 1 || (row[0].ends_with(is_digit) && row[1].starts_with(is_digit))
        };
        let mut rows = self
            .rows()
            .skip(self.title_rows)
            .take(ROWS_SAMPLED)
            .map(|(_, row)| row);
        let has_cents = |row: &StringRecord| {
            row.len() == 2
                && is_number(row)
                && row[1].bytes().take_while(u8::is_ascii_digit).count() == 2
        };
        (self.delimiter, self.width) == (b',', 2)
            && if self.title_rows > 0 {
                rows.all(|row| is_number(&row))
            } else {
                let is_one_cell =
                    |first: StringRecord| has_cents(&first) || first[1].starts_with(' ');
                rows.next().is_some_and(is_one_cell)
                    && rows.next().is_some_and(|row| has_cents(&row))
                    && rows.all(|row| has_cents(&row))
            }
    }
}
