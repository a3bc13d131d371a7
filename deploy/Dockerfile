# Build from the checkout's root: docker build -f deploy/Dockerfile -t kubevet .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build

FROM scratch
COPY --from=build /src/bin/kubevet /kubevet
USER 65532:65532
ENV KUBEVET_LISTEN=:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["/kubevet", "health"]
ENTRYPOINT ["/kubevet"]
CMD ["serve"]
