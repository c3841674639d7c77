# Copy this to .github/workflows/, and set MODEL and the default branch.
name: Review the model

on:
  pull_request:
  # Code scanning compares a pull request with the last run on its base.
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  security-events: write
  # upload-sarif needs this in a private repository.
  actions: read

# A run for an earlier push must not write the comment last.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  MODEL: models/airlock.py:Airlock

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is its base.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - id: install
        run: npm ci && pip install thundergraph-model

      - name: Say what the pull request changes
        id: diff
        if: github.event_name == 'pull_request'
        run: |
          status=0
          npx behavior-projector diff "$MODEL" --base HEAD^1 --format markdown > "$RUNNER_TEMP/diff.md" || status=$?
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"

      - name: Keep one comment up to date
        # The token of a pull request from a fork cannot comment.
        if: >-
          !cancelled() && steps.diff.outcome != 'skipped'
          && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          test -s "$RUNNER_TEMP/diff.md" || echo "The model could not be compared. The job's log says why." > "$RUNNER_TEMP/diff.md"
          export MARK="<!-- behavior-projector $MODEL -->"
          { echo "$MARK"; cat "$RUNNER_TEMP/diff.md"; } > "$RUNNER_TEMP/comment.md"
          issues="repos/$GITHUB_REPOSITORY/issues"
          ids=$(gh api "$issues/$NUMBER/comments" --paginate \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%[!0-9]*}" --field "body=@$RUNNER_TEMP/comment.md"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/comment.md"
          fi

      - name: Mark the findings, and fail on errors
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npx behavior-projector check "$MODEL" --format github

      - name: Write the findings for code scanning
        id: sarif
        # A private repository has to buy code scanning. If yours has it, set the variable CODE_SCANNING to true.
        if: >-
          !cancelled() && steps.install.outcome == 'success'
          && (!github.event.repository.private || vars.CODE_SCANNING == 'true')
        run: npx behavior-projector check "$MODEL" --format sarif > "$RUNNER_TEMP/model.sarif" || test -s "$RUNNER_TEMP/model.sarif"
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/model.sarif
          category: behavior-projector
