//! What is known of language models: windows, prices, tokenizers, and what their providers add.

mod claude;
mod counter;
pub mod counts;
mod encoding;
pub mod endpoint;
mod model;
mod overhead;
mod parameter;
mod rows;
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
pub use model::{ChatSupport, Model, Price, Provider, RequestFormat};
pub use parameter::Parameter;
pub use rows::{ModelSettings, TokenizerSettings};
pub use spelling::without_provider;
pub use table::ModelTable;
pub use tokenizer::{RawCount, Tokenizer};
pub use tokenizer_file::TokenizerFile;
pub use tokens::{Basis, Estimate, Tokens};
pub use tool::{Tool, is_strict, subschemas};
pub use vocabulary::Vocabulary;
