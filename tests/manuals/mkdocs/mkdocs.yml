site_name: Workshop manual
theme:
  name: material
plugins:
  - i18n:
      languages:
        - { locale: de, name: Deutsch, nav_translations: { Guides: Anleitungen, Parts list: Teileliste } }
        - { locale: en, name: English, default: true }
markdown_extensions:
  - abbr
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.caret
  - pymdownx.details
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
  - pymdownx.highlight
  - pymdownx.inlinehilite
  - pymdownx.keys
  - pymdownx.mark
  - pymdownx.snippets: { base_path: [includes] }
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - pymdownx.tasklist: { custom_checkbox: true }
  - pymdownx.tilde
nav:
  - index.md
  - Guides:
      - guides/setup.md
      - Parts list: guides/parts.md
  - reference.md
