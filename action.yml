name: knownfail
description: Builds knownfail, puts it on the path, and runs it if it is given arguments.
inputs:
  args:
    description: Arguments for knownfail, quoted as in a shell. Nothing in them is expanded.
    default: ""
runs:
  using: composite
  steps:
    - name: Build knownfail
      shell: bash
      # Outside the workspace, so that the code under test cannot configure the build.
      working-directory: ${{ runner.temp }}
      run: |
        if [ ! -d knownfail/bin ]; then
          rustup toolchain install 1.95.0 --profile minimal --no-self-update
          cargo +1.95.0 install --locked --path "$GITHUB_ACTION_PATH" --root knownfail
          echo "$RUNNER_TEMP/knownfail/bin" >> "$GITHUB_PATH"
        fi
    - name: Run knownfail
      if: inputs.args != ''
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.args }}
      # xargs splits as a shell does and expands nothing, but would hide the exit code if it ran the program.
      run: |
        xargs printf '%s\0' <<< "$ARGUMENTS" > "$RUNNER_TEMP/knownfail-arguments"
        words=()
        while IFS= read -r -d '' word; do words+=("$word"); done < "$RUNNER_TEMP/knownfail-arguments"
        knownfail "${words[@]}"
