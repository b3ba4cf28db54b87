# Publishes the site and ships the bundles. Save it as .github/workflows/deploy.yml, and set these
# repository variables:
#   KATALOG_GIT, KATALOG_REV   katalog's repository, and the commit to install
#   AWS_ROLE, AWS_REGION       a role that may write to the bucket
#   BUNDLES_BUCKET             a private bucket
name: Deploy

on:
  push:
    branches: [main]

concurrency: deploy

permissions:
  contents: read
  id-token: write
  pages: write

jobs:
  deploy:
    runs-on: ubuntu-latest
    environment: github-pages
    env:
      KATALOG_GIT: ${{ vars.KATALOG_GIT }}
      KATALOG_REV: ${{ vars.KATALOG_REV }}
      BUNDLES_BUCKET: ${{ vars.BUNDLES_BUCKET }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --git "$KATALOG_GIT" --rev "$KATALOG_REV" katalog
      - run: katalog check --format github
      - run: katalog build --env production

      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.AWS_ROLE }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Ship the bundles
        # The index follows the bundles that it names, and old ones go only after that.
        run: |
          target="s3://$BUNDLES_BUCKET/production"
          aws s3 sync dist/bundles "$target" --exclude index.json
          aws s3 cp dist/bundles/index.json "$target/index.json"
          aws s3 sync dist/bundles "$target" --delete

      - name: Refuse to publish to the whole internet
        # A Pages site is public by default, even that of a private repository.
        run: test "$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .public)" = false
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/site
      - uses: actions/deploy-pages@v4
