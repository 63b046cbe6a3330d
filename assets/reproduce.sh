# It needs AGENTA_BASE, AGENTA_API_KEY and AGENTA_PROJECT_ID. It prints each answer, and leaves its
# sessions in the project. Every template is sent whole, as by a client that names no saved agent.
set -eu
: "${AGENTA_BASE:?}" "${AGENTA_API_KEY:?}" "${AGENTA_PROJECT_ID:?}"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
: >"$work/ids"

# new ID: a fresh id takes the place of this recorded one.
new() { echo "s/$1/${1%????????}$(od -An -N4 -tx1 /dev/urandom | tr -d ' \n')/g" >>"$work/ids"; }

# learn ID KEY N: the last answer's Nth distinct value of KEY takes its place.
learn() {
    grep -oE "\"$2\": ?\"[A-Za-z0-9_-]+\"" "$work/answer" | cut -d'"' -f4 | awk '!seen[$0]++' |
        sed -n "$3s|.*|s/$1/&/g|p" >>"$work/ids"
}

# send METHOD PATH [BODY]
send() {
    path=$(printf '%s\n' "$2" | sed -f "$work/ids")
    case $path in *\?*) joint='&' ;; *) joint='?' ;; esac
    case $path in */invoke) accept=text/event-stream ;; *) accept=application/json ;; esac
    printf '\n> %s %s\n' "$1" "$path"
    printf '%s\n' "${3:-}" | sed -f "$work/ids" |
        curl -gsSN -X "$1" "${AGENTA_BASE%/}$path${joint}project_id=$AGENTA_PROJECT_ID" ${3:+--data-binary @-} \
            -H "Authorization: ApiKey $AGENTA_API_KEY" -H 'Content-Type: application/json' \
            -H "Accept: $accept" -H 'x-ag-messages-format: vercel' -w '\n< %{http_code}\n' |
        tee "$work/answer"
}

# connect SLUG: stores a connection until the script ends. Any model with OpenAI's API will do.
connect() {
    new "$1"
    echo "s|custom/gate-model|custom/${MODEL:=gate-model}|g" >>"$work/ids"
    send POST /api/secrets/ '{"slug": "'"$1"'", "header": {"name": "'"$1"'"}, "secret": {"kind": "custom_provider",
        "data": {"kind": "custom", "provider": {"url": "'"${MODEL_URL:?}"'", "key": "'"${MODEL_KEY:?}"'"},
        "models": [{"slug": "'"$MODEL"'"}]}}}' | tail -n 1
    learn CONNECTION_ID id 1
    trap 'send DELETE /api/secrets/CONNECTION_ID >/dev/null; rm -r "$work"' EXIT
}

