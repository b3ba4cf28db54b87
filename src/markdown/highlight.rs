//! Syntax highlighting, with a handful of classes that a theme colours.
//!
//! It finds comments, strings, numbers and words, and knows no grammar. For five colours that is
//! enough, whereas an editor's grammars took half of the time of a build.

use std::sync::OnceLock;

use regex_automata::meta::Regex;

use super::escape::push_text;

/// The rest of a larger text stays plain, as the markup would make its page slow to open.
const MOST_BYTES: usize = 128 << 10;

const SLASHES: &str = r"//.*|/\*(?s:.*?)(?:\*/|\z)";
const HASH: &str = r"(?m:^|[ \t])#.*";
const QUOTES: &str = r#""(?:[^"\\\n]|\\.)*"?|(?-u:\B)'(?:[^'\\\n]|\\.)*'?"#;
const WORD: &str = r"[A-Za-z_$][0-9A-Za-z_]*";
const NUMBER: &str = r"[0-9][0-9A-Za-z_]*(?:\.[0-9]+)*";
const VALUES: [&str; 9] = [
    "False",
    "NULL",
    "None",
    "True",
    "false",
    "nil",
    "null",
    "true",
    "undefined",
];
const KEYWORDS: &str = "abstract and as async await break case catch class const continue def default defer do elif else \
    elsif end enum except export extends final finally fn for foreach from fun func function if impl implements import in \
    interface is lambda let match mod module mut namespace new not of or override package private protected pub public \
    raise readonly require resource return static struct switch throw trait try type use using val var void when where \
    while with yield";

struct Family {
    names: &'static str,
    /// The patterns for comments, strings, words and numbers. Each is a list of alternatives.
    patterns: [&'static [&'static str]; 4],
    /// They match in any letter case where they are in capitals here.
    keywords: &'static str,
    /// Before one of these, a word or a string names a key or a function.
    after_key: &'static [&'static str],
    compiled: OnceLock<(Regex, foldhash::HashSet<&'static str>)>,
}

static FAMILIES: [Family; 9] = [
    family(
        "apex bicep c c# c++ cjs cpp cs csharp dart go golang gradle groovy h java javascript js jsx kotlin kt mjs objc php proto scala swift ts tsx typescript",
        [&[SLASHES], &[QUOTES, r"`[^`]*`?"], &[WORD], &[NUMBER]],
        KEYWORDS,
        &["("],
    ),
    family(
        "rs rust zig",
        [
            &[SLASHES],
            &[r#""(?:[^"\\]|\\(?s:.))*"?|'(?:[^'\\]|\\.)'"#],
            &[WORD],
            &[NUMBER],
        ],
        KEYWORDS,
        &["(", "!("],
    ),
    family(
        "elixir gql graphql hcl julia perl pl powershell ps1 pwsh py python r rb ruby terraform tf",
        [
            &[HASH],
            &[r#""""(?s:.*?)(?:"""|\z)"#, QUOTES],
            &[WORD],
            &[NUMBER],
        ],
        KEYWORDS,
        &["("],
    ),
    family(
        "bash console docker dockerfile make makefile sh shell zsh",
        [&[HASH], &[QUOTES], &[r"[A-Za-z_./-][0-9A-Za-z_./-]*"], &[]],
        "case do done elif else esac export fi for function if then while",
        &["="],
    ),
    family(
        "conf env ini json json5 jsonc jsonl properties toml yaml yml",
        [
            &[HASH, r"(?m:^|[ \t])//.*"],
            &[QUOTES],
            &[r"[A-Za-z_$][0-9A-Za-z_$./-]*"],
            &[NUMBER],
        ],
        "",
        &[": ", ":\n", ":\"", ":{", ":[", " = ", "="],
    ),
    family(
        "mysql pgsql plsql postgresql sql tsql",
        [
            &[r"--.*|/\*(?s:.*?)(?:\*/|\z)"],
            &[QUOTES],
            &[WORD],
            &[NUMBER],
        ],
        "ALTER AND AS BEGIN BY CASE CREATE DELETE DISTINCT DROP ELSE END FROM GROUP HAVING IN INDEX INNER INSERT INTO IS JOIN \
        KEY LEFT LIMIT NOT ON OR ORDER PRIMARY SELECT SET TABLE THEN UNION UPDATE VALUES VIEW WHEN WHERE WITH",
        &["("],
    ),
    family(
        "astro html razor svelte svg vue xaml xml",
        [
            &[r"<!--(?s:.*?)(?:-->|\z)"],
            &[r#""[^"\n<]*""#],
            &[r"</?[A-Za-z][0-9A-Za-z:.-]*"],
            &[],
        ],
        "",
        &[""],
    ),
    family(
        "css less scss",
        [
            &[r"/\*(?s:.*?)(?:\*/|\z)"],
            &[QUOTES],
            &[r"[A-Za-z-][0-9A-Za-z-]*"],
            &[NUMBER, "#[0-9A-Fa-f]{3,8}"],
        ],
        "",
        &[": "],
    ),
    family(
        "diff patch",
        [&[r"(?m:^)@@.*"], &[r"(?m:^)\+.*"], &[], &[r"(?m:^)-.*"]],
        "",
        &[],
    ),
];

const fn family(
    names: &'static str,
    patterns: [&'static [&'static str]; 4],
    keywords: &'static str,
    after_key: &'static [&'static str],
) -> Family {
    Family {
        names,
        patterns,
        keywords,
        after_key,
        compiled: OnceLock::new(),
    }
}

/// Appends `code` as the content of a `<code>` element. It stays plain if `language`, a name or a
/// file extension, is unknown.
pub fn push_code(html: &mut String, code: &str, language: &str) {
    let family = FAMILIES.iter().find(|it| {
        it.names
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(language))
    });
    let mut written = 0;
    for (span, class) in family
        .into_iter()
        .flat_map(|it| it.tokens(&code[..code.floor_char_boundary(MOST_BYTES)]))
    {
        push_text(html, &code[written..span.start]);
        html.extend([r#"<span class="hl-"#, class, r#"">"#]);
        written = span.end;
        push_text(html, &code[span]);
        html.push_str("</span>");
    }
    push_text(html, &code[written..]);
}

impl Family {
    fn tokens(&self, code: &str) -> impl Iterator<Item = (std::ops::Range<usize>, &'static str)> {
        let (regex, keywords) = self.compiled.get_or_init(|| {
            let patterns = self.patterns.map(|all| {
                if all.is_empty() {
                    r"[^\s\S]".into()
                } else {
                    all.join("|")
                }
            });
            (
                Regex::new_many(&patterns).expect("the patterns are valid"),
                self.keywords.split_whitespace().collect(),
            )
        });
        let ignores_case = self.keywords.starts_with(char::is_uppercase);
        regex.find_iter(code).filter_map(move |found| {
            let (word, rest) = (&code[found.range()], &code[found.end()..]);
            let class = match found.pattern().as_usize() {
                0 => "comment",
                3 => "value",
                2 if keywords.contains(word)
                    || (ignores_case && keywords.contains(&*word.to_ascii_uppercase())) =>
                {
                    "keyword"
                }
                kind if (kind == 2 || self.after_key.contains(&":\""))
                    && self.after_key.iter().any(|it| rest.starts_with(it)) =>
                {
                    "key"
                }
                1 => "string",
                _ if VALUES.contains(&word) => "value",
                _ => return None,
            };
            Some((found.range(), class))
        })
    }
}
