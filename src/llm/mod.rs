//! What is known of language models: windows, prices, tokenizers, and what their providers add.

mod claude;
mod counter;
pub mod counts;
mod encoding;
pub mod endpoint;
mod limits;
mod model;
mod overhead;
mod parameter;
mod provider;
mod rows;
pub mod schema;
mod spelling;
mod table;
mod tokenizer;
mod tokenizer_file;
mod tokens;
mod tool;
mod vocabulary;
mod words;

pub use counter::Counter;
pub use encoding::Encoding;
pub use limits::{DEFAULT_MAX_TOKENS, Parameters, Refused, Sampling};
pub use model::{Model, Price};
pub use parameter::Parameter;
pub use provider::{Host, Provider, RequestFormat, Target};
pub use rows::{ModelSettings, TokenizerSettings};
pub use spelling::Spelling;
pub use table::ModelTable;
pub use tokenizer::{RawCount, Tokenizer};
pub use tokenizer_file::TokenizerFile;
pub use tokens::{Basis, Estimate, Tokens};
pub use tool::Tool;
pub use vocabulary::Vocabulary;
