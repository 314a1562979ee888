# From the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim-bookworm AS base
ENV PATH=/opt/facespan/bin:$PATH FACESPAN_MODELS=/opt/models FACESPAN_DATA=/data

FROM base AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache \
    python -m venv --without-pip /opt/facespan \
    && pip --python /opt/facespan/bin/python install --constraint constraints.txt .
RUN facespan models download && chmod -R a+rX /opt/models

FROM base
RUN useradd --uid 10001 --no-create-home facespan && install -d -o facespan -m 700 /data /models
COPY --from=build /opt /opt
USER 10001
EXPOSE 8000
# Docker passes the host's proxy variables to a container, and a proxy cannot reach its loopback.
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/readyz', trust_env=False).raise_for_status()"]
CMD ["facespan", "serve", "--host", "0.0.0.0", "--port", "8000"]
