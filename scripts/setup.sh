# shellcheck shell=bash
# Set-up for scripts/start and scripts/test, which source it from the top of the checkout.

export PIP_DISABLE_PIP_VERSION_CHECK=1

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }

# Print the first Python whose `version` meets the condition $1 and that imports $2 (default: venv).
find_python() {
    local python
    for python in python3 python3.{11..15} python; do
        if "$python" -c "import sys; version = sys.version_info[:2]; sys.exit(not ($1))" 2>/dev/null &&
            "$python" -c "import ${2:-ensurepip, venv}" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

create_venv() {
    local python package
    if python=$(find_python 'version >= (3, 11)'); then
        "$python" -m venv --clear .venv
    elif python=$(find_python 'version >= (3, 11)' sys); then
        package=$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
        fail "$python lacks venv (python3-venv). On Debian or Ubuntu: sudo apt-get install $package"
    else
        fail "Rule Atlas needs Python 3.11 or later, and found none on PATH."
    fi
}

# Bring .venv up to date, with the extra named in $1 if there is one.
set_up_venv() {
    local extra=${1:-} stamp=.venv/installed wanted have repair=
    wanted=$(cat pyproject.toml constraints.txt | cksum)
    have=$(cat "$stamp" 2>/dev/null || true)
    if [[ -x .venv/bin/python && $have == "$wanted:$extra"* ]]; then return; fi

    say "Setting up .venv; this can take a few minutes."
    .venv/bin/pip --version &>/dev/null || create_venv
    # pip takes a package that it was stopped in the middle of for a whole one.
    if [[ $have == unfinished ]]; then repair=--force-reinstall; fi
    echo unfinished >"$stamp"
    .venv/bin/pip install --quiet $repair -c constraints.txt -e ".${extra:+[$extra]}" ||
        fail "The install did not finish. Run this script again to complete it."
    echo "$wanted:$extra" >"$stamp"
}
