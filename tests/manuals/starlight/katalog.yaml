languages: [en, de]
translation_layout: folders
