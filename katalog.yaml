# katalog builds its own manual: run `katalog serve` here.
title: katalog
languages: [en]
nav:
  - index.md
  - For authors: [editing.md, asking.md, proposals.md, handbook.md]
  - For platform teams: [getting-started.md, prompts-out-of-code.md, deployment.md, promoting.md, usage.md, import.md]
  - For coding rules: [adopting.md, sharing-rules.md, coding-tools.md, export.md, packages.md]
  - Reference:
      - commands.md
      - input.md
      - agents.md
      - visibility.md
      - bundles.md
      - runtime.md
      - changes.md
      - releases.md
      - evals.md
      - models.md
      - checks.md
      - site.md
      - themes.md
      - authoring.md
      - mcp.md
  - Development: [architecture.md, performance.md, measurements.md]
