FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build $(cat packaging/goflags) -ldflags='-s -w' -o /autogate ./cmd/autogate

# git tells what a call would lose in a --workspace.
FROM debian:stable-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --create-home --home-dir /data autogate
COPY --from=build /autogate /usr/local/bin/autogate
USER 10001
VOLUME /data
EXPOSE 8787
ENTRYPOINT ["autogate", "serve", "--home", "/data", "--listen", "0.0.0.0:8787"]
