//! What other generators' settings say of a docs page or a folder in the navigation.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Placement {
    /// Those that have one come first, the lowest at the top.
    pub position: Option<f64>,
    /// The position is also that of its folder, as in Starlight.
    pub leads_folder: bool,
    /// The tree shows this in place of its title.
    pub label: Option<String>,
    pub is_hidden: bool,
    /// Links may use this in place of its file's name, or of its whole path.
    pub slug: Option<String>,
}
