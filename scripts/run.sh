# shellcheck shell=bash
# Becomes the JVM for a command. The caller sets launcher and root, and defines ensure_built, which sets build to the
# folder of the jars and cache to one where the JVM may keep its class archives.
#
# JAVA_HOME and PAYONCE_POSTGRES_BIN choose the tools. PAYONCE_JAVA_OPTS adds JVM flags.

# The heap grows only for what is alive, such as ten thousand waiting callers, and freed native memory is given back.
# With less inlining the JIT finishes in half the CPU, and its code is no slower here. Lower thresholds start it sooner.
server_flags=(-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:+ExitOnOutOfMemoryError
  -Xmn80m -Xms160m -Xmx1g -Dpayonce.collectOnGrowth=true -XX:TrimNativeHeapInterval=2000
  -XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 -XX:MaxInlineLevel=8
  -XX:Tier4InvocationThreshold=1500 -XX:Tier4MinInvocationThreshold=200 -XX:Tier4CompileThreshold=4000)
command_flags=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData)
sandbox_flags=(-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xmx2g -XX:+ExitOnOutOfMemoryError)
bench_flags=(-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -Xmx3g -XX:+ExitOnOutOfMemoryError)

export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}

# In the C locale, or one that is not installed, the JVM cannot name a file with Chinese in its path.
case $(locale charmap 2>&1) in
  ANSI_* | *locale*) export LC_ALL=C.UTF-8 ;;
esac

# Usage: run MODULE JVM_FLAG... -- ARGUMENT...
run() {
  local module=$1 flags=() extra_flags=()
  shift
  while [[ $1 != -- ]]; do
    flags+=("$1")
    shift
  done
  shift
  read -r -a extra_flags <<<"${PAYONCE_JAVA_OPTS:-}"
  ensure_built
  # A command's first run leaves an archive of its classes, which halves the time that later runs take to start.
  # The JVM cannot use it beside an ahead-of-time cache of the caller's own.
  if [[ $module == gateway && ${1:-} =~ ^(--help|[a-z]+)$ && ${*:2} != *--help* && ${PAYONCE_JAVA_OPTS:-} != *-XX:AOT* ]] &&
    mkdir -p "${cache:?}" 2>/dev/null && [[ -w $cache ]]; then
    flags+=(-XX:+AutoCreateSharedArchive "-XX:SharedArchiveFile=$cache/${1#--}.jsa" '-Xlog:cds*=off,aot*=off')
  fi
  exec "$JAVA_HOME/bin/java" "${flags[@]}" "-Dpayonce.launcher=${launcher:?}" ${extra_flags[@]+"${extra_flags[@]}"} \
    -jar "${build:?}/$module/payonce-$module.jar" "$@"
}

# PostgreSQL is installed only for a command that is sure to run a private cluster.
need_postgres_for() {
  local argument
  [[ $# -gt 0 && -z ${PAYONCE_DATABASE:-}${PAYONCE_CONFIG:-} ]] || return 0
  for argument; do
    case $argument in
      --database* | --config* | help | --help | -h | --version | -V) return 0 ;;
    esac
  done
  need_postgres
}

run_command() {
  need_jdk
  case ${1:-} in
    sandbox)
      run sandbox "${sandbox_flags[@]}" -- "${@:2}"
      ;;
    bench)
      need_postgres_for "$@"
      run drill "${bench_flags[@]}" -- "$@"
      ;;
    drill)
      # The second bank always needs a server. Every restart runs this same build, even if the sources are edited.
      PAYONCE_DATABASE='' PAYONCE_CONFIG='' need_postgres_for "${@/#--database*/}"
      ensure_built
      export payonce_pinned_build=${build:?}
      run drill "${bench_flags[@]}" "-Dpayonce.postgres=${postgres_bin:-}" "-Dpayonce.cache=${cache:?}" -- "$@"
      ;;
    demo)
      # The demo reads no settings, and always runs a private cluster.
      PAYONCE_DATABASE='' PAYONCE_CONFIG='' need_postgres_for "$@"
      run gateway "${server_flags[@]}" -- "$@"
      ;;
    serve)
      need_postgres_for "$@"
      run gateway "${server_flags[@]}" -- "$@"
      ;;
    pay | payment | refund | find | report | switch | completion)
      run gateway "${command_flags[@]}" -- "$@"
      ;;
    bill)
      [[ ${2:-} == inspect || ${2:-} == upload ]] || need_postgres_for "$@"
      run gateway "${server_flags[@]}" -- "$@"
      ;;
    *)
      need_postgres_for "$@"
      run gateway "${command_flags[@]}" -- "$@"
      ;;
  esac
}
