# The title, the languages and `nav` come from mkdocs.yml.
theme: default
