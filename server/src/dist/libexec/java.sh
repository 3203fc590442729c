# shellcheck shell=sh
# Finds Java 21 or newer for bin/sluice and ./dev, whatever the default is.

# Prints the feature release of the Java in a folder, such as 21, without starting it.
java_release() {
    sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null
}

# Follows symbolic links, as `readlink -f` does where there is one.
real_path() (
    path=$1
    while [ -L "$path" ]; do
        cd "$(dirname "$path")" || exit
        path=$(readlink "$(basename "$path")")
    done
    cd "$(dirname "$path")" && echo "$(pwd -P)/$(basename "$path")"
)

# find_java PROGRAM prints the first Java home that is new enough and has the program: java, or javac for a JDK.
find_java() (
    on_path=$(command -v "$1") && on_path=$(dirname "$(dirname "$(real_path "$on_path")")")
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/* /opt/java/* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* \
        "${HOME:-}"/.jdks/* "$(sluice_cache)/openjdk/lib/jvm"; do
        release=$(java_release "$home") || continue
        if [ -x "$home/bin/$1" ] && [ "${release:-0}" -ge 21 ]; then
            echo "$home"
            exit 0
        fi
    done
    exit 1
)

# Where ./dev installs what is missing.
sluice_cache() {
    echo "${SLUICE_CACHE_DIR:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/sluice}"
}

# Prints the options that permit what SQLite, Netty and others do, of which Java would otherwise warn at each start.
java_permissions() {
    printf '%s ' --enable-native-access=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED
    if [ "$(java_release "$1")" -ge 23 ]; then printf '%s ' --sun-misc-unsafe-memory-access=allow; fi
}
