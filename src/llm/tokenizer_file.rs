//! A tokenizer from a file that a project names.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kitoken::{Definition, Kitoken, Regex, Split, SplitBehavior};
use xxhash_rust::xxh3::xxh3_64;

use crate::name::ProjectPath;

/// A tiktoken file does not say how text is split. Qwen's is known by its size, and splits every
/// digit off.
const QWEN_SIZE: usize = 151_643;
const QWEN_SPLIT: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
/// The tiktoken files whose splits kitoken knows: GPT's, Llama's and Kimi's.
const KNOWN_SIZES: [usize; 7] = [50_256, 50_280, 100_256, 128_000, 163_584, 199_998, 200_000];
const MOST_KEPT: usize = 8;

/// A server loads its project again after each edit, and should not parse these again.
static KEPT: Mutex<Vec<Arc<TokenizerFile>>> = Mutex::new(Vec::new());

/// It is parsed on first use, which takes a few tenths of a second.
pub struct TokenizerFile {
    pub path: ProjectPath,
    pub(super) hash: u64,
    bytes: Vec<u8>,
    split: Option<String>,
    parsed: OnceLock<Result<Kitoken, String>>,
}

impl TokenizerFile {
    /// `split` is the regular expression that goes with a tiktoken file.
    pub fn new(path: ProjectPath, bytes: Vec<u8>, split: Option<String>) -> Arc<Self> {
        let hash = xxh3_64(&bytes) ^ xxh3_64(split.as_deref().unwrap_or_default().as_bytes());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept
            .iter()
            .find(|known| known.hash == hash && known.path == path)
        {
            return known.clone();
        }
        let parsed = OnceLock::new();
        let file = Arc::new(Self {
            path,
            hash,
            bytes,
            split,
            parsed,
        });
        kept.insert(0, file.clone());
        kept.truncate(MOST_KEPT);
        file
    }

    /// Why it cannot be used, if it cannot.
    pub fn error(&self) -> Option<&str> {
        self.parsed().as_ref().err().map(String::as_str)
    }

    /// Where the file cannot count the text, its bytes stand in, which are an upper bound.
    pub(super) fn count(&self, text: &str) -> usize {
        let tokens = self
            .parsed()
            .iter()
            .find_map(|it| it.encode(text, false).ok());
        tokens.map_or(text.len(), |tokens| tokens.len())
    }

    fn parsed(&self) -> &Result<Kitoken, String> {
        self.parsed.get_or_init(|| {
            let tokenizer =
                Kitoken::from_definition(self.definition()?).map_err(|it| it.to_string())?;
            match tokenizer.encode("Ab 1", false) {
                Ok(tokens) if !tokens.is_empty() => Ok(tokenizer),
                _ => Err("its vocabulary cannot spell a plain text".to_owned()),
            }
        })
    }

    fn definition(&self) -> Result<Definition, String> {
        let Ok(mut definition) = Definition::from_tiktoken_slice(&self.bytes) else {
            return Definition::from_slice(&self.bytes).map_err(|_| {
                "it is not a whole `tokenizer.json`, SentencePiece, Tekken or tiktoken file"
                    .to_owned()
            });
        };
        let split = match (self.split.as_deref(), definition.model.vocab().len()) {
            (Some(split), _) => split,
            (None, QWEN_SIZE) => QWEN_SPLIT,
            (None, size) if KNOWN_SIZES.contains(&size) => return Ok(definition),
            (None, size) => {
                return Err(format!(
                    "no tiktoken file that katalog knows has {size} tokens, so it is cut short or needs a `split`"
                ));
            }
        };
        let pattern =
            Regex::new(split).map_err(|error| format!("`split` is not valid: {error}"))?;
        definition.config.split = vec![Split::Pattern {
            pattern: pattern.into(),
            behavior: SplitBehavior::Isolate,
        }];
        // kitoken has guessed these for another model, and their ids may be taken.
        definition.specials.clear();
        Ok(definition)
    }
}

impl fmt::Debug for TokenizerFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TokenizerFile({:x})", self.hash)
    }
}
