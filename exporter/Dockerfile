# From the top of the repository: docker build --file exporter/Dockerfile --tag mysqlio_exporter .
ARG RUST_IMAGE=docker.io/library/rust:1.98.0-slim-trixie
ARG DEBIAN_IMAGE=docker.io/library/debian:13.6-slim

FROM ${RUST_IMAGE} AS build
WORKDIR /src
COPY . .
RUN cargo build --locked --release --package mysqlio_exporter \
    && mv target/release/mysqlio_exporter / \
    && rm -r target

FROM ${DEBIAN_IMAGE}
LABEL org.opencontainers.image.title="mysqlio_exporter" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /mysqlio_exporter /usr/local/bin/mysqlio_exporter
USER 10104:10104
EXPOSE 10104
ENTRYPOINT ["/usr/local/bin/mysqlio_exporter"]
