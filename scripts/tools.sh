# shellcheck shell=bash
# Finds the programs that PayOnce needs, and installs a missing one from Debian's or conda-forge's packages.
# Each need_* function returns with its program in place, or exits with one line that says what to install.

# Where conda-forge's packages go. Root's lie outside its home, which PostgreSQL's account cannot enter.
if ((EUID == 0)); then tools=/opt/payonce; else tools=~/.local/share/payonce; fi

say() { printf 'payonce: %s\n' "$*" >&2; }
fail() { say "$@" && exit 1; }
has() { command -v "$1" >/dev/null; }

# Runs a command without input, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    printf '%s\n' "$output" >&2
    return 1
  }
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

# Succeeds if this user can install the package with apt.
apt_offers() {
  has apt-get && as_root true 2>/dev/null || return 1
  if [[ -z ${apt_updated:-} ]]; then
    apt_updated=yes
    quietly as_root apt-get update || true
  fi
  apt-get --simulate --no-install-recommends install "$1" >/dev/null 2>&1
}

apt_install() {
  apt_offers "$1" || return 1
  say "installing $1 with apt"
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get --yes --no-install-recommends -o DPkg::Lock::Timeout=300 install "$1"
}

# Usage: conda_install NAME VERSION_CONSTRAINT
conda_install() (
  umask 022
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      say "installing $1 from conda-forge into $tools/$1"
      quietly "$conda" create --yes --prefix "$tools/$1" --override-channels -c conda-forge "$1$2"
      return
    fi
  done
  return 1
)

is_jdk_25() {
  local version='JAVA_VERSION="([0-9]+)'
  [[ -x $1/bin/javac && -r $1/release && $(<"$1/release") =~ $version ]] && ((BASH_REMATCH[1] >= 25))
}

# Exports JAVA_HOME. The order: the caller's own, the usual folders, then the one that PATH leads to.
find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib{,64}/jvm/* /usr/java/* /opt/{,java/}*jdk* ~/.sdkman/candidates/java/* \
    ~/.jdks/* ~/{.asdf,.local/share/mise}/installs/java/* {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local,/home/linuxbrew/.linuxbrew}/opt/openjdk*/libexec{,/openjdk.jdk/Contents/Home} \
    {"${CONDA_PREFIX:-/opt/conda}","$tools/openjdk"}/lib/jvm; do
    is_jdk_25 "$home" && export JAVA_HOME=$home && return
  done
  has javac && home=$(readlink -f "$(command -v javac)") && is_jdk_25 "${home%/bin/*}" && export JAVA_HOME=${home%/bin/*}
}

need_jdk() {
  find_jdk ||
    { apt_install openjdk-25-jdk-headless && find_jdk; } ||
    { conda_install openjdk =25 && find_jdk; } ||
    fail "install JDK 25 or newer (such as Temurin 25), or set JAVA_HOME to one"
}

# Sets mvn.
find_maven() {
  for mvn in "$(command -v mvn)" "${MAVEN_HOME:-/usr/share/maven}"/bin/mvn /opt/*maven*/bin/mvn \
    {/opt/homebrew,/usr/local,~/.sdkman/candidates/maven/current,"$tools/maven"}/bin/mvn; do
    [[ -x $mvn ]] && return
  done
}

need_maven() {
  find_maven ||
    { apt_install maven && find_maven; } ||
    { conda_install maven '>=3.8,<4' && find_maven; } ||
    fail "install Maven 3.8 or newer, and put mvn on PATH"
}

# Sets postgres_bin.
# shellcheck disable=SC2034
find_postgres() {
  local folder version='\(PostgreSQL\) ([0-9]+)' account=(env)
  # Root runs PostgreSQL as another account, so programs in a private folder do not count.
  if ((EUID == 0)) && has setpriv; then
    account=(setpriv --reuid=65534 --regid=65534 --clear-groups env)
  fi
  while IFS= read -r folder; do
    [[ $("${account[@]}" "$folder/postgres" --version 2>/dev/null) =~ $version ]] && ((BASH_REMATCH[1] >= 15)) &&
      postgres_bin=$folder && return
  done <<<"$(bash "${postgres_scripts:?}/installations.sh")"
}

# Left alone, Debian's package would also create a machine-wide server and start it at every boot.
apt_install_postgres() {
  local setting=/etc/postgresql-common/createcluster.d/payonce.conf status=0
  apt_offers postgresql || return 1
  as_root install -d "${setting%/*}"
  as_root tee "$setting" <<<'create_main_cluster = false' >/dev/null
  apt_install postgresql || status=1
  as_root rm -f "$setting"
  return "$status"
}

need_postgres() {
  find_postgres && return
  [[ -z ${PAYONCE_POSTGRES_BIN:-} ]] ||
    fail "PAYONCE_POSTGRES_BIN holds no PostgreSQL 15 or newer that an ordinary user can run: $PAYONCE_POSTGRES_BIN"
  { apt_install_postgres && find_postgres; } ||
    { conda_install postgresql '>=15' && find_postgres; } ||
    fail "install the PostgreSQL server, 15 or newer, or set PAYONCE_POSTGRES_BIN to the folder of its programs"
}

# Exports PAYONCE_CHROMIUM. The headless shell is the same engine without the browser's own windows, and takes less CPU.
find_chromium() {
  local name
  for name in "${PAYONCE_CHROMIUM:-chromium-headless-shell}" chromium chromium-browser google-chrome \
    /Applications/{Chromium.app/Contents/MacOS/Chromium,"Google Chrome.app/Contents/MacOS/Google Chrome"}; do
    has "$name" && PAYONCE_CHROMIUM=$(command -v "$name") && export PAYONCE_CHROMIUM && return
  done
}

need_browser() {
  export PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD=1
  find_chromium ||
    { apt_install chromium-headless-shell && find_chromium; } ||
    { apt_install chromium && find_chromium; } ||
    fail "install Chromium for the browser tests, or set PAYONCE_CHROMIUM to its path"
  [[ $OSTYPE == darwin* || -n $(fc-list :lang=zh 2>/dev/null) ]] ||
    apt_install fonts-noto-cjk ||
    fail "install a Chinese font (such as Noto Sans CJK) for the browser tests"
}

need_examples_tools() {
  local name
  for name in curl jq openssl; do
    has "$name" || apt_install "$name" || fail "install $name, which the manual's examples use"
  done
}

# Exports PAYONCE_MARIADB.
find_mariadb() {
  local name
  for name in "${PAYONCE_MARIADB:-mariadbd}" /usr/sbin/mariadbd; do
    has "$name" && PAYONCE_MARIADB=$(command -v "$name") && export PAYONCE_MARIADB && return
  done
}

# The core package has the server's program, and starts no service.
need_mariadb() {
  find_mariadb ||
    { apt_install mariadb-server-core && find_mariadb; } ||
    fail "install the MariaDB server for the tests of once, or set PAYONCE_MARIADB to the path of mariadbd"
}

# Redocly, which checks the API's description, needs Node.js 20.19.
find_node() {
  local version='^v([0-9]+)\.([0-9]+)'
  if [[ -x $tools/nodejs/bin/node ]]; then PATH=$tools/nodejs/bin:$PATH; fi
  has npm && [[ $(node --version) =~ $version ]] && ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 20019))
}

need_node() {
  find_node ||
    { apt_install npm && find_node; } ||
    { conda_install nodejs '>=22.12' && find_node; } ||
    fail "install Node.js 20.19 or newer, with npm, for the tests of the API's description"
}
