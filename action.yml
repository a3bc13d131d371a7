name: kubevet
description: Kubernetes' own verdict on manifests, as annotations, with no cluster.
inputs:
  paths:
    description: Files and folders, one on each line.
    default: .
  kubernetes-version:
    description: The version to judge by. Other settings come from .kubevet.yaml and KUBEVET_ variables.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - id: binary
      uses: actions/cache@v4
      with:
        path: ${{ github.action_path }}/bin
        key: kubevet-${{ runner.os }}-${{ runner.arch }}-${{ github.action_ref }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: make -C "$GITHUB_ACTION_PATH" build
    - shell: bash
      # Inputs go through variables, so that none is ever read as shell code.
      env:
        PATHS: ${{ inputs.paths }}
        VERSION: ${{ inputs.kubernetes-version }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        paths=()
        while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"$PATHS"
        "$GITHUB_ACTION_PATH/bin/kubevet" validate --output github \
          ${VERSION:+"--kubernetes-version=$VERSION"} ${SARIF_FILE:+"--report=sarif=$SARIF_FILE"} -- "${paths[@]}"
