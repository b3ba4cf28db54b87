- id: katalog-export
  name: katalog export --check
  description: Stops a commit in which the coding tools' files are not what their sources give.
  entry: katalog export --check
  language: rust
  pass_filenames: false
  # An import can make any file a source, and deleting a source changes the export too.
  always_run: true
- id: katalog-export-system
  name: katalog export --check
  description: The same with the katalog that is installed, so that nothing is compiled.
  entry: katalog export --check
  language: system
  pass_filenames: false
  always_run: true
