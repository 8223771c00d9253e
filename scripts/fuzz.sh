# shellcheck shell=bash
# Runs Jazzer on the parsers. The caller sets root, and defines compile_gateway_tests and fail.

# These detectors steer inputs towards naming hosts, commands and files. The one that blocks sockets stays on.
steering=(com.code_intelligence.jazzer.sanitizers.{XmlParserSsrfGuidance,FilePathTraversal,NamingContextLookup}
  com.code_intelligence.jazzer.sanitizers.{Ldap,OsCommand,ScriptEngine}Injection)

# Usage: run_fuzzer [SECONDS [TARGET...]]
run_fuzzer() {
  local seconds=${1:-60} corpora=target/fuzz classpath target status=0
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "usage: ./payonce fuzz [SECONDS [TARGET...]]"
  need_jdk
  cd "${root:?}/gateway" || return
  compile_gateway_tests -Pfuzz
  "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -cp "$classpath" dev.payonce.gateway.fuzz.Fuzzing "$corpora"
  local targets=("${@:2}")
  [[ $# -gt 1 ]] || targets=("$corpora"/*/)
  for target in "${targets[@]}"; do
    target=$(basename "$target")
    [[ -d $corpora/$target ]] || fail "there is no target called $target"
    mkdir -p "src/test/resources/fuzz/$target"
    # One input must not take much of a node's heap, so exhausting a quarter of that is a finding.
    "$JAVA_HOME/bin/java" -Xmx256m -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED -cp "$classpath" \
      com.code_intelligence.jazzer.Jazzer --target_class=dev.payonce.gateway.fuzz.Fuzzing "--target_args=$target" \
      '--instrumentation_includes=dev.payonce.gateway.**' '--custom_hook_includes=dev.payonce.gateway.**' \
      "--disabled_hooks=$(IFS=: && echo "${steering[*]}")" \
      "--reproducer_path=$corpora" "-artifact_prefix=src/test/resources/fuzz/$target/" \
      "-max_total_time=$seconds" -timeout=10 -max_len=16384 "$corpora/$target" >"$corpora/$target.log" 2>&1 || status=1
    echo "$target: $(grep -m1 -E '^Done|^== Java|ERROR: ' "$corpora/$target.log" || true) (gateway/$corpora/$target.log)"
  done
  return "$status"
}
