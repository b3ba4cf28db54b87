# Reviews merge requests, ships what is merged, and opens promotions. It reads these variables:
#   KATALOG_WHEEL   the URL of one wheel of katalog, unless the image has the program
#   GITLAB_TOKEN    a project token with the scope `api`, to comment, to promote, and to ask who may see the site
#   PUBLISH_SITE    `private` or `public`, to publish the site on GitLab Pages
#   AGENTS          the agents that `promote` takes, with spaces between them. By default it takes all.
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
      failed=0 comment=$(mktemp) base=$CI_MERGE_REQUEST_DIFF_BASE_SHA
      katalog check || failed=1
      if [ -f katalog.export.json ]; then katalog export --check || failed=1; fi
      katalog diff "$base" --format markdown > "$comment" || failed=1
      env -u GITLAB_TOKEN katalog eval --changed "$base" --format markdown >> "$comment" || failed=1
      cat "$comment"
      if [ -n "$GITLAB_TOKEN" ] && [ -s "$comment" ]; then
        api "/merge_requests/$CI_MERGE_REQUEST_IID/notes" --data-urlencode "body@$comment" > /dev/null ||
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
        echo "Nothing was shipped. PUBLISH_SITE must be private or public, or else not be set."
        exit 1
      elif [ "$PUBLISH_SITE" = private ] && [ "$CI_SERVER_HOST" != gitlab.com ] && [ "$PAGES_ACCESS_CONTROL" != on ]; then
        echo "Nothing was shipped. Without access control, a server shows every site to anyone. Once yours has it, set PAGES_ACCESS_CONTROL to on."
        exit 1
      elif [ "$PUBLISH_SITE" = private ] && ! api "" | grep '"pages_access_level": *"private"' > /dev/null; then
        echo "Nothing was shipped, as anyone might read the site. Set GITLAB_TOKEN, and limit Pages to the project's members."
        exit 1
      fi
      katalog build --only site --out "$out/catalogue"
      katalog build --only bundles --env staging --out "$out/staging"
      katalog build --only bundles --env production --out "$out/production"
  artifacts:
    paths: [katalog-out]
    access: developer
    expire_in: 1 week

ship:
  stage: ship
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
      elif [ -f ship.sh ]; then
        sh ship.sh "$TARGET" "$out/$TARGET/bundles"
      else
        echo "The project has no ship.sh, so the bundles are only among the artifacts of the job build."
      fi

pages:
  stage: ship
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
      env -u GITLAB_TOKEN katalog promote --to production ${AGENTS:---all}
      git add --all .
      git diff --cached --quiet -- releases && echo "Production is current." && exit 0
      git -c user.name="$GITLAB_USER_NAME" -c user.email="$GITLAB_USER_EMAIL" commit -m "Promote to production" -- releases
      git -c credential.helper='!f() { echo username=katalog; echo "password=$GITLAB_TOKEN"; }; f' \
        push -o merge_request.create "$CI_PROJECT_URL.git" "HEAD:refs/heads/promote-$CI_JOB_ID"
