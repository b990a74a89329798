# POSTGRES_PASSWORD=... docker compose up     (letters and digits, since it goes into a URL)
x-logitweb: &logitweb
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://logitweb:${POSTGRES_PASSWORD:?choose a password}@postgres/logitweb
    REDIS_URL: redis://redis:6379/0
    LOGITWEB_URL: ${LOGITWEB_URL:-http://127.0.0.1:8000}
  volumes:
    - data:/data

x-worker: &worker
  <<: *logitweb
  depends_on:
    web:
      condition: service_healthy

services:
  web:
    <<: *logitweb
    command: start --host 0.0.0.0 --no-browser --no-workers
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      retries: 24

  quick-worker:
    <<: *worker
    command: worker quick

  long-worker:
    <<: *worker
    command: worker long

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: logitweb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, logitweb]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
