#!/bin/sh
# Gives the browser tests a Chromium: the one on PATH, else Debian's, else Playwright's own.
set -eu

command -v chromium >/dev/null && exit
if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive exec apt-get install -qq --no-install-recommends chromium fonts-wqy-microhei
fi
exec .venv/bin/playwright install chromium
