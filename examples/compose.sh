#!/bin/bash
# A --deployment-cmd for Agenta's own compose file: compose.sh VERB PART
#
# COMPOSE_FILE, COMPOSE_PROJECT_NAME and COMPOSE_ENV_FILES name the deployment, as they do for
# `docker compose`. An upgrade needs NEW_TAG.
set -euo pipefail
verb=$1 part=$2

case $part in
  api | services | runner) services=("$part") ;;
  worker) services=(worker-streams) ;;
  queues) services=(worker-queues) ;;
  redis) services=(redis-volatile redis-durable) ;;
  store) services=(seaweedfs) ;;
  *) echo "no part is named $part" >&2 && exit 2 ;;
esac

case $verb in
  # Well over the grace that the gate gives, so that a part which ignores SIGTERM is seen to.
  stop) docker compose stop --timeout 120 "${services[@]}" ;;
  kill) docker compose kill "${services[@]}" ;;
  start) docker compose up --detach --no-deps --no-recreate --wait "${services[@]}" ;;
  pause) docker compose pause "${services[@]}" ;;
  resume) docker compose unpause "${services[@]}" ;;
  upgrade)
    export AGENTA_API_IMAGE_TAG=${NEW_TAG:?} AGENTA_SERVICES_IMAGE_TAG=$NEW_TAG AGENTA_RUNNER_IMAGE_TAG=$NEW_TAG
    if [ "$part" = api ]; then docker compose run --rm --no-deps alembic; fi
    docker compose up --detach --no-deps --wait "${services[@]}"
    ;;
  *) echo "no verb is named $verb" >&2 && exit 2 ;;
esac
