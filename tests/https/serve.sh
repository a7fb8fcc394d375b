#!/usr/bin/env bash
# Serves one sound over HTTPS on 127.0.0.1, while a command runs with two more arguments: the port, and a
# folder of new certificates. authority.pem has signed the server's, which is for "localhost". stranger.pem has not.
set -euo pipefail

folder=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -r "$folder"' EXIT

make_certificate() {
    openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj "/CN=$1" -keyout "$folder/$1.key" -out "$folder/$1.pem" \
        "${@:2}" 2>"$folder/log" || { cat "$folder/log" >&2 && exit 1; }
}

make_certificate authority
make_certificate stranger
make_certificate localhost -CA "$folder/authority.pem" -CAkey "$folder/authority.key" \
    -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost -addext extendedKeyUsage=serverAuth

sound=$(dirname "$0")/../data/audio-files/gapless/loop.wav
printf 'HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n' "$(wc -c <"$sound")" | cat - "$sound" >"$folder/loop.wav"
(cd "$folder" && exec openssl s_server -HTTP -http_server_binmode -accept 127.0.0.1:0 -cert localhost.pem \
    -key localhost.key) >"$folder/log" 2>&1 &
server=$!
until port=$(sed -n 's/^ACCEPT .*://p' "$folder/log") && [[ $port ]]; do
    kill -0 "$server"
    sleep 0.05
done
no_proxy='*' "$@" "$port" "$folder"
