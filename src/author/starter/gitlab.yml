# Reviews merge requests, ships what is merged, and opens promotions. It reads these variables:
#   KATALOG_WHEEL   the URL of one wheel of katalog, unless the image has the program
#   GITLAB_TOKEN    a project token with the scope `api`, to comment, to promote, and to ask who may see the site
#   PUBLISH_SITE    `private` or `public`, to publish the site on GitLab Pages
# The manual job `promote` reads these too:
#   AGENTS          the agents, with spaces between them. By default it takes all.
#   FILE            a context file, to promote only that
#   FROM            an environment, to promote what that has released
#   AT              a revision or a day, to roll back to it
#   WITHDRAW        `true`, to take the agents out of production
# To ship bundles, add `ship.sh` to the project. It is given the environment and the folder.
stages: [review, build, ship]

variables:
  GIT_DEPTH: "0"
  PROJECT: "."

default:
  image: python:3.13
  before_script:
    - |
      if [ -n "$KATALOG_WHEEL" ]; then
        pip install --quiet "$KATALOG_WHEEL"
      elif ! command -v katalog; then
        echo "Set the variable KATALOG_WHEEL to the URL of a wheel of katalog."
        exit 1
      fi
      cd "$PROJECT"
      out="$CI_PROJECT_DIR/katalog-out"
      api() {
        path=$1 && shift
        curl --fail --silent --show-error --header "PRIVATE-TOKEN: $GITLAB_TOKEN" "$@" "$CI_API_V4_URL/projects/$CI_PROJECT_ID$path"
      }

review:
  stage: review
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      # A merged-results pipeline has the target branch's newer commits too.
      failed=0 comment=$(mktemp) base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      katalog check || failed=1
      if [ -f katalog.export.json ]; then katalog export --check || failed=1; fi
      env -u GITLAB_TOKEN katalog diff "$base" --evals --format markdown > "$comment" || failed=1
      cat "$comment"
      if [ -n "$GITLAB_TOKEN" ] && [ -s "$comment" ]; then
        # The first two lines name the project, so each in a repository keeps its own comment.
        notes="/merge_requests/$CI_MERGE_REQUEST_IID/notes"
        own='import json, sys; print(next(it["id"] for it in json.load(sys.stdin) if it["body"].startswith(sys.argv[1])))'
        { id=$(api "$notes?per_page=100&order_by=updated_at" | python3 -c "$own" "$(head -n 2 "$comment")" 2> /dev/null) &&
          api "$notes/$id" --request PUT --data-urlencode "body@$comment" > /dev/null; } ||
          api "$notes" --data-urlencode "body@$comment" > /dev/null ||
          echo "This token may not comment, so the report is only in this log."
      fi
      exit $failed

build:
  stage: build
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      if [ -z "$PUBLISH_SITE" ]; then
        echo "The site is not published, as PUBLISH_SITE is not set. It is among this job's artifacts."
      elif [ "$PUBLISH_SITE" != private ] && [ "$PUBLISH_SITE" != public ]; then
        echo "The site is not published. PUBLISH_SITE must be private or public, or else not be set."
        exit 1
      elif [ "$PUBLISH_SITE" = private ] && [ "$CI_SERVER_HOST" != gitlab.com ] && [ "$PAGES_ACCESS_CONTROL" != on ]; then
        echo "The site is not published. Without access control, a server shows every site to anyone. Once yours has it, set PAGES_ACCESS_CONTROL to on."
        exit 1
      elif [ "$PUBLISH_SITE" = private ] && ! api "" | grep '"pages_access_level": *"private"' > /dev/null; then
        echo "The site is not published, as anyone might read it. Set GITLAB_TOKEN, and limit Pages to the project's members."
        exit 1
      fi
      katalog build --only site --out "$out/catalogue"
  artifacts: &artifacts
    paths: [katalog-out]
    access: developer
    expire_in: 1 week

# Production needs only its releases, so an error in the sources holds up no rollback.
ship:
  stage: ship
  needs: []
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  parallel:
    matrix:
      - TARGET: [staging, production]
  environment: $TARGET
  resource_group: $TARGET
  script:
    - |
      if [ "$TARGET" = production ] && [ ! -d releases/production ]; then
        echo "Production is left as it is, since nothing has been promoted to it yet."
        exit 0
      fi
      katalog build --only bundles --env "$TARGET" --out "$out/$TARGET"
      if [ -f ship.sh ]; then
        sh ship.sh "$TARGET" "$out/$TARGET/bundles"
      else
        echo "The project has no ship.sh, so the bundles are only among this job's artifacts."
      fi
  artifacts: *artifacts

pages:
  stage: ship
  needs: [build]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $PUBLISH_SITE
  script:
    # A folder of that name in the repository must not be published with the site.
    - rm -rf "$CI_PROJECT_DIR/public" && mv "$out/catalogue/site" "$CI_PROJECT_DIR/public"
  artifacts:
    paths: [public]

promote:
  stage: ship
  needs: []
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: manual
      allow_failure: true
  script:
    - |
      set -f
      if [ "$WITHDRAW" = true ]; then
        katalog withdraw --from production -- $AGENTS
      else
        all=$([ -n "$AGENTS$FILE" ] || echo --all)
        env -u GITLAB_TOKEN katalog promote --to production $all ${FILE:+"--file=$FILE"} ${FROM:+"--from=$FROM"} ${AT:+"--at=$AT"} -- $AGENTS
      fi
      git add --all .
      git diff --cached --quiet -- releases && echo "Production is current." && exit 0
      git -c user.name="$GITLAB_USER_NAME" -c user.email="$GITLAB_USER_EMAIL" commit -m "Promote to production" -- releases
      # The runner's own helper and its `insteadOf` would push with the job token. An empty helper and a user name rule them out.
      git -c credential.helper= -c credential.helper='!f() { echo "password=$GITLAB_TOKEN"; }; f' \
        push -o merge_request.create "$(echo "$CI_PROJECT_URL" | sed 's|://|://katalog@|').git" "HEAD:refs/heads/promote-$CI_JOB_ID"
