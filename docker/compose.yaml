# One container, with its state in SQLite on a volume:
#   docker compose -f docker/compose.yaml up --build
# The secrets come from docker/.env, which docs/deployment.md shows how to make.
name: retcert

services:
  retcert:
    build: ..
    environment:
      RETCERT_API_KEYS: ${RETCERT_API_KEYS:?set it to a long random string}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  data:
