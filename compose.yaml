# The service and its PostgreSQL. Settings come from .env, which docs/deployment.md shows how to make.
services:
  camel:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://camel@postgres/camel
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put one in .env, made by openssl rand -hex 32}
      CAMEL_SECRET: ${CAMEL_SECRET:?Put one in .env, made by openssl rand -hex 32}
      CAMEL_PUBLIC_URL: ${CAMEL_PUBLIC_URL:-http://127.0.0.1:8080}
    # It speaks plain HTTP, so other machines reach it through a proxy that ends TLS.
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./config:/app/config:ro"]
    depends_on:
      postgres: { condition: service_healthy }
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than CAMEL_SHUTDOWN_SECONDS.
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: camel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put one in .env, made by openssl rand -hex 32}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that the image runs while it initialises listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=camel]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  database:
