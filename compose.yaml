# docker compose up --build
# With a Dask cluster:
#   RULEATLAS_SCHEDULER=tcp://scheduler:8786 docker compose --profile cluster up --build

x-ruleatlas: &ruleatlas
  image: ruleatlas
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-dask: &dask
  <<: *ruleatlas
  profiles: [cluster]
  networks: [cluster]
  depends_on: [ruleatlas] # which builds the image
  healthcheck:
    disable: true # the image's check is for the dashboard

services:
  ruleatlas:
    <<: *ruleatlas
    build: .
    ports:
      - "${RULEATLAS_PUBLISH:-127.0.0.1:8050}:8050"
    volumes:
      - data:/data
    networks: [default, cluster]
    environment:
      RULEATLAS_URL: ${RULEATLAS_URL:-http://localhost:8050}
      RULEATLAS_WEB_WORKERS: ${RULEATLAS_WEB_WORKERS:-2}
      RULEATLAS_TOKEN:
      RULEATLAS_JOB_MEMORY_GB:
      RULEATLAS_JOB_MINUTES:
      RULEATLAS_LONG_JOBS:
      RULEATLAS_CACHE_GB:
      RULEATLAS_SCHEDULER:

  scheduler:
    <<: *dask
    command: dask scheduler --no-dashboard --dashboard-address 127.0.0.1:0
    environment:
      DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES: 1

  worker:
    <<: *dask
    command: >
      dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit ${WORKER_MEMORY:-4GB}
      --no-dashboard --dashboard-address 127.0.0.1:0
    deploy:
      replicas: ${WORKERS:-2}

volumes:
  data:

networks:
  cluster:
    internal: true # Dask has no login, so only these containers may reach it
