# shellcheck shell=bash
# Set-up for scripts/start and scripts/test, which source it from the top of the checkout.

export PIP_DISABLE_PIP_VERSION_CHECK=1

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }

# The Pythons for which constraints.txt has wheels. numba has none for Intel Macs.
IS_SUPPORTED='import platform, sys
is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
sys.exit(is_intel_mac or sys.maxsize < 2**32 or not (3, 11) <= sys.version_info[:2] <= (3, 14))'

is_supported() { "$1" -c "$IS_SUPPORTED" 2>/dev/null; }

# Print the first supported Python whose `version` meets the condition $1 and that imports $2
# (default: venv).
find_python() {
    local python
    for python in ${PYTHON:+"$PYTHON"} python3 python3.{14..11} python; do
        if is_supported "$python" &&
            "$python" -c "import sys; version = sys.version_info[:2]; sys.exit(not ($1))" &&
            "$python" -c "import ${2:-ensurepip, venv}" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

create_venv() {
    local python package
    if python=$(find_python True); then
        "$python" -m venv --clear .venv
    elif python=$(find_python True sys); then
        package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        fail "$python lacks venv (python3-venv). On Debian or Ubuntu: sudo apt-get install $package"
    elif [[ $(uname -sm) == "Darwin x86_64" ]]; then
        fail "numba, which Rule Atlas needs, has no build for Intel Macs. Use Docker" \
            "(docs/docker.md) or, on Apple silicon, a terminal that does not run under Rosetta."
    else
        fail "Rule Atlas needs a 64-bit Python from 3.11 to 3.14, and found none on PATH." \
            "Install one, or set PYTHON to its path."
    fi
}

# Bring .venv up to date, with the extra named in $1 if there is one.
set_up_venv() {
    local extra=${1:-} stamp=.venv/installed wanted have repair=
    wanted=$(cat pyproject.toml constraints.txt | cksum)
    have=$(cat "$stamp" 2>/dev/null || true)
    if [[ -x .venv/bin/python && $have == "$wanted:$extra"* ]]; then return; fi

    if ! is_supported .venv/bin/python || ! .venv/bin/pip --version &>/dev/null; then create_venv; fi
    say "Setting up .venv; this can take a few minutes."
    # pip takes a package that it was stopped in the middle of for a whole one.
    if [[ $have == unfinished ]]; then repair=--force-reinstall; fi
    echo unfinished >"$stamp"
    .venv/bin/pip install --quiet $repair -c constraints.txt -e ".${extra:+[$extra]}" ||
        fail "The install did not finish. Run this script again to complete it."
    echo "$wanted:$extra" >"$stamp"
}
