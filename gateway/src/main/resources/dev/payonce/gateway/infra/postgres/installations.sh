#!/usr/bin/env bash
# Usage: installations.sh [PROGRAM]
# Prints each folder that holds PROGRAM, or else PostgreSQL's server programs, one a line. The launcher reads it too.
if [[ -n ${PAYONCE_POSTGRES_BIN:-} ]]; then
  folders=("$PAYONCE_POSTGRES_BIN")
else
  IFS=: read -r -a folders <<<"$PATH"
  folders+=(
    /usr/lib/postgresql/*/bin /usr/pgsql-*/bin /usr/lib{,exec}/postgresql*{,/bin} /usr{,/local{,/pgsql}}/bin
    {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/postgresql*/bin
    /Applications/Postgres.app/Contents/Versions/*/bin
    "${CONDA_PREFIX:-/opt/conda}"/bin ~/{mini,ana,micro}{conda,forge,mamba}*{,/envs/*}/bin
    {/opt,~/.local/share}/payonce/postgresql/bin
  )
fi
for folder in "${folders[@]}"; do
  if [[ -x $folder/${1:-postgres} && -x $folder/${1:-initdb} ]]; then
    printf '%s\n' "$folder"
  fi
done
