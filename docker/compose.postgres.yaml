# Two API replicas, on ports 8000 and 8001, and two job workers, all on one PostgreSQL:
#   docker compose -f docker/compose.postgres.yaml up --build
# The secrets come from docker/.env, which docs/deployment.md shows how to make.
name: retcert-postgres

x-settings: &settings
  RETCERT_DATABASE_URL: postgresql://retcert@postgres/retcert
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string, and keep it}

x-retcert: &retcert
  build: ..
  depends_on:
    postgres:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  deploy:
    replicas: 2

services:
  api:
    <<: *retcert
    environment:
      <<: *settings
      RETCERT_API_KEYS: ${RETCERT_API_KEYS:?set it to a long random string}
      RETCERT_JOB_WORKERS: 0
    ports:
      - 127.0.0.1:8000-8001:8000

  worker:
    <<: *retcert
    command: [retcert, worker]
    environment: *settings
    # The image's check asks a port that a worker does not have.
    healthcheck:
      disable: true

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: retcert
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string, and keep it}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the image first runs a server on its socket alone to set the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=retcert]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
