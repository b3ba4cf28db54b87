# katalog builds its own manual: run `katalog serve` here.
title: katalog
languages: [en]
nav:
  - index.md
  - Guides: [getting-started.md, prompts-out-of-code.md, deployment.md, asking.md, changes.md, promoting.md, usage.md, proposals.md, adopting.md, sharing-rules.md, handbook.md, import.md]
  - Reference:
      - commands.md
      - input.md
      - agents.md
      - visibility.md
      - bundles.md
      - runtime.md
      - releases.md
      - evals.md
      - models.md
      - checks.md
      - site.md
      - themes.md
      - authoring.md
      - mcp.md
      - coding-tools.md
      - export.md
      - packages.md
  - Development: [architecture.md, performance.md]
