//! The last word on a page that has raw elements or formulas. It nests them as a browser would, so
//! that none reaches out of the text, and lets through only what katalog means to write.

use std::sync::LazyLock;

use ammonia::Builder;

use super::elements::{ATTRIBUTES, KEPT, PARTS};

/// What Markdown itself is written as.
const OWN_TAGS: &str = "a br div h2 h3 h4 h5 h6 hr img input p pre span";
const OWN_ATTRIBUTES: &str = "alt aria-hidden aria-label checked class data-kind data-sync disabled height href id loading src tabindex type width";
const MATH_TAGS: &str = "math mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATH_ATTRIBUTES: &str = "accent depth display displaystyle largeop linethickness mathvariant maxsize minsize movablelimits scriptlevel stretchy symmetric";

pub(super) fn clean(html: &str) -> String {
    static SANITISER: LazyLock<Builder<'static>> = LazyLock::new(|| {
        let words = |lists: [&'static str; 2]| lists.into_iter().flat_map(|it| it.split(' '));
        let mut sanitiser = Builder::empty();
        sanitiser
            .tags(
                words([OWN_TAGS, MATH_TAGS])
                    .chain(KEPT)
                    .chain(PARTS)
                    .collect(),
            )
            .generic_attributes(
                words([OWN_ATTRIBUTES, MATH_ATTRIBUTES])
                    .chain(ATTRIBUTES)
                    .collect(),
            )
            // Diagrams and SVG images are embedded. No address that an author types becomes one.
            .url_schemes(["data", "http", "https", "mailto", "tel"].into())
            .link_rel(None);
        sanitiser
    });
    SANITISER.clean(html).to_string()
}
