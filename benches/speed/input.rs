//! Makes one large organisation, and the same pages as a Hugo site.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

use fastrand::Rng;

/// Words are made of these, so that each language has its own letters.
const SYLLABLES: [(&str, &str); 3] = [
    (
        "en",
        "a the in re on at er ing to con ment al is or de st pro ly ed an com it es ver",
    ),
    (
        "de",
        "en der un ge be ung ich sch ei ver ten für au ße lich ar zu keit an ü es ein mit ä",
    ),
    (
        "pl",
        "nie po na ie prze ow wy cz ść za ko do ał ję ra ni ów sta my ró ży wa ch ą",
    ),
];
/// About as many distinct words as a few megabytes of real text have.
const VOCABULARY: f64 = 40_000.0;
const HUGO_SETTINGS: &str = "baseURL = 'https://example.org/'\ndisableKinds = ['taxonomy', 'term', 'rss']\n\
    [languages.en]\n[languages.de]\n[languages.pl]\n";
const HUGO_PAGE: &str = "<!doctype html><title>{{ .Title }}</title>\
    {{ range .Translations }}<a href='{{ .RelPermalink }}'>{{ .Lang }}</a>{{ end }}{{ .TableOfContents }}{{ .Content }}";
const HUGO_LIST: &str = "<!doctype html>{{ range .Pages }}<a href='{{ .RelPermalink }}'>{{ .Title }}</a> {{ .Description }}{{ end }}";

pub fn name(number: usize) -> String {
    format!("team-{:02}/topic-{number:05}", number % 20)
}

/// Returns the size of the pages in bytes.
pub fn write(folder: &Path, files: usize) -> io::Result<usize> {
    let save = |path: &str, text: &str| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, text))
    };
    let mut bytes = 0;
    for (language, syllables) in SYLLABLES {
        let mut prose = Prose::new(syllables);
        let extension = if language == "en" {
            "md".to_owned()
        } else {
            format!("{language}.md")
        };
        for number in 0..files {
            let page = prose.page(number);
            bytes += page.len();
            for content in ["katalog/context", "hugo/content"] {
                save(&format!("{content}/{}.{extension}", name(number)), &page)?;
            }
        }
    }
    let mut random = Rng::with_seed(1);
    for number in 0..files.div_ceil(10) {
        save(
            &format!("katalog/agents/agent-{number:04}.yaml"),
            &manifest(files, &mut random),
        )?;
    }
    save("katalog/katalog.yaml", "title: Benchmark\n")?;
    save("hugo/hugo.toml", HUGO_SETTINGS)?;
    save("hugo/layouts/single.html", HUGO_PAGE)?;
    save("hugo/layouts/list.html", HUGO_LIST)?;
    Ok(bytes)
}

/// It injects three files that all agents share and five more, and links twelve.
fn manifest(files: usize, random: &mut Rng) -> String {
    let mut manifest =
        "model: gpt-5.4\nlanguages: [en, de, pl]\ninstructions: Help.\ncontext:\n".to_owned();
    for (place, number) in (0..3)
        .chain(random.choose_multiple(3..files, 17))
        .enumerate()
    {
        let mode = if place < 8 { "inject" } else { "link" };
        let _ = writeln!(manifest, "  {}: {mode}", name(number));
    }
    manifest
}

struct Prose {
    words: Vec<String>,
    random: Rng,
}

impl Prose {
    fn new(syllables: &str) -> Self {
        let syllables: Vec<_> = syllables.split(' ').collect();
        let spell = |rank| {
            let digits = std::iter::successors(Some(rank), |rest| {
                Some(rest / syllables.len()).filter(|rest| *rest > 0)
            });
            digits
                .map(|digit| syllables[digit % syllables.len()])
                .collect()
        };
        Self {
            words: (0..VOCABULARY as usize).map(spell).collect(),
            random: Rng::with_seed(1),
        }
    }

    /// Words come as often as Zipf's law says.
    fn phrase(&mut self, length: usize) -> String {
        let ranks = std::iter::repeat_with(|| VOCABULARY.powf(self.random.f64()) as usize - 1);
        let words: Vec<_> = ranks.take(length).map(|rank| &*self.words[rank]).collect();
        words.join(" ")
    }

    /// About 4 KB, with headings, lists, links and a table. One in five has code.
    fn page(&mut self, number: usize) -> String {
        let section = "## <4>\n\n<45> **<2>** <35>.\n\n<55> [<2>](https://example.org/).\n\n- <10>\n- <10>\n- <10>\n- <10>\n\n";
        let table = format!("| <2> | <6> |\n|---|---|\n{}", "| <2> | <6> |\n".repeat(5));
        let code = format!("\n```yaml\n{}```\n", "<1>: \"<3>\"\n".repeat(8));
        let code = if number.is_multiple_of(5) { &code } else { "" };
        let outline = format!(
            "---\ntitle: \"<3>\"\ndescription: \"<14>\"\n---\n\n{}{table}{code}",
            section.repeat(3)
        );
        // Every other piece is the length of a phrase.
        let pieces = outline.split(['<', '>']);
        pieces
            .map(|piece| {
                piece
                    .parse()
                    .map_or_else(|_| piece.to_owned(), |length| self.phrase(length))
            })
            .collect()
    }
}
