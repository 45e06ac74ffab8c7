# From the project's top folder: docker build -f deployments/Dockerfile -t shadercache .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN mkdir -p /out/empty \
 && CGO_ENABLED=0 go build -ldflags "-s -X main.version=$VERSION" -o /out/shadercache ./cli/shadercache \
 && cp /etc/ssl/certs/ca-certificates.crt /out/

FROM scratch
COPY --from=build /out/shadercache /usr/local/bin/shadercache
COPY --from=build /out/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /tmp
ENV PATH=/usr/local/bin SHADERCACHE_DATA_DIR=/data
USER 65532:65532
EXPOSE 7420
ENTRYPOINT ["shadercache"]
CMD ["--help"]
