//! Numbers, prices and alphabetical order, as a language has them.

use std::cell::RefCell;

use icu_collator::Collator;
use icu_collator::preferences::CollationNumericOrdering;
use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;

use super::Locale;
use crate::language::Language;
use crate::llm::Tokens;
use crate::order::Order;

thread_local! {
    /// Threads cannot share one of ICU's formatters.
    static FORMATTERS: RefCell<Vec<(icu_locale_core::Locale, Option<DecimalFormatter>)>> = RefCell::default();
}

/// The locale to format for.
pub(super) struct Digits {
    locale: icu_locale_core::Locale,
    are_ascii: bool,
}

impl Digits {
    pub fn new(language: &Language) -> Self {
        let locale = language
            .as_str()
            .parse()
            .unwrap_or(icu_locale_core::Locale::UNKNOWN);
        let digits = Self {
            locale,
            are_ascii: false,
        };
        Self {
            are_ascii: digits.format(1, 0) == "1",
            ..digits
        }
    }

    /// `units` with its last `places` digits after the decimal sign.
    fn format(&self, units: u64, places: i16) -> String {
        if self.are_ascii && places == 0 && units < 1000 {
            return units.to_string();
        }
        let mut decimal = Decimal::from(units);
        decimal.multiply_pow10(-places);
        decimal.trim_start();
        decimal.pad_end(-places);
        FORMATTERS.with_borrow_mut(|known| {
            let at = known
                .iter()
                .position(|(locale, _)| *locale == self.locale)
                .unwrap_or_else(|| {
                    known.push((
                        self.locale.clone(),
                        DecimalFormatter::try_new((&self.locale).into(), Default::default()).ok(),
                    ));
                    known.len() - 1
                });
            known[at]
                .1
                .as_ref()
                .map_or_else(|| decimal.to_string(), |it| it.format(&decimal).to_string())
        })
    }
}

impl Locale {
    fn number(&self, number: usize) -> String {
        self.digits.format(number as u64, 0)
    }

    /// `1,200`, or for an estimate `≈1,300–1,420`.
    pub fn amount(&self, tokens: Tokens) -> String {
        let high = self.number(tokens.high);
        let mark = tokens.basis.mark();
        if tokens.low == tokens.high {
            [mark, &high].concat()
        } else {
            [mark, &self.number(tokens.low), "–", &high].concat()
        }
    }

    /// A small price keeps more digits.
    pub fn dollars(&self, dollars: f64) -> String {
        let places = if dollars > 0.0 && dollars < 0.01 {
            4
        } else {
            2
        };
        let number = self.digits.format(
            (dollars * 10_f64.powi(places.into())).round() as u64,
            places,
        );
        self.with("dollars", [("number", &*number)])
    }

    /// `part` as a percentage of `whole`, to one decimal place.
    pub fn percent(&self, part: usize, whole: usize) -> String {
        let tenths = (part as f64 * 1000.0 / whole.max(1) as f64).round() as u64;
        self.with("percent", [("number", &*self.digits.format(tenths, 1))])
    }

    /// A stable sort, in which "Step 2" comes before "Step 10".
    pub fn sort<T>(&self, values: &mut [T], text: impl Fn(&T) -> &str) {
        let mut preferences = icu_collator::CollatorPreferences::from(&self.digits.locale);
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        match Collator::try_new(preferences, Default::default()) {
            Ok(collator) => values.sort_by_cached_key(|value| {
                let mut key = Vec::new();
                let Ok(()) = collator.write_sort_key_to(text(value), &mut key);
                key
            }),
            Err(_) => values.order_by(|a, b| text(a).cmp(text(b))),
        }
    }
}
