services:
  kubevet:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    image: kubevet
    ports:
      - 127.0.0.1:8080:8080
    mem_limit: 512m
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 100s
    restart: unless-stopped
