# shellcheck shell=bash
# Builds the jars from a copy of the sources, into a folder named for their checksum. A finished build never changes,
# so neither a rebuild nor Maven run by hand can pull a jar from under a running program.

builds=${root:?}/.tools/builds
[[ -w $root && (-w $builds || ! -e $root/.tools || (-w $root/.tools && ! -e $builds)) ]] || builds=~/.cache/payonce/builds

maven() {
  need_maven
  MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC \
    -XX:TieredStopAtLevel=1 -Xmn200m ${MAVEN_OPTS:-}" "${mvn:?}" --batch-mode --no-transfer-progress "$@"
}

# Runs a command in the checkout, with the paths that the jars are built from as its last arguments.
with_sources() (
  cd "$root" && "$@" pom.xml ./{client-generator,client,sandbox,gateway,drill}/{pom.xml,src/main}
)

checksum() {
  find "$@" -type f -exec cksum {} + | LC_ALL=C sort | cksum | tr ' ' -
}

# Sets build to the folder that holds MODULE/payonce-MODULE.jar for the sources as they are now.
# shellcheck disable=SC2034
ensure_built() {
  build=${payonce_pinned_build:-$builds/$(with_sources checksum)}
  cache=$build/classes
  [[ -d $build ]] || build_jars
}

# Usage: build_from_classes CHECKSUM
# As ensure_built, for a checkout in which Maven has just compiled the sources that had this checksum.
build_from_classes() {
  build=$builds/$1
  [[ -d $build ]] || build_jars compiled
}

# Usage: build_jars [compiled]
build_jars() (
  mkdir -p "$builds"
  # The lock only saves work: without it, two launchers each build in a draft of their own.
  exec 9>"$builds/lock"
  if has flock; then flock --wait 1800 9 || true; fi
  [[ ! -d $build ]] || exit 0

  need_maven
  say "building (the first time also downloads libraries)"
  remove_unused_builds
  draft=$(mktemp -d "$builds/draft-XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  with_sources tar -cf - | tar -xf - -C "$draft"
  cd "$draft" || exit
  [[ $(root=$draft with_sources checksum) == "${build##*/}" ]] || fail "the sources changed while being read; try again"
  if [[ $# -gt 0 ]]; then tar -cf - -C "$root" {client,sandbox,gateway,drill}/target/classes | tar -xf -; fi
  quietly maven --quiet -Dquick -Dprograms.only -Dmaven.test.skip ${1:+-Dmaven.main.skip} package || fail "the build failed"

  for target in */target; do
    mkdir -p "jars/${target%/*}"
    find "$target" -maxdepth 1 \( -name '*.jar' -o -name lib \) -exec mv {} "jars/${target%/*}" \;
  done
  [[ -d $build ]] || mv jars "$build"
)

# A build stays while a running program names it, and for its first ten minutes.
remove_unused_builds() {
  local running old
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  find "$builds" -mindepth 1 -maxdepth 1 -type d -mmin +10 | while IFS= read -r old; do
    [[ $running == *"/${old##*/}"* ]] || rm -rf "$old"
  done
}
