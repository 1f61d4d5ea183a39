# Put the tokens in deploy/.env, then: docker compose -f deploy/compose.yaml up -d
name: referee

services:
  referee:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      SLACK_BOT_TOKEN: ${SLACK_BOT_TOKEN:-}
      SLACK_APP_TOKEN: ${SLACK_APP_TOKEN:-}
      TELEGRAM_BOT_TOKEN: ${TELEGRAM_BOT_TOKEN:-}
      REFEREE_HOSTS: ${REFEREE_HOSTS:-}
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
