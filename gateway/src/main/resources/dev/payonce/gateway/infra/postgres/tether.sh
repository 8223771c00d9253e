#!/usr/bin/env bash
# Usage: tether.sh FOLDER COMMAND...
# Runs COMMAND with FOLDER open as descriptor 3, in a process group that the terminal's signals do not reach.
# Interrupts it when standard input closes, which happens however the parent ends.
trap '' HUP INT QUIT TERM
exec 3<"$1" || exit
shift

set -m
"$@" </dev/null &
command=$!
{
  read -r
  # Repeated, because a program that has only just started still ignores the signal.
  while kill -INT "$command"; do sleep 1; done
} >/dev/null 2>&1 &
guard=$!
set +m

exec 2>/dev/null
wait "$command"
status=$?
kill -KILL -- "-$guard"
wait "$guard"
exit "$status"
