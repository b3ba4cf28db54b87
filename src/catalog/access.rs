//! Who may see a file, an agent or a skill.

use serde::Serialize;

use crate::name;
use crate::name::{apply, keywords};

/// From the widest to the narrowest.
#[apply(keywords)]
#[derive(Default)]
pub enum Visibility {
    /// Everyone.
    #[default]
    Org,
    /// The owner, and the teams under `grants`.
    Team,
    /// The owner alone.
    Private,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Access {
    pub owner: Option<String>,
    pub visibility: Visibility,
    pub grants: Vec<String>,
    /// The settings could not be read, which is an error. Until it is mended, nobody sees this.
    #[serde(skip)]
    pub undetermined: bool,
    /// A docs page that is a draft is shown to nobody, not even to its owner.
    #[serde(skip)]
    pub is_draft: bool,
}

/// Whom a site is built for, or on whose behalf an agent binds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Audience {
    #[default]
    Org,
    Team(String),
}

impl Access {
    pub const ORG: &Self = &Self {
        owner: None,
        visibility: Visibility::Org,
        grants: Vec::new(),
        undetermined: false,
        is_draft: false,
    };

    pub fn undetermined() -> Self {
        Self {
            undetermined: true,
            ..Self::default()
        }
    }

    pub fn is_restricted(&self) -> bool {
        self.visibility != Visibility::Org || self.is_draft
    }

    pub fn allows(&self, audience: &Audience) -> bool {
        !self.undetermined
            && !self.is_draft
            && (!self.is_restricted() || audience.is_among(self.teams()))
    }

    /// Whether everyone who may see this may see `other` too.
    pub fn is_within(&self, other: &Self) -> bool {
        let allows = |team: &str| other.allows(&Audience::Team(team.to_owned()));
        self.undetermined
            || self.is_draft
            || other.allows(&Audience::Org)
            || (self.is_restricted() && self.teams().all(allows))
    }

    /// A folder that names no owner leaves that to each `file` in it.
    pub fn or_owned_by(&self, file: &Self) -> Self {
        Self {
            owner: self.owner.clone().or(file.owner.clone()),
            ..self.clone()
        }
    }

    /// For those who may see both this and `other`.
    pub fn shared_with(&self, other: &Self) -> Self {
        if self.is_within(other) {
            return self.clone();
        }
        if other.is_within(self) {
            return other.clone();
        }
        let teams = self.teams().map(str::to_owned);
        Self {
            owner: None,
            visibility: Visibility::Team,
            grants: teams
                .filter(|team| other.allows(&Audience::Team(team.clone())))
                .collect(),
            undetermined: false,
            is_draft: false,
        }
    }

    /// The owner, and the teams that a grant lets in.
    pub fn teams(&self) -> impl Iterator<Item = &str> {
        let granted = self
            .grants
            .iter()
            .filter(|_| self.visibility == Visibility::Team);
        self.owner.iter().chain(granted).map(String::as_str)
    }
}

impl Audience {
    pub fn is_among<'a>(&self, mut teams: impl Iterator<Item = &'a str>) -> bool {
        match self {
            Self::Org => false,
            Self::Team(own) => teams.any(|team| name::fold(team) == name::fold(own)),
        }
    }
}

impl From<Option<String>> for Audience {
    fn from(team: Option<String>) -> Self {
        team.map_or(Self::Org, Self::Team)
    }
}
