# Put the tokens in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
# For PostgreSQL and a standby, see docs/operating.md.
name: referee

x-referee: &referee
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    SLACK_BOT_TOKEN: ${SLACK_BOT_TOKEN:-}
    SLACK_APP_TOKEN: ${SLACK_APP_TOKEN:-}
    TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:-}
    DISCORD_BOT_TOKEN: ${DISCORD_BOT_TOKEN:-}
    REFEREE_HOSTS: ${REFEREE_HOSTS:-}
    # For browsers, write 0.0.0.0:8000 and publish that port: see docs/web.md.
    REFEREE_WEB: ${REFEREE_WEB:-}
    REFEREE_WEB_URL: ${REFEREE_WEB_URL:-}
    REFEREE_WEB_HOSTS: ${REFEREE_WEB_HOSTS:-}
    REFEREE_DB: ${REFEREE_DB:-/data/matches.db}
    # To reach it from outside the container, write 0.0.0.0:9464 and publish that port.
    REFEREE_METRICS: ${REFEREE_METRICS:-}
    REFEREE_SLACK_API_URL: ${REFEREE_SLACK_API_URL:-}
    REFEREE_TELEGRAM_API_URL: ${REFEREE_TELEGRAM_API_URL:-}
    REFEREE_DISCORD_API_URL: ${REFEREE_DISCORD_API_URL:-}
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  volumes:
    - data:/data
  depends_on:
    postgres: {condition: service_healthy, required: false}
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  referee: *referee

  standby:
    <<: *referee
    profiles: [failover]

  postgres:
    profiles: [failover]
    image: postgres:17
    environment:
      POSTGRES_USER: referee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, referee]
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  data:
  postgres:
