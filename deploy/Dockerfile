# From the repository's root: docker build --file deploy/Dockerfile --tag cohortsim:0.1.0 .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/cohortsim
ENV PATH=/opt/cohortsim/bin:$PATH COHORTSIM_CACHE_DIR=/opt/models
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY libs libs
COPY services services
# KubeRay's nodes need ray[default].
RUN pip install --no-cache-dir --constraint constraints.txt '.[services]' 'ray[default,client]'
RUN python -c "from pathlib import Path; from cohortsim.models.embeddings import MiniLm; MiniLm(Path('/opt/models')).embed(['ready'])" \
    && chmod -R a+rX /opt/models

FROM python:3.11-slim-bookworm
# wget is for KubeRay's probes.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc g++ libc6-dev default-jdk-headless libseccomp2 wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /tmp --no-create-home cohortsim
COPY --from=build /opt /opt
ENV PATH=/opt/cohortsim/bin:$PATH COHORTSIM_CACHE_DIR=/opt/models HOME=/tmp
USER 10001:10001
WORKDIR /work
ENTRYPOINT ["cohortsim"]
