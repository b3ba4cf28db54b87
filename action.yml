name: katalog
description: Installs a pinned release of katalog, checks the project, runs its evals, and comments on the pull request

inputs:
  version:
    description: The tag of the release. By default it is the tag that follows the `@` in `uses`.
    default: ""
  sha256:
    description: The checksum that the archive must have. By default it is taken from the release.
    default: ""
  working-directory:
    description: The project's folder.
    default: "."
  token:
    description: A token that may read the release and write to pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Install katalog
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ inputs.version || github.action_ref }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        if [[ ! $VERSION =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
          echo "::error::Set version to the tag of one release of katalog, such as v1.2.3."
          exit 1
        fi
        case "$RUNNER_OS-$RUNNER_ARCH" in
          Linux-X64) name=katalog-x86_64-unknown-linux-gnu ;;
          Linux-ARM64) name=katalog-aarch64-unknown-linux-gnu ;;
          macOS-X64) name=katalog-x86_64-apple-darwin ;;
          macOS-ARM64) name=katalog-aarch64-apple-darwin ;;
          Windows-X64) name=katalog-x86_64-pc-windows-msvc ;;
          *) echo "::error::No release of katalog is built for $RUNNER_OS on $RUNNER_ARCH." && exit 1 ;;
        esac
        cd "$RUNNER_TEMP"
        gh release download "$VERSION" --repo "$REPOSITORY" --clobber --pattern "$name.tar.gz" --pattern SHA256SUMS
        expected=${SHA256:-$(grep -F "$name.tar.gz" SHA256SUMS | cut -d' ' -f1)}
        if [[ $(openssl dgst -sha256 -r "$name.tar.gz" | cut -d' ' -f1) != "$expected" ]]; then
          echo "::error::The archive of katalog $VERSION does not have the expected checksum."
          exit 1
        fi
        tar xzf "$name.tar.gz"
        echo "$RUNNER_TEMP/$name/bin" >> "$GITHUB_PATH"

    - name: Check, compare and run evals
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # The checkout of a pull request is a merge, whose first parent is the base.
      run: |
        failed=0
        katalog check --format github || failed=1
        if [[ -f katalog.export.json ]]; then katalog export --check || failed=1; fi
        if [[ $GITHUB_EVENT_NAME == pull_request ]]; then
          katalog diff HEAD^ --evals --format markdown > "$RUNNER_TEMP/comment.md" || failed=1
          cat "$RUNNER_TEMP/comment.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        exit $failed

    - name: Comment
      if: ${{ !cancelled() && github.event_name == 'pull_request' }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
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
