#!/bin/sh
# Stands in for each program that the containers run. Whatever must stay up is the scripted model,
# which answers /health. FAULT comes from the image.

serve() {
    PORT=$1 GATE_HOST=0.0.0.0 GATE_MODEL_KEY=unused exec /stand-in/agenta-gate model
}

program=${0##*/}
case "$FAULT $program $*" in
    "hang redis-cli"*) echo "still loading" && exit 1 ;;
    *" redis-cli "* | *" curl "*) exit 0 ;;
    "failed-migration pg_isready"*) exec sleep 8 ;;
    *" pg_isready "*) exit 0 ;;
    *" cargo install --path . --locked"*) exec install -D /stand-in/agenta-gate /installed/bin/agenta-gate ;;
esac

echo "$program started with the token $AGENTA_RUNNER_TOKEN"
case "$FAULT $program $*" in
    failed-migration*migrations.runner) echo "no such revision" >&2 && exit 7 ;;
    hang*migrations.runner) serve 0 ;;
    *migrations.runner) exit 0 ;;
    dying-api*entrypoints.routers* | no-accounts*entrypoints.routers*) exec node /stand-in/stand_in_api.cjs ;;
    *entrypoints.routers*) serve 8000 ;;
    *entrypoints.main*) serve 8080 ;;
    *" runner "*) serve "$AGENTA_RUNNER_PORT" ;;
    *) serve 0 ;;
esac
