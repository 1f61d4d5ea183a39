# Build from the top of the checkout: docker build -f deploy/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY adapters adapters
COPY referee referee
COPY storage storage
RUN python -m venv /opt/referee && /opt/referee/bin/pip install --no-cache-dir .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home referee && install -d -o referee -m 700 /data
COPY --from=build /opt/referee /opt/referee
ENV PATH=/opt/referee/bin:$PATH REFEREE_DB=/data/matches.db
USER 10001
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["referee", "health"]
ENTRYPOINT ["referee"]
CMD ["serve"]
