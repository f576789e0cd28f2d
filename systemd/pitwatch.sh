#!/bin/sh
# The `pitwatch` command of an installed machine.
program="@ROOT@/opt/pitwatch/current/bin/pitwatch"
state="@ROOT@/var/lib/pitwatch"

# Under sudo, a command that writes the service's files or opens its devices runs as the service's user.
# What it writes is then the service's to read, and what `doctor` proves holds for the service too.
if [ "$(id -u)" = 0 ]; then
    case ${1:-} in
    count-stack | doctor | enrol | pit | run | staff)
        export HOME="$state" LG_WD="$state"
        exec setpriv --reuid=@USER@ --regid=@GROUP@ --groups=@GROUPS@ "$program" "$@"
        ;;
    init) umask 022 ;;
    esac
fi
exec "$program" "$@"
