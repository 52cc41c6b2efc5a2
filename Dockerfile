# `banyan serve` as an image. compose.yaml runs it beside PostgreSQL; see docs/docker.md.
ARG NODE_IMAGE=docker.io/library/node:22-trixie-slim
ARG PYTHON_IMAGE=docker.io/library/python:3.13-slim-trixie

FROM ${NODE_IMAGE} AS web
ARG npm_config_registry
WORKDIR /src/frontend
COPY frontend/package.json frontend/package-lock.json ./
RUN npm ci --no-audit --no-fund
COPY frontend/ ./
RUN npm run build

FROM ${PYTHON_IMAGE} AS pins
ARG UV_DEFAULT_INDEX
WORKDIR /src
RUN python -m venv /opt/uv && PIP_INDEX_URL="${UV_DEFAULT_INDEX}" /opt/uv/bin/pip install --no-cache-dir "uv>=0.14"
COPY pyproject.toml uv.lock ./
# As names and digests, since uv.lock's own addresses would pass a mirror by.
RUN /opt/uv/bin/uv export --quiet --frozen --no-dev --no-emit-project --output-file requirements.txt

FROM ${PYTHON_IMAGE}
ARG UV_DEFAULT_INDEX
# bubblewrap is the code sandbox. tini reaps what the model's server and the sandbox leave behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libgomp1 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home banyan \
    && install -d -o banyan -g banyan -m 700 /data /cache /backups

WORKDIR /opt/banyan
ENV VIRTUAL_ENV=/opt/banyan/.venv PATH=/opt/banyan/.venv/bin:${PATH}
RUN --mount=from=pins,source=/opt/uv/bin,target=/mnt/uv --mount=from=pins,source=/src,target=/mnt/pins \
    python -m venv --without-pip .venv \
    && /mnt/uv/uv pip install --no-cache --compile-bytecode --requirements /mnt/pins/requirements.txt

COPY pyproject.toml README.md LICENSE NOTICE.md ./
COPY scripts/hatch_build.py scripts/with_node.py scripts/
COPY layers/ layers/
COPY functions/ functions/
COPY --from=web /src/functions/banyan_app/web/ functions/banyan_app/web/
# Plugins as pip names them, with spaces between.
ARG PLUGINS
# Editable, because a wheel would build the web app again. The chmod undoes a strict umask in the clone.
RUN uv pip install --no-cache --no-deps --editable . \
    && if [ -n "${PLUGINS}" ]; then uv pip install --no-cache --compile-bytecode ${PLUGINS}; fi \
    && python -m compileall -q layers functions \
    && chmod -R a+rX layers functions pyproject.toml

ENV BANYAN_DATA_DIR=/data BANYAN_CACHE_DIR=/cache BANYAN_BACKUP_DIR=/backups BANYAN_HTTP_PORT=8000
USER 1000:1000
WORKDIR /data
VOLUME ["/data", "/cache", "/backups"]
EXPOSE 8000
# The long start is for an upgrade, which first takes a backup.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m \
    CMD ["python", "-I", "-m", "banyan_app.local.health_check"]
ENTRYPOINT ["tini", "--", "banyan"]
CMD ["serve", "--host", "0.0.0.0"]
