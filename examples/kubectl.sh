#!/bin/bash
# A --deployment-cmd for Agenta's Helm chart: kubectl.sh VERB PART
#
# RELEASE is the Helm release, in the namespace of kubectl's current context. An upgrade needs
# NEW_TAG, and CHART, the chart of that tag. It sets the images and leaves Helm's record as it was.
set -euo pipefail
verb=$1 part=$2

case $part in
  api | services | runner) components=$part image=agenta-$part ;;
  worker) components=worker-streams image=agenta-api ;;
  queues) components=worker-queues image=agenta-api ;;
  redis) components=redis-volatile,redis-durable ;;
  store) components=seaweedfs ;;
  *) echo "no part is named $part" >&2 && exit 2 ;;
esac
of_release=app.kubernetes.io/instance=${RELEASE:?}
labels="$of_release,app.kubernetes.io/component in ($components)"
workloads=$(kubectl get deployments,statefulsets --selector "$labels" --output name)
[ -n "$workloads" ] || { echo "nothing has the labels $labels" >&2 && exit 1; }

# Its argument is the seconds between SIGTERM and SIGKILL.
take_away() {
  for workload in $workloads; do
    replicas=$(kubectl get "$workload" --output 'jsonpath={.spec.replicas}')
    kubectl annotate "$workload" --overwrite "agenta-gate/replicas=$replicas"
    kubectl scale "$workload" --replicas 0
  done
  kubectl delete pods --selector "$labels" --grace-period "$1" --wait
}

bring_back() {
  for workload in $workloads; do
    replicas=$(kubectl get "$workload" --output 'jsonpath={.metadata.annotations.agenta-gate/replicas}')
    kubectl scale "$workload" --replicas "${replicas:-1}"
    kubectl rollout status "$workload"
  done
}

migrate() {
  helm get values "$RELEASE" --output yaml |
    helm template "$RELEASE" "${CHART:?}" --values - --set "api.image.tag=$NEW_TAG" \
      --show-only templates/alembic-job.yaml |
    kubectl replace --force --filename -
  kubectl wait jobs --selector "$of_release,app.kubernetes.io/component=alembic" \
    --for condition=complete --timeout 10m
}

# Kubernetes can neither pause a pod nor kill it outright. So a pause is a stop, and a kill leaves
# one second after SIGTERM.
case $verb in
  stop | pause) take_away 120 ;;
  kill) take_away 1 ;;
  start | resume) bring_back ;;
  upgrade)
    : "${NEW_TAG:?}"
    if [ "$part" = api ]; then migrate; fi
    kubectl set image "$workloads" "$components=ghcr.io/agenta-ai/$image:$NEW_TAG"
    kubectl rollout status "$workloads"
    ;;
  *) echo "no verb is named $verb" >&2 && exit 2 ;;
esac
