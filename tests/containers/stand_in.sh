#!/bin/sh
# Stands in for each program that the stack's containers run. Whatever must stay up is the
# scripted model, which answers /health. FAULT comes from the image.

serve() {
    PORT=$1 GATE_HOST=0.0.0.0 GATE_MODEL_KEY=unused exec agenta-gate model
}

echo "${0##*/} started with the token $AGENTA_RUNNER_TOKEN"
case "${0##*/} $*" in
    pg_isready* | redis-cli*) ;;
    *migrations.runner)
        case $FAULT in
            failed-migration) echo "no such revision" >&2 && exit 7 ;;
            endless-migration) serve 0 ;;
        esac
        ;;
    *entrypoints.routers*) serve 8000 ;;
    *entrypoints.main*) serve 8080 ;;
    runner*) serve "$AGENTA_RUNNER_PORT" ;;
    *) serve 0 ;;
esac
