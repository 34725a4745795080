#!/usr/bin/env bash
# shellcheck shell=bash
# An operator's life with the package, step by step. tools/check-systemd runs this in a virtual
# machine, since it installs, stops and removes things.
set -u
[ -e /check/new.deb ] || { echo "run this through tools/check-systemd" >&2 && exit 2; }
cd /check || exit
export DEBIAN_FRONTEND=noninteractive HOME=/root
CONFIG=/etc/noughts/noughtsd.conf
PATIENCE=120

get() { curl --silent --show-error --fail "127.0.0.1:7380$1"; }
property() { systemctl show --value --property "$1" noughtsd; }
is() { [ "$1" = "$2" ] || { echo "got \"$1\", expected \"$2\"" && false; }; }
fails() { ! "$@"; }
set_up() { sed -i -E "s|^#?$1 = .*|$1 = $2|" $CONFIG; }

eventually() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { "$@"; return; }
        sleep 1
    done
}

# Reads lines from the player's connection up to one that matches, and leaves that in $line.
expect() {
    while read -r -t $PATIENCE -u 3 line; do
        [[ ! $line =~ $1 ]] || return 0
    done
    echo "no line matched \"$1\""
    false
}

# The rows of a CSV route, without the columns that later releases added.
earlier_columns() { get "$1?format=csv" | tr -d '\r' | cut -d , -f "1-$(head -n 1 "$2" | tr , '\n' | wc -l)"; }

data_is_whole() {
    earlier_columns /matches matches.csv >now.csv
    is "$(grep -c -x -F -f matches.csv now.csv)" "$(wc -l <matches.csv)"
    noughtsctl verify
}

the_earlier_release_stores_matches() {
    dpkg --install earlier.deb
    set_up house easy
    systemctl enable --now noughtsd
    noughtsctl player add ann | tail -n 1 | tr -d '\r' | cut -d , -f 2 >token
    noughts-bot --name ann --token-file token --matches 5
    noughts-bot --name bob --game connect4 --strategy random --matches 3
    get '/matches?format=csv' | tr -d '\r' >matches.csv
    get '/players?format=csv' | tr -d '\r' >players.csv
    is "$(wc -l <matches.csv)" 9
}

an_upgrade_restarts_it_with_its_data_whole() {
    dpkg --force-confold --install new.deb
    is "$(property ActiveState) $(property UnitFileState)" "active enabled"
    cmp "/proc/$(property MainPID)/exe" /usr/bin/noughtsd
    data_is_whole
    is "$(earlier_columns /players players.csv)" "$(cat players.csv)"
    grep -x 'house = easy' $CONFIG
    fails noughts-bot --name ann
    noughts-bot --name ann --token-file token
}

every_game_is_played() {
    for game in tictactoe eight connect4 ultimate gomoku; do
        noughts-bot --name bob --game $game --strategy random --vs house:medium
    done
    noughts-bot --name bob --game connect4 --strategy random --vs house:best
    get /healthz
    is "$(property NRestarts)" 0
}

noughtsctl_works_through_sudo() {
    useradd --create-home --groups sudo admin
    echo 'admin ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/admin
    runuser -u admin -- sudo noughtsctl status
    runuser -u admin -- sudo noughtsctl player add cy
    runuser -u admin -- sudo noughtsctl backup /var/backups/noughts.db
    runuser -u admin -- noughtsctl status 2>&1 | tee /dev/stderr | grep sudo
}

a_backup_is_restored() {
    systemctl stop noughtsd
    noughtsctl restore /var/backups/noughts.db
    noughtsctl player add dee
    systemctl start noughtsd
    noughts-bot --name bob
    data_is_whole
}

a_reload_takes_a_good_file_and_refuses_a_bad_one() {
    pid=$(property MainPID)
    set_up registered-only yes
    systemctl reload noughtsd
    eventually fails noughts-bot --name bob
    set_up registered-only perhaps
    fails systemctl reload noughtsd
    set_up registered-only no
    systemctl reload noughtsd
    eventually noughts-bot --name bob
    is "$(property MainPID)" "$pid"
}

