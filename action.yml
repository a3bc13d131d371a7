name: kubevet
description: Kubernetes' own verdict on what a repository deploys, as annotations and a job summary, with no cluster.
inputs:
  paths:
    description: Files and folders, one on each line.
    default: .
  kubernetes-version:
    description: The version to judge by, or several with commas between. Other settings come from .kubevet.yaml and KUBEVET_ variables.
    default: ""
  only-new:
    description: On a pull request, leave out the findings that its base has too.
    default: "false"
  rules:
    description: On a pull request, files and folders to take from its base, as every .kubevet.yaml and .gitignore is. One on each line.
    default: ""
  config:
    description: A settings file to use in place of the repository's.
    default: ""
  pull:
    description: Download the charts, bases and schemas that are missing. A pull request from a fork only uses the cache.
    default: "false"
  pull-host:
    description: The only hosts to download from, with commas between.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
runs:
  using: composite
  # Inputs reach the scripts through variables, so that none is ever read as shell code.
  steps:
    - id: source
      name: Name this version of kubevet
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -type f -not -path './.*' -not -path './bin/*' -not -path '*/node_modules/*' | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        echo "key=kubevet-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"

    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kubevet/bin
        key: ${{ steps.source.outputs.key }}

    # Any Go from 1.21 on fetches the one that go.mod names. setup-go would change Go for the caller's later steps.
    - if: steps.binary.outputs.cache-hit != 'true'
      name: Build kubevet
      shell: bash
      run: |
        for folder in "$RUNNER_TOOL_CACHE"/go/*/*/bin; do PATH=$PATH:$folder; done
        command -v go >/dev/null || { echo "::error title=kubevet::This runner has no Go to build kubevet with. Add actions/setup-go before this step."; exit 2; }
        CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off go -C "$GITHUB_ACTION_PATH" build -ldflags '-s -w' -o "$RUNNER_TEMP/kubevet/bin/" ./cmd/kubevet

    # It is saved now, so that a job which goes on to fail need not build it again.
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kubevet/bin
        key: ${{ steps.source.outputs.key }}

    - id: pulled
      if: inputs.pull == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kubevet/cache
        key: kubevet-pulled-${{ github.run_id }}
        restore-keys: kubevet-pulled-

    - id: base
      if: github.base_ref != ''
      name: Find where the pull request began
      shell: bash
      run: |
        branch=refs/remotes/origin/$GITHUB_BASE_REF
        for depth in --deepen=50 --unshallow; do
          git merge-base HEAD "$branch" >/dev/null 2>&1 && break
          git fetch --quiet --no-tags "$depth" origin "+refs/heads/$GITHUB_BASE_REF:$branch" "$(git rev-parse HEAD)"
        done
        commit=$(git merge-base HEAD "$branch")
        echo "commit=$commit" >>"$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        VERSION: ${{ inputs.kubernetes-version }}
        BASE: ${{ steps.base.outputs.commit }}
        ONLY_NEW: ${{ inputs.only-new }}
        RULES: ${{ inputs.rules }}
        CONFIG: ${{ inputs.config }}
        PULL: ${{ inputs.pull }}
        PULL_HOST: ${{ inputs.pull-host }}
        # A fork whose repository has been deleted has no name.
        IS_FORK: >-
          ${{ (github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository)
          || (github.event.workflow_run && github.event.workflow_run.head_repository.full_name != github.repository) }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        flags=(--output github "--report=markdown=$GITHUB_STEP_SUMMARY")
        [ -z "$VERSION" ] || flags+=("--kubernetes-version=$VERSION")
        [ -z "$CONFIG" ] || flags+=("--config=$CONFIG")
        [ -z "$SARIF_FILE" ] || flags+=("--report=sarif=$SARIF_FILE")
        [ -z "$PULL_HOST" ] || flags+=("--pull-host=$PULL_HOST")
        [ "$PULL" != true ] || flags+=(--pull "--cache-dir=$RUNNER_TEMP/kubevet/cache")
        [ "$IS_FORK" != true ] || flags+=(--pull=false)

        if [ -n "$BASE" ]; then
          flags+=("--base=$BASE" "--only-new=$ONLY_NEW")
          # The change is judged by the base's rules, which are in the work tree only while the check runs.
          rules=(':(top,glob)**/.kubevet.yaml' ':(top,glob)**/.gitignore')
          while IFS= read -r path; do [ -z "$path" ] || rules+=("$path"); done <<<"$RULES"
          if [ -n "$CONFIG" ] && git ls-files --error-unmatch -- "$CONFIG" &>/dev/null; then rules+=("$CONFIG"); fi
          # A folder that was renamed keeps its own settings.
          while IFS= read -rd '' _ && IFS= read -rd '' old && IFS= read -rd '' new; do
            [ -d "$(dirname "$old")" ] || rules+=(":(top,literal,exclude)$old" ":(top,literal,exclude)$new")
          done < <(git diff -z --name-status --find-renames=100% --diff-filter=R "$BASE" -- "${rules[0]}")
          # A change to nothing but the rules is judged by its own, so that it can mend them.
          if [ "$(git diff --name-only "$BASE")" != "$(git diff --name-only "$BASE" -- "${rules[@]}")" ]; then
            changes=$RUNNER_TEMP/kubevet/rules.patch
            git diff --binary "$BASE" -- "${rules[@]}" >"$changes"
            git apply --reverse --allow-empty "$changes"
            trap 'git apply --allow-empty "$changes"' EXIT
          fi
        fi

        paths=()
        while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"$PATHS"
        "$RUNNER_TEMP/kubevet/bin/kubevet" validate "${flags[@]}" -- "${paths[@]}"

    - id: cache
      if: always() && inputs.pull == 'true'
      name: Name what has been pulled
      shell: bash
      run: |
        cd "$RUNNER_TEMP/kubevet/cache" 2>/dev/null || exit 0
        hash=$(find . -type f | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        echo "key=kubevet-pulled-$hash" >>"$GITHUB_OUTPUT"

    - if: always() && steps.cache.outputs.key != '' && steps.cache.outputs.key != steps.pulled.outputs.cache-matched-key
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kubevet/cache
        key: ${{ steps.cache.outputs.key }}
