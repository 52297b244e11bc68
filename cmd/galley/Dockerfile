# Build from the top of the repository: docker build -f cmd/galley/Dockerfile -t galley .
# docs/hosting.md says how to run it.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /galley ./cmd/galley

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git git-lfs openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 galley \
 && install --directory --owner galley --group galley /site
COPY --from=build /galley /usr/local/bin/galley
USER galley
WORKDIR /site
VOLUME /site
EXPOSE 4747
# tini reaps the processes that Git leaves behind.
ENTRYPOINT ["tini", "--"]
CMD ["galley", "serve", "--listen", "0.0.0.0:4747"]
