//! The sentences that katalog itself says to a model.
//!
//! They are part of every digest: changing one redeploys every agent of every user.

use std::sync::OnceLock;

use crate::language::Language;
use crate::llm::Tool;

pub(super) struct Wording {
    language: &'static str,
    pub reference: &'static str,
    pub linked: &'static str,
    pub skills: &'static str,
    pub list_context: &'static str,
    pub read_context: &'static str,
    pub context_name: &'static str,
    pub list_skills: &'static str,
    pub read_skill: &'static str,
    pub skill_name: &'static str,
    pub skill_file: &'static str,
    /// The agent's id follows it.
    pub hand_off: &'static str,
    /// The tools for files, and those for skills.
    pub tools: OnceLock<[[Tool; 2]; 2]>,
}

impl Wording {
    /// English for a language that has none of its own.
    pub fn of(language: &Language) -> &'static Self {
        match language.primary() {
            "de" => &GERMAN,
            "pl" => &POLISH,
            _ => &ENGLISH,
        }
    }

    pub fn language(&self) -> Language {
        self.language
            .parse()
            .unwrap_or_else(|_| Language::english())
    }
}

static ENGLISH: Wording = Wording {
    language: "en",
    reference: "The following files are reference material from your organisation; rely on them wherever they apply.",
    linked: "Reference files are also available on request: before you answer anything they might cover, call list_context to see them and read_context to read the ones that apply.",
    skills: "You have skills for certain tasks: call list_skills to see them, and read_skill to load one before you start a task that it covers.",
    list_context: "Lists the reference files that you can read, each with its name and what it covers.",
    read_context: "Returns the full text of one reference file.",
    context_name: "The name of the file, exactly as list_context gives it.",
    list_skills: "Lists your skills, each with its name and when to use it.",
    read_skill: "Returns the instructions of one skill, or one of the files that come with it.",
    skill_name: "The name of the skill, exactly as list_skills gives it.",
    skill_file: "The path of a file of the skill. Leave it empty to get the instructions.",
    hand_off: "Hands the conversation over to the agent",
    tools: OnceLock::new(),
};

static GERMAN: Wording = Wording {
    language: "de",
    reference: "Die folgenden Dateien sind Referenzmaterial deiner Organisation; stütze dich darauf, wo immer sie einschlägig sind.",
    linked: "Auf Abruf stehen dir außerdem Referenzdateien zur Verfügung: Wenn sie eine Frage betreffen könnten, lass sie dir vor der Antwort mit list_context anzeigen und lies die passenden mit read_context.",
    skills: "Für bestimmte Aufgaben hast du Skills: list_skills zeigt sie dir, und mit read_skill lädst du den passenden, bevor du mit einer solchen Aufgabe beginnst.",
    list_context: "Listet die Referenzdateien auf, die du lesen kannst, jeweils mit Name und Thema.",
    read_context: "Liefert den vollständigen Text einer Referenzdatei.",
    context_name: "Der Name der Datei, genau wie list_context ihn angibt.",
    list_skills: "Listet deine Skills auf, jeweils mit Name und Einsatzzweck.",
    read_skill: "Liefert die Anleitung eines Skills oder eine der zugehörigen Dateien.",
    skill_name: "Der Name des Skills, genau wie list_skills ihn angibt.",
    skill_file: "Der Pfad einer Datei des Skills. Lass ihn leer, um die Anleitung zu erhalten.",
    hand_off: "Übergibt das Gespräch an den Agenten",
    tools: OnceLock::new(),
};

static POLISH: Wording = Wording {
    language: "pl",
    reference: "Poniższe pliki to materiały referencyjne twojej organizacji; opieraj się na nich wszędzie tam, gdzie mają zastosowanie.",
    linked: "Masz też dostęp do plików referencyjnych na żądanie: jeśli mogą dotyczyć pytania, przed odpowiedzią wyświetl ich listę narzędziem list_context i przeczytaj właściwe narzędziem read_context.",
    skills: "Do niektórych zadań masz gotowe umiejętności: ich listę pokaże list_skills, a właściwą wczytaj narzędziem read_skill, zanim zaczniesz takie zadanie.",
    list_context: "Wyświetla listę plików referencyjnych, które możesz przeczytać, wraz z nazwą i tematem każdego z nich.",
    read_context: "Zwraca pełną treść jednego pliku referencyjnego.",
    context_name: "Nazwa pliku, dokładnie taka, jaką podaje list_context.",
    list_skills: "Wyświetla listę twoich umiejętności wraz z nazwą i zastosowaniem każdej z nich.",
    read_skill: "Zwraca instrukcję jednej umiejętności albo jeden z dołączonych do niej plików.",
    skill_name: "Nazwa umiejętności, dokładnie taka, jaką podaje list_skills.",
    skill_file: "Ścieżka pliku należącego do umiejętności. Zostaw pustą, aby otrzymać instrukcję.",
    hand_off: "Przekazuje rozmowę agentowi",
    tools: OnceLock::new(),
};
