# One container, with its state in SQLite on a volume:
#   RETCERT_API_KEYS=... docker compose -f docker/compose.yaml up --build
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