a_match_goes_on_after_a_restart() {
    exec 3<>/dev/tcp/127.0.0.1/7333
    printf 'hello eve\nplay seat=first\n' >&3
    expect '^welcome .*(resume=[^ ]+)'
    resume=${BASH_REMATCH[1]}
    expect '^turn '
    echo 'move 5' >&3
    expect '^turn .*(position=[^ ]+).* legal=(.)'
    position=${BASH_REMATCH[1]} move=${BASH_REMATCH[2]}
    systemctl restart noughtsd
    exec 3<>/dev/tcp/127.0.0.1/7333
    echo "hello eve $resume" >&3
    expect '^turn '
    [[ $line == *"$position"* ]]
    printf 'move %s\nresign\n' "$move" >&3
    expect "^moved .*move=$move"
    expect '^over '
}

the_watchdog_restarts_a_frozen_daemon() {
    # Answering it must keep a healthy daemon alive for longer than WatchdogSec.
    pid=$(property MainPID)
    sleep 40
    is "$(property MainPID)" "$pid"
    kill -STOP "$pid"
    eventually sh -c 'journalctl --unit noughtsd | grep -i "watchdog timeout"'
    eventually curl --fail --max-time 5 127.0.0.1:7380/healthz
    is "$(property NRestarts)" 1
}

tls_works_by_credentials() {
    (umask 077 && certtool --generate-privkey --key-type ecdsa --outfile key.pem)
    printf 'cn = localhost\ndns_name = localhost\nexpiration_days = 2\n' >template
    certtool --generate-self-signed --load-privkey key.pem --template template --outfile cert.pem
    mkdir -p /etc/systemd/system/noughtsd.service.d
    printf '[Service]\nLoadCredential=tls-cert:%s\nLoadCredential=tls-key:%s\n' \
        /check/cert.pem /check/key.pem >/etc/systemd/system/noughtsd.service.d/tls.conf
    systemctl daemon-reload
    systemctl restart noughtsd
    noughts-bot tls://localhost --ca-file cert.pem --name ann --token-file token
    fails noughts-bot tls://localhost
    systemctl reload noughtsd
    noughts-bot tls://localhost --ca-file cert.pem
}

a_connection_starts_it() {
    systemctl disable --now noughtsd
    systemctl enable --now noughtsd.socket noughtsd-http.socket
    is "$(property ActiveState)" inactive
    noughts-bot --name bob
    is "$(property ActiveState)" active
    noughtsctl drain
    eventually fails systemctl is-active noughtsd
    get /healthz
}

removing_it_keeps_the_data() {
    dpkg --purge noughts
    fails systemctl is-active noughtsd noughtsd.socket noughtsd-http.socket
    fails get /healthz
    test -s /var/lib/noughts/noughts.db
}

a_new_install_waits_to_be_enabled() {
    dpkg --install new.deb
    is "$(property ActiveState) $(property UnitFileState)" "inactive disabled"
    systemctl enable --now noughtsd
    data_is_whole
    noughts-bot --name ann --token-file token
}

echo '127.0.0.1 localhost' >/etc/hosts
echo "Debian $(cat /etc/debian_version), $(systemctl --version | head -n 1)"
failures=0
for step in the_earlier_release_stores_matches an_upgrade_restarts_it_with_its_data_whole \
    every_game_is_played noughtsctl_works_through_sudo a_backup_is_restored \
    a_reload_takes_a_good_file_and_refuses_a_bad_one a_match_goes_on_after_a_restart \
    the_watchdog_restarts_a_frozen_daemon tls_works_by_credentials a_connection_starts_it \
    removing_it_keeps_the_data a_new_install_waits_to_be_enabled; do
    # Not the condition of an `if`, where the shell would ignore -e.
    (set -ex && $step) >log 2>&1
    status=$?
    if [ $status -eq 0 ]; then
        echo "ok: ${step//_/ }"
        continue
    fi
    echo "FAILED: ${step//_/ }"
    tail -n 25 log
    journalctl --no-pager --lines 15 --unit noughtsd
    failures=$((failures + 1))
done
[ $failures -eq 0 ] && echo "all passed"
