# Put POSTGRES_PASSWORD=... in a file called .env, then: docker compose up -d
# docs/deploying.md explains every variable. Those with no value here are read from .env.
x-logitweb: &logitweb
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://logitweb@postgres/logitweb
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    REDIS_URL: redis://redis:6379/0
    LOGITWEB_URL:
    # The proxy's address varies inside Docker. Any is safe while the port is on 127.0.0.1 only.
    LOGITWEB_TRUSTED_PROXY: ${LOGITWEB_TRUSTED_PROXY:-*}
    LOGITWEB_MAIL_HOST:
    LOGITWEB_MAIL_PORT:
    LOGITWEB_MAIL_SECURITY:
    LOGITWEB_MAIL_USER:
    LOGITWEB_MAIL_PASSWORD:
    LOGITWEB_MAIL_FROM:
    LOGITWEB_FILES_DIR:
    LOGITWEB_STORAGE:
    LOGITWEB_STORAGE_OPTIONS:
    LOGITWEB_QUICK_WORKERS:
    LOGITWEB_QUICK_MINUTES:
    LOGITWEB_QUICK_JOBS:
    LOGITWEB_BACKGROUND_WORKERS:
    LOGITWEB_BACKGROUND_MINUTES:
    LOGITWEB_BACKGROUND_JOBS:
    LOGITWEB_LONG_WORKERS:
    LOGITWEB_LONG_MINUTES:
    LOGITWEB_LONG_JOBS:
    LOGITWEB_JOB_MEMORY_MB:
  volumes:
    - data:/data

x-worker: &worker
  <<: *logitweb
  depends_on:
    web: # it alone migrates, and is healthy once it has
      condition: service_healthy
  healthcheck:
    test: [CMD, logitweb, worker, --check]
    interval: 30s
    start_period: 60s

services:
  web:
    <<: *logitweb
    command: [start, --host, 0.0.0.0, --no-browser, --no-workers]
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
      start_period: 10m # a migration may be long

  quick-worker:
    <<: *worker
    command: [worker, quick]

  long-worker:
    <<: *worker
    command: [worker, background, long]
    cpu_shares: 128 # clicks come first, and `nice` does not reach across containers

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
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
  redis:
