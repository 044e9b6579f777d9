# Any image with Python 3.11 or later as python3, with venv.
ARG BASE=python:3.11-slim-bookworm

# numba reuses a compiled kernel only on the same kind of processor, so a common kind is named.
# x86-64-v2 is what NumPy needs anyway, and it has the popcount instruction, as every ARM64 has.
FROM ${BASE} AS base-amd64
ARG CPU=x86-64-v2
ENV NUMBA_CPU_NAME=${CPU}

FROM ${BASE} AS base-arm64
ARG CPU=generic
ENV NUMBA_CPU_NAME=${CPU}

# hadolint ignore=DL3006
FROM base-${TARGETARCH:-amd64} AS base
ENV NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_DIR=/opt/kernels \
    PATH=/opt/ruleatlas/bin:$PATH

FROM base AS build
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/ruleatlas \
    && pip install --no-cache-dir --constraint constraints.txt ".[cluster]" \
    && python -P -m ruleatlas.service.warmup

FROM base
RUN useradd --uid 10001 --create-home atlas && install -d -o atlas -g atlas -m 700 /data
COPY --from=build /opt/ruleatlas /opt/ruleatlas
COPY --from=build /opt/kernels /opt/kernels
USER 10001
WORKDIR /home/atlas
ENV RULEATLAS_DATA_DIR=/data \
    RULEATLAS_HOST=0.0.0.0 \
    RULEATLAS_PORT=8050 \
    RULEATLAS_URL=http://localhost:8050 \
    RULEATLAS_WEB_WORKERS=2
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"RULEATLAS_PORT\"]}/healthz', timeout=10)"]
CMD ["ruleatlas", "serve"]
