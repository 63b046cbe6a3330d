# The scripted model, to be hosted once for all of a team's previews.
#
#   docker build -t agenta-gate-model .
#   docker run -e GATE_MODEL_KEY -p 127.0.0.1:8080:8080 agenta-gate-model
#
# It speaks plain HTTP on PORT, behind the host's own TLS, and will not start without a key.
# GET /health needs none.

FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --path . --locked --no-default-features --root /installed

FROM debian:bookworm-slim
COPY --from=build /installed/bin/agenta-gate /usr/local/bin/
USER 65532:65532
ENV GATE_HOST=0.0.0.0 PORT=8080
EXPOSE 8080
ENTRYPOINT ["agenta-gate", "model"]
