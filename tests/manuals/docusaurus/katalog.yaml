languages: [en, de]
