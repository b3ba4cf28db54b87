# Reviews pull requests, ships what is merged, and opens promotions. It reads these repository variables:
#   KATALOG_WHEEL   the URL of one wheel of katalog, unless the runner has the program
#   PUBLISH_SITE    `private` or `public`, to publish the site on GitHub Pages
# To ship bundles, add `ship.sh` to the project. It is given the environment and the folder.
name: katalog

on:
  pull_request:
  push:
  workflow_dispatch:
    inputs:
      agents:
        description: The agents, with spaces between them. Leave it empty for all.
      file:
        description: Promote only this context file.
      from:
        description: Promote what this environment has released.
      at:
        description: Roll back to this revision or day.
      withdraw:
        description: Take the agents out of production.
        type: boolean

permissions:
  contents: read

defaults:
  run:
    shell: bash
    working-directory: "."

env:
  KATALOG_WHEEL: ${{ vars.KATALOG_WHEEL }}
  PUBLISH_SITE: ${{ vars.PUBLISH_SITE }}
  # Evals that call a model need its key:
  # ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}

jobs:
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with: { fetch-depth: 0, persist-credentials: false }
      - &install
        name: Install katalog
        run: |
          if [[ -n $KATALOG_WHEEL ]]; then
            pipx install "$KATALOG_WHEEL"
          elif ! command -v katalog; then
            echo "::error::Set the variable KATALOG_WHEEL to the URL of a wheel of katalog."
            exit 1
          fi
      - name: Check, compare and run evals
        # The checkout is a merge, whose first parent is the base.
        run: |
          failed=0
          katalog check --format github || failed=1
          if [[ -f katalog.export.json ]]; then katalog export --check || failed=1; fi
          katalog diff HEAD^ --evals --format markdown > "$RUNNER_TEMP/comment.md" || failed=1
          cat "$RUNNER_TEMP/comment.md" >> "$GITHUB_STEP_SUMMARY"
          exit $failed
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          test -s "$RUNNER_TEMP/comment.md" || exit 0
          # The first two lines name the project, so each in a repository keeps its own comment.
          MARKER=$(head -n 2 "$RUNNER_TEMP/comment.md") && export MARKER
          own='.[] | select(.user.type == "Bot" and (.body | startswith(env.MARKER))) | .id'
          if id=$(gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" --jq "$own" | tail -n 1) && [[ $id =~ ^[0-9]+$ ]]; then
            gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file "$RUNNER_TEMP/comment.md"
          fi || echo "::warning::This token may not comment, so the report is only in the job's summary."

  ship:
    if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency: ship
    permissions:
      contents: read
      id-token: write
      pages: write
    steps:
      - uses: actions/checkout@v6
        with: { fetch-depth: 0, persist-credentials: false }
      - name: See that the site can be published
        # A Pages site is public by default, even that of a private repository.
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [[ -z $PUBLISH_SITE ]]; then
            echo "::notice::The site is not published, as PUBLISH_SITE is not set. It is among this run's artifacts."
          elif [[ $PUBLISH_SITE != private && $PUBLISH_SITE != public ]]; then
            echo "::error::Nothing was shipped. PUBLISH_SITE must be private or public, or else not be set."
            exit 1
          elif ! is_public=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .public); then
            echo "::error::Nothing was shipped. Turn on Pages with GitHub Actions as its source, or remove PUBLISH_SITE."
            exit 1
          elif [[ $is_public != false && $PUBLISH_SITE != public ]]; then
            echo "::error::Nothing was shipped, as anyone could read the site. Private Pages needs GitHub Enterprise Cloud."
            exit 1
          fi
      - *install
      - name: Ship the bundles
        # Production comes first and needs only its releases, so an error in the sources holds up no rollback.
        run: |
          for target in production staging; do
            if [[ $target == production && ! -d releases/production ]]; then
              echo "::notice::Production is left as it is, since nothing has been promoted to it yet."
              continue
            fi
            katalog build --only bundles --env $target --out "$RUNNER_TEMP/out/$target"
            if [[ -f ship.sh ]]; then
              sh ship.sh $target "$RUNNER_TEMP/out/$target/bundles"
            else
              echo "::notice::The project has no ship.sh, so the bundles for $target are only among this run's artifacts."
            fi
          done
      - name: Build the site
        run: katalog build --only site --out "$RUNNER_TEMP/out/catalogue"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with: { name: katalog, path: "${{ runner.temp }}/out", retention-days: 7 }
      - if: env.PUBLISH_SITE != ''
        uses: actions/upload-pages-artifact@v5
        with: { path: "${{ runner.temp }}/out/catalogue/site" }

  site:
    if: vars.PUBLISH_SITE != ''
    needs: ship
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      id-token: write
      pages: write
    steps:
      - uses: actions/deploy-pages@v5

  promote:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with: { fetch-depth: 0, persist-credentials: false }
      - *install
      - name: Run the evals and write the releases
        env:
          AGENTS: ${{ inputs.agents }}
          FILE: ${{ inputs.file }}
          FROM: ${{ inputs.from }}
          AT: ${{ inputs.at }}
          WITHDRAW: ${{ inputs.withdraw }}
        run: |
          read -ra agents <<< "$AGENTS"
          if [[ $WITHDRAW == true ]]; then
            katalog withdraw --from production -- "${agents[@]}"
          else
            all=$([[ -n $AGENTS$FILE ]] || echo --all)
            katalog promote --to production ${all:+"$all"} ${FILE:+"--file=$FILE"} ${FROM:+"--from=$FROM"} ${AT:+"--at=$AT"} -- "${agents[@]}"
          fi
          # An error in the sources goes into the report, and must not hold up a rollback.
          katalog diff --format markdown > "$RUNNER_TEMP/comment.md" || test -s "$RUNNER_TEMP/comment.md"
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add --all .
          git diff --cached --quiet -- releases && echo "::notice::Production is current." && exit 0
          git switch --create "promote-$GITHUB_RUN_ID"
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit -m "Promote to production" -- releases
          gh auth setup-git
          git push origin HEAD
          gh pr create --head "promote-$GITHUB_RUN_ID" --title "Promote to production" --body-file "$RUNNER_TEMP/comment.md"
