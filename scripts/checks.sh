# shellcheck shell=bash
# Every check that CI runs. Each step writes to a log of its own, and only what failed is shown.

logs=${root:?}/.tools/checks
# The upgrade test runs release 0.1.0 itself.
release_commit=27795509a12ff951af64f672bed36cd0bc4607ca
release=$root/.tools/release-0.1.0

# Usage: step NAME COMMAND...
step() {
  local name=$1 started=$SECONDS
  shift
  # Under "if" or "||", the command's own errors would not end it.
  set +e
  (set -e && "$@") >"$logs/$name.log" 2>&1 </dev/null
  local status=$?
  set -e
  if ((status == 0)); then
    printf '%-16s ok      %4d s\n' "$name" $((SECONDS - started))
  else
    touch "$logs/$name.failed"
    printf '%-16s FAILED  %4d s\n' "$name" $((SECONDS - started))
  fi
}

# Runs a command beside the script, in a process group that ends when the script is stopped.
beside() {
  set -m
  "$@" &
  set +m
}

stop_steps() {
  local job
  for job in $(jobs -p); do kill -- "-$job" 2>/dev/null || true; done
  wait
}

any_failed() {
  compgen -G "$logs/*.failed" >/dev/null
}

build_release() {
  local draft=$release.draft
  # The linters leave a core idle at times, and this is not needed before they end.
  renice -n 19 -p "$(sh -c 'echo $PPID')"
  rm -rf "$draft"
  mkdir "$draft"
  # The other modules' sources are left out, since the gateway's jar needs none of them.
  git archive "$release_commit" pom.xml {client,sandbox,gateway,drill}/pom.xml {client,gateway}/src/main |
    tar -xf - -C "$draft"
  maven --file "$draft/pom.xml" -Dquick -Dprograms.only -Dmaven.test.skip -pl gateway -am package
  mkdir "$draft/jars"
  mv "$draft"/gateway/target/{payonce-gateway.jar,lib} "$draft/jars"
  mv "$draft/jars" "$release"
  rm -rf "$draft"
}

# Usage, in the gateway's folder: compile_gateway_tests [MAVEN ARGUMENT...]
# Sets classpath, for a program that lies among the tests.
# shellcheck disable=SC2034
compile_gateway_tests() {
  maven --quiet -f ../pom.xml -pl gateway -am "$@" -Dquick test-compile dependency:build-classpath \
    -DincludeScope=test -Dmdep.outputFile=target/test.classpath
  classpath=target/test-classes:target/classes:$(<target/test.classpath)
}

# Usage: run_compiled_tests gateway|sandbox|other [MAVEN ARGUMENT...]
# Maven finds one module's classes for another only after the compile phase, which here has nothing left to do.
run_compiled_tests() {
  local group skips=()
  for group in gateway sandbox other; do
    [[ $group == "$1" ]] || skips+=("-Dskip.$group.tests")
  done
  maven --fail-at-end -Dquick -Dmaven.main.skip -Dmaven.resources.skip compile surefire:test "${skips[@]}" "${@:2}"
}

# Usage: await_file PATTERN PID
# Fails if the process ends and there is no such file.
await_file() {
  while kill -0 "$2" 2>/dev/null && ! compgen -G "$1" >/dev/null; do sleep 1; done
  compgen -G "$1" >/dev/null
}

# The lines of a log that say what went wrong: Surefire's list of failures, Maven's errors, or else the end.
excerpt() {
  sed -nE '/^\[ERROR\] (Failures|Errors): *$/,/^\[ERROR\] Tests run:/p' "$1" | grep . ||
    grep -E '^\[ERROR\] .|^\[WARNING\] .*\.java:' "$1" ||
    tail -n 40 "$1"
}

tell_failures() {
  local mark log
  for mark in "$logs"/*.failed; do
    [[ -e $mark ]] || return 0
    log=${mark%.failed}.log
    printf '\n%s\n' "${log#"$root"/}:"
    excerpt "$log" | cut -c1-300 | sed -n '1,60p'
  done
  echo
  grep -lE '^    <(failure|error)[ >/]' ./*/target/surefire-reports/TEST-*.xml 2>/dev/null |
    sed 's|^\./|The trace and output of a failed test are in |' || true
}

count_tests() {
  { cat ./*/target/surefire-reports/TEST-*.xml 2>/dev/null || true; } | LC_ALL=C awk '
    /^  <testcase / { all++; open = 1 }
    open && /^    <(failure|error)[ >\/]/ { failed++; open = 0 }
    open && /^    <skipped[ >\/]/ { skipped++; open = 0 }
    END { printf "%d passed, %d failed, %d skipped\n", all - failed - skipped, failed, skipped }'
}

# The order keeps two cores busy, and gives way to the tests that depend most on time.
run_tests() {
  beside step gateway-tests run_compiled_tests gateway "$@"
  await_file 'gateway/target/surefire-reports/*AllWaitingTest.xml' $! || true
  # With arguments, only some modules may be compiled. A test that needs the jars then has the launcher build them.
  if [[ $# -eq 0 ]]; then step jars build_from_classes "$sources"; fi
  step other-tests run_compiled_tests other "$@"
  if [[ $# -eq 0 ]]; then step drill run_command drill --operations 1500 --seconds 10; fi
  wait
}

# Usage: run_checks [MAVEN ARGUMENT...]
run_checks() {
  local sources
  need_jdk
  need_maven
  need_postgres
  need_examples_tools
  need_mariadb
  need_browser
  need_node
  cd "$root" || exit
  # Classes left by a quick build would pass the linters unread.
  rm -rf "$logs" ./*/target
  mkdir -p "$logs"
  trap stop_steps EXIT
  say "checking, with logs in ${logs#"$root"/}"

  if [[ ! -d $release ]] && git cat-file -e "$release_commit" 2>/dev/null; then
    beside step release-0.1.0 build_release
  fi
  if has shellcheck; then
    beside step shellcheck shellcheck -x payonce .ci/run deploy/payonce scripts/*.sh "${postgres_scripts:?}"/*.sh
  fi
  sources=$(with_sources checksum)
  beside step compile-and-lint maven --threads 2 -DskipTests verify "$@"
  # The gateway is compiled on one core, which leaves the other to the sandbox's tests.
  if await_file sandbox/target/payonce-sandbox.jar $!; then
    step sandbox-tests run_compiled_tests sandbox "${@:---projects=sandbox}"
  fi
  wait
  if [[ -d $release ]]; then
    # The gateway would take a name that starts with PAYONCE_ for a mistyped setting.
    export RELEASED_GATEWAY_JAR=$release/payonce-gateway.jar
  elif ! any_failed; then
    say "the upgrade test cannot run: release 0.1.0, commit ${release_commit:0:7}, is not in this checkout's history"
  fi
  if ! any_failed; then run_tests "$@"; fi

  tell_failures
  count_tests
  ! any_failed
}
